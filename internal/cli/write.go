package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"

	"github.com/google/renameio/v2"

	"driftbot/internal/drift/patch"
)

// writeFiles edits all of the files or none. Each is written in full beside itself before any is replaced.
func writeFiles(root string, files []patch.File) error {
	texts, err := editedTexts(root, files)
	if err != nil {
		return err
	}
	var staged []*renameio.PendingFile
	defer func() {
		for _, file := range staged {
			_ = file.Cleanup() // one that has replaced its file leaves nothing
		}
	}()
	for path, text := range texts {
		file, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)), renameio.WithExistingPermissions())
		if err == nil {
			staged = append(staged, file)
			keepOwner(file, path)
			_, err = file.Write(text)
			err = errors.Join(err, file.Sync())
		}
		if err != nil {
			return fmt.Errorf("cannot write %s, so no file was changed: %w", path, err)
		}
	}
	for _, file := range staged {
		if err := file.CloseAtomicallyReplace(); err != nil {
			return err
		}
	}
	return nil
}

// editedTexts is keyed by real paths, so that a link stays one.
func editedTexts(root string, files []patch.File) (map[string][]byte, error) {
	texts := map[string][]byte{}
	for _, file := range files {
		path, err := filepath.EvalSymlinks(filepath.Join(root, file.Path))
		if err != nil {
			return nil, err
		}
		const mayWrite = 2 // a rename would replace a read-only file
		if err := syscall.Access(path, mayWrite); err != nil {
			return nil, fmt.Errorf("cannot write %s, so no file was changed: %w", path, err)
		}
		if texts[path] == nil {
			if texts[path], err = os.ReadFile(path); err != nil {
				return nil, err
			}
		}
		if texts[path], err = file.Apply(texts[path]); err != nil {
			return nil, err
		}
	}
	return texts, nil
}

// keepOwner matters where root edits a person's checkout, as in a container. Nobody else may give a file away.
func keepOwner(file *renameio.PendingFile, path string) {
	var original syscall.Stat_t
	if syscall.Stat(path, &original) == nil {
		_ = file.Chown(int(original.Uid), int(original.Gid))
	}
}
