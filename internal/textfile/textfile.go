// Package textfile reads files as people save them.
//
// What it returns is UTF-8 with no byte-order mark, whether the file was saved
// that way or as UTF-16, and is never larger than the caller's limit.
package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Limits on a file's size, each far above real use.
const (
	MaxSettings = 4 << 20   // configuration, facts, tokens
	MaxOutput   = 512 << 20 // plans, catalogs and reports
)

// Read reads the file at path.
func Read(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, fmt.Errorf("%s is a folder, not a file", path)
	case info.Size() > limit:
		return nil, fmt.Errorf("%s: %w", path, tooLarge(limit))
	}
	data, err := read(file, info.Size(), limit)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return data, nil
}

// ReadAll reads a stream to its end.
func ReadAll(r io.Reader, limit int64) ([]byte, error) { return read(r, 0, limit) }

func read(r io.Reader, sizeHint, limit int64) ([]byte, error) {
	buffer := bytes.NewBuffer(make([]byte, 0, sizeHint+bytes.MinRead))
	if _, err := buffer.ReadFrom(io.LimitReader(r, limit+1)); err != nil {
		return nil, err
	}
	data := buffer.Bytes()
	if int64(len(data)) > limit {
		return nil, tooLarge(limit)
	}
	unmarked := transform.Transformer(transform.Nop)
	switch {
	case len(data) < 2:
		return data, nil
	case data[0] == 0 && data[1] != 0: // text that starts in ASCII shows its byte order even without a mark
		unmarked = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewDecoder()
	case data[0] != 0 && data[1] == 0:
		unmarked = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder()
	case data[0] < 0xef: // no byte-order mark: spare a large file the copy
		return data, nil
	}
	data, _, err := transform.Bytes(unicode.BOMOverride(unmarked), data)
	return data, err
}

func tooLarge(limit int64) error {
	return fmt.Errorf("it is larger than the limit of %d MiB", limit>>20)
}

// ErrNoJSON means that no line of the text starts a JSON object.
var ErrNoJSON = errors.New("it holds no JSON object")

// SkipToJSON drops the log lines that wrappers and CI systems print ahead of a JSON object.
func SkipToJSON(data []byte) ([]byte, error) {
	for rest := data; len(rest) > 0; _, rest, _ = bytes.Cut(rest, []byte("\n")) {
		rest = bytes.TrimLeft(rest, " \t\r\n")
		if inside, opens := bytes.CutPrefix(rest, []byte("{")); opens {
			if inside = bytes.TrimLeft(inside, " \t\r\n"); len(inside) == 0 || inside[0] == '"' || inside[0] == '}' {
				return rest, nil
			}
		}
	}
	return nil, ErrNoJSON
}
