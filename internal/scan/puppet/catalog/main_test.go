package catalog_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"driftbot/internal/drift"
	"driftbot/internal/scan/puppet/catalog"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if difference := cmp.Diff(want, got, cmpopts.EquateEmpty()); difference != "" {
		t.Errorf("%s (-want +got):\n%s", what, difference)
	}
}

// testdata reads one of the engine's catalogs, which may be stored compressed.
func testdata(t *testing.T, name string) string {
	t.Helper()
	path := filepath.Join("../testdata/catalogs", name)
	if data, err := os.ReadFile(path); err == nil {
		return string(data)
	}
	packed, err := os.ReadFile(path + ".gz")
	must(t, err)
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	must(t, err)
	data, err := io.ReadAll(reader)
	must(t, err)
	return string(data)
}

func parse(t *testing.T, text string) *catalog.Catalog {
	t.Helper()
	parsed, err := catalog.Parse([]byte(text))
	must(t, err)
	return parsed
}

// catalogOf reads resources, given as `Type[title] "parameter": value, ...` and joined by " | ", as a catalog.
func catalogOf(t *testing.T, resources string) *catalog.Catalog {
	t.Helper()
	entries := []string{`{"type": "Stage", "title": "main"}`}
	for resource := range strings.SplitSeq(resources, " | ") {
		if ref, parameters, found := strings.Cut(resource, "]"); found {
			kind, title, _ := strings.Cut(ref, "[")
			entries = append(entries, fmt.Sprintf(`{"type": %q, "title": %q, "parameters": {%s}}`, kind, title, parameters))
		}
	}
	return parse(t, `{"name": "node", "resources": [`+strings.Join(entries, ",")+`]}`)
}

func compare(t *testing.T, before, after string) catalog.Comparison {
	t.Helper()
	return catalog.Compare(catalogOf(t, before), catalogOf(t, after))
}

// outline lists each difference's action and resource.
func outline(comparison catalog.Comparison) []string {
	var lines []string
	for _, d := range comparison.Differences {
		lines = append(lines, string(d.Action)+" "+d.Resource.Ref)
	}
	return lines
}

func refreshed(comparison catalog.Comparison, effect drift.Effect) []string {
	var refs []string
	for _, refresh := range comparison.Refreshes {
		if refresh.Effect == effect {
			refs = append(refs, refresh.Resource.Ref)
		}
	}
	return refs
}
