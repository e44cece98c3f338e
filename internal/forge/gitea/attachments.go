package gitea

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"

	sdk "code.gitea.io/sdk/gitea"

	"driftbot/internal/forge"
	"driftbot/internal/forge/rest"
)

func (r *repository) Attach(ctx context.Context, number int, file forge.Attachment) (int64, error) {
	api := r.api(ctx)
	index := int64(number)
	earlier, _, err := api.ListIssueAttachments(r.owner, r.name, index)
	if err != nil {
		return 0, r.explain(ctx, err, "list the attachments of issue", index)
	}
	// The upload goes first, so that a failure leaves the earlier file in place.
	uploaded, _, err := api.CreateIssueAttachment(r.owner, r.name, index, bytes.NewReader(file.Content), file.Name)
	if rest.HasStatus(err, http.StatusNotFound, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity) {
		// The issue was there a moment ago, so a 404 means that attachments are turned off.
		return 0, fmt.Errorf("%w: %w; see [attachment] in the server's settings", forge.ErrUnsupported, rest.Wrap(err, "attach %s", file.Name))
	}
	if err != nil {
		return 0, r.explain(ctx, err, "attach "+file.Name+" to issue", index)
	}
	replaced := r.replacedBy(ctx, file, earlier)
	if replaced == nil {
		return uploaded.ID, nil
	}
	_, err = api.DeleteIssueAttachment(r.owner, r.name, index, replaced.ID)
	if rest.HasStatus(err, http.StatusNotFound) {
		return uploaded.ID, nil
	}
	return uploaded.ID, r.explain(ctx, err, "remove the earlier "+file.Name+" from issue", index)
}

// replacedBy picks the file that gives way, or nil. One that somebody has renamed is theirs to keep.
func (r *repository) replacedBy(ctx context.Context, file forge.Attachment, earlier []*sdk.Attachment) *sdk.Attachment {
	earlier = slices.DeleteFunc(earlier, func(other *sdk.Attachment) bool { return other.Name != file.Name })
	slices.SortFunc(earlier, func(a, b *sdk.Attachment) int { return cmp.Compare(a.ID, b.ID) })
	at := slices.IndexFunc(earlier, func(other *sdk.Attachment) bool { return other.ID == file.Replaces })
	switch {
	case at >= 0:
		return earlier[at]
	case file.ReplacesOldest != "" && len(earlier) > 0 && r.startsWith(ctx, earlier[0], file.ReplacesOldest):
		return earlier[0]
	}
	return nil
}

// startsWith is false for a file that cannot be read. It ignores the file's own link, so that the token goes to no other address.
func (r *repository) startsWith(ctx context.Context, file *sdk.Attachment, start string) bool {
	address := r.server.url + "/attachments/" + url.PathEscape(file.UUID)
	request, err := http.NewRequestWithContext(rest.Download(ctx), http.MethodGet, address, nil)
	if err != nil {
		return false
	}
	request.Header.Set("Authorization", "token "+r.server.token)
	response, err := r.server.http.Do(request)
	if err != nil {
		return false
	}
	defer func() { _ = response.Body.Close() }() // it was only read
	head, err := io.ReadAll(io.LimitReader(response.Body, int64(len(start))))
	return err == nil && string(head) == start
}
