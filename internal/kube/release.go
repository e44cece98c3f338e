package kube

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/yaml"

	"driftbot/internal/drift/diff"
)

// Deployed is the status of a revision that Helm has finished.
const Deployed = "deployed"

// A Release is the latest revision of a Helm release.
type Release struct {
	FirstDeployed time.Time
	// By made this revision.
	By Manager
	// UID is that of its record, and Written when Helm last wrote that.
	UID     string
	Written time.Time
	// Values are those that were given, without the chart's own.
	Values map[string]any
	// Objects are those of the manifest, which has no hooks. Each has the namespace that it is in.
	Objects []Object
	// Definitions are what the chart has under crds/.
	Definitions []Object
	// ChartEdits has the files in which a local chart differs from the one that was installed.
	ChartEdits []ChartEdit
	// HasSubcharts means that the chart has parts which Helm does not store.
	HasSubcharts bool
	// Status is Helm's, and LastDeployed the revision that it last finished, or 0.
	Status       string
	LastDeployed int
	// Next is what an upgrade that is planned, or an edit to its chart, does.
	Next Upgrade
}

// A ChartEdit is one file of a chart, whose text is "" on a side that lacks it.
type ChartEdit struct{ Name, Installed, Local string }

// Decode reads JSON with its numbers exact.
func Decode[T any](text []byte) (T, error) {
	var value T
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	err := decoder.Decode(&value)
	return value, err
}

// ParseYAML reads one document as Helm and kubectl do, for which `yes` is true and 0644 is octal.
func ParseYAML(text []byte) (map[string]any, error) {
	asJSON, err := yaml.ToJSON(text)
	if err != nil || !json.Valid(asJSON) { // a flow mapping looks like JSON, and is none
		asJSON, err = yaml.ToJSON(append([]byte("---\n"), text...))
	}
	if err != nil {
		return nil, err
	}
	return Decode[map[string]any](asJSON)
}

// ParseManifest lists the objects in a release's manifest.
func ParseManifest(manifest string) ([]Object, error) {
	var objects []Object
	documents := yaml.NewYAMLReader(bufio.NewReader(strings.NewReader(manifest)))
	for {
		text, err := documents.Read()
		if errors.Is(err, io.EOF) {
			return objects, nil
		}
		if err != nil {
			return nil, err
		}
		fields, err := ParseYAML(text)
		if err != nil {
			return nil, err
		}
		members, isList := fields["items"].([]any)
		if !isList || !strings.HasSuffix(diff.Text(fields["kind"]), "List") {
			members = []any{fields}
		}
		for _, member := range members {
			if object, _ := member.(map[string]any); Object(object).Ref().Name != "" {
				objects = append(objects, object)
			}
		}
	}
}

// IsFleeting reports whether an object removes itself when it is done.
func (o Object) IsFleeting() bool {
	return o.Text("kind") == "Job" && o.Get("spec", "ttlSecondsAfterFinished") != nil
}
