package gitea

import (
	"bytes"
	"context"
	"fmt"
	"net/http"

	"driftbot/internal/forge"
	"driftbot/internal/forge/rest"
)

// Attach replaces by name alone, because the API does not say who uploaded a file.
func (r *repository) Attach(ctx context.Context, number int, name string, content []byte) error {
	api, index := r.api(ctx), int64(number)
	earlier, _, err := api.ListIssueAttachments(r.owner, r.name, index)
	if err != nil {
		return r.explain(ctx, err, "list the attachments of issue", index)
	}
	// The upload goes first, so that a failure leaves the earlier file in place.
	_, _, err = api.CreateIssueAttachment(r.owner, r.name, index, bytes.NewReader(content), name)
	if rest.HasStatus(err, http.StatusNotFound, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity) {
		// The issue was there a moment ago, so a 404 means that attachments are turned off.
		return fmt.Errorf("%w: %w; see [attachment] in the server's settings", forge.ErrUnsupported, rest.Wrap(err, "attach %s", name))
	}
	for i := 0; err == nil && i < len(earlier); i++ {
		if earlier[i].Name != name {
			continue
		}
		if _, err = api.DeleteIssueAttachment(r.owner, r.name, index, earlier[i].ID); rest.HasStatus(err, http.StatusNotFound) {
			err = nil
		}
	}
	return r.explain(ctx, err, "attach "+name+" to issue", index)
}
