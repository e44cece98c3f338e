// Package textfile reads files as people save them, and finds a document among log lines.
//
// A byte-order mark is dropped, and UTF-16 that has one becomes UTF-8. All other
// bytes stay as they are. Nothing larger than the caller's limit is returned.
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

// read gathers pieces and joins them once. A buffer that doubles would take four times the limit to refuse an endless stream.
func read(r io.Reader, sizeHint, limit int64) ([]byte, error) {
	const largestPiece = 4 << 20
	text := io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), limit+1)
	var pieces [][]byte
	var size int64
	for next := sizeHint + bytes.MinRead; ; next = min(2*next, largestPiece) {
		piece := bytes.NewBuffer(make([]byte, 0, next+bytes.MinRead))
		length, err := io.CopyN(piece, text, next)
		pieces = append(pieces, piece.Bytes())
		size += length
		switch {
		case size > limit:
			return nil, tooLarge(limit)
		case err == nil:
		case !errors.Is(err, io.EOF):
			return nil, err
		case len(pieces) == 1:
			return pieces[0], nil
		default:
			return bytes.Join(pieces, nil), nil
		}
	}
}

func tooLarge(limit int64) error {
	return fmt.Errorf("it is larger than the limit of %d MiB", limit>>20)
}
