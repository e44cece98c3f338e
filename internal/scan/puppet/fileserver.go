package puppet

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"sync"
	"syscall"
	"unicode/utf8"

	"driftbot/internal/system/paths"
)

// largestText is the size past which a served file is compared by its digest.
const largestText = 1 << 20

var moduleFile = regexp.MustCompile(`^puppet://[^/]*/+modules/([^/]+)/?(.*)$`)

// fileServer reads what a Puppet server would hand out for one revision, each file once.
type fileServer struct {
	read sync.Map // path → content
}

// fill adds what each address holds, in the form of catalog.Serve. Other mounts than "modules" stay unknown.
func (f *fileServer) fill(served map[string]any, sources []string, modules map[string]string) error {
	for _, source := range sources {
		match := moduleFile.FindStringSubmatch(source)
		if match == nil {
			continue
		}
		served[source] = nil
		if modules[match[1]] == "" || !filepath.IsLocal("./"+match[2]) {
			continue
		}
		path := filepath.Join(modules[match[1]], "files", match[2])
		if unescaped, err := url.PathUnescape(match[2]); !paths.Exists(path) && err == nil && filepath.IsLocal(unescaped) {
			path = filepath.Join(modules[match[1]], "files", unescaped)
		}
		content, known := f.read.Load(path)
		if !known {
			var err error
			content, err = readServed(path)
			if err != nil {
				return fmt.Errorf("cannot read %s: %w", source, errors.Unwrap(err))
			}
			f.read.Store(path, content)
		}
		served[source] = content
	}
	return nil
}

func readServed(path string) (any, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		return nil, nil
	case err != nil:
		return nil, err
	case info.Mode().IsRegular():
		return readServedFile(path)
	case !info.IsDir():
		return nil, nil
	}
	folder := map[string]any{}
	return folder, fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.Type().IsRegular():
			folder[name], err = readServedFile(filepath.Join(path, name))
		case entry.Type() == fs.ModeSymlink: // by default an agent copies a link as a link
			folder[name], err = os.Readlink(filepath.Join(path, name))
		}
		return err
	})
}

func readServedFile(path string) (any, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	start, err := io.ReadAll(io.LimitReader(file, largestText+1))
	if err != nil || len(start) <= largestText && utf8.Valid(start) {
		return string(start), err
	}
	digest := sha256.New()
	_, err = io.Copy(digest, io.MultiReader(bytes.NewReader(start), file))
	// The first byte keeps the digest from ever passing for text.
	return map[string]any{"__ptype": "Binary", "__pvalue": base64.StdEncoding.EncodeToString(digest.Sum([]byte{0xff}))}, err
}
