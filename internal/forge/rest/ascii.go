package rest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"unicode"
	"unicode/utf16"
)

// inASCII returns a request whose JSON has every other character escaped.
// Gitea 1.25 reads a body in pieces, and garbles a character that lies across two.
func inASCII(request *http.Request) (*http.Request, error) {
	if request.GetBody == nil {
		return request, nil
	}
	body, err := request.GetBody()
	if err != nil {
		return nil, err
	}
	text, err := io.ReadAll(body)
	if err != nil || !json.Valid(text) { // an attachment
		return request, err
	}
	var escaped []byte
	for _, r := range string(text) {
		if r <= unicode.MaxASCII {
			escaped = append(escaped, byte(r))
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			escaped = fmt.Appendf(escaped, `\u%04x`, unit)
		}
	}
	request = request.Clone(request.Context())
	request.ContentLength = int64(len(escaped))
	request.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(escaped)), nil }
	return request, nil
}
