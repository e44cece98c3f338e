package scan

import (
	"path/filepath"

	"driftbot/internal/drift"
	"driftbot/internal/scan/callers"
)

// callers returns what names those who made the run's outside changes.
func (r *run) callers() callers.Finder {
	return callers.Finder{
		Issues: r.Known, AsReviewed: r.CallersAsReviewed, Deadline: r.Deadline, Now: r.Now(), Log: r.Log,
		CacheFile: filepath.Join(r.CacheDir, "callers", drift.Hash(r.project.Root)+".v1.json"),
	}
}
