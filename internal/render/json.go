package render

import (
	"encoding/json"
	"io"
)

// JSON writes the report that `sync` and scripts read. It takes a writer
// because a large report should not be in memory once more as a string.
func JSON[Document any](out io.Writer, document Document) error {
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(document)
}
