package client

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"encoding/base64"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"time"

	"driftbot/internal/kube"
)

// This file reads the Secrets in which Helm stores its releases.

const releaseType = "helm.sh/release.v1"

var secrets = resource{Name: "secrets", Kind: "Secret", Namespaced: true, apiVersion: "v1"}

var subchartSource = regexp.MustCompile(`(?m)^# Source: [^/\n]+/charts/`)

// stored is the part of a release's record that matters.
type stored struct {
	Info struct {
		FirstDeployed time.Time `json:"first_deployed"`
		LastDeployed  time.Time `json:"last_deployed"`
	}
	Manifest string
	Config   map[string]any
	Chart    chart
}

// readReleases fails when it may not read them. An engine that may not either would take each for gone.
func (r *reading) readReleases(ctx context.Context, request Request) error {
	latest := map[string]map[string]kube.Object{}
	deployed := map[string]map[string]int{}
	for _, ref := range request.Releases {
		if latest[ref.Namespace] == nil {
			found, revisions, err := r.latestRecords(ctx, ref.Namespace)
			if err != nil {
				return fmt.Errorf("cannot read the Helm releases: %w", err)
			}
			latest[ref.Namespace] = found
			deployed[ref.Namespace] = revisions
		}
		record := latest[ref.Namespace][ref.Name]
		r.out.Releases[ref.ID()] = nil
		if record == nil {
			continue
		}
		release, err := decodeRelease(record, request.Charts[ref.ID()])
		if err != nil {
			delete(r.out.Releases, ref.ID())
			r.out.Denied = append(r.out.Denied, "driftbot cannot decode what Helm stored of the release "+ref.ID())
			continue
		}
		if err := r.wantObjects(ctx, release, ref.Namespace); err != nil {
			return err
		}
		release.LastDeployed = deployed[ref.Namespace][ref.Name]
		release.Next, err = r.renderUpgrade(ctx, request, ref, release)
		if err != nil {
			return err
		}
		r.out.Releases[ref.ID()] = release
	}
	return nil
}

// readTakenNames finds what an install that was cut short has left. The role may not reach a new release's namespace yet.
func (r *reading) readTakenNames(ctx context.Context, installs []kube.ReleaseRef) error {
	r.out.Taken = map[string]string{}
	isRead := map[string]bool{}
	for _, ref := range installs {
		if isRead[ref.Namespace] {
			continue
		}
		isRead[ref.Namespace] = true
		records, _, err := r.latestRecords(ctx, ref.Namespace)
		if err != nil && !isDenial(err) {
			return err
		}
		for name, record := range records {
			r.out.Taken[kube.ReleaseRef{Namespace: ref.Namespace, Name: name}.ID()] = record.Text("metadata", "labels", "status")
		}
	}
	return nil
}

// latestRecords also returns the revision of each release that was last deployed.
func (r *reading) latestRecords(ctx context.Context, namespace string) (map[string]kube.Object, map[string]int, error) {
	revision := func(record kube.Object) int {
		n, _ := strconv.Atoi(record.Text("metadata", "labels", "version"))
		return n
	}
	latest := map[string]kube.Object{}
	deployed := map[string]int{}
	query := map[string]string{"labelSelector": "owner=helm,status notin (superseded,uninstalled)"}
	err := r.list(ctx, collection{secrets, namespace}, query, func(record kube.Object) {
		name := record.Text("metadata", "labels", "name")
		if revision(record) > revision(latest[name]) {
			latest[name] = record
		}
		if record.Text("metadata", "labels", "status") == kube.Deployed {
			deployed[name] = max(deployed[name], revision(record))
		}
	})
	return latest, deployed, err
}

// searchReleases finds those that Helm's command made. Another program's, such as Flux's, has its own code.
func (r *reading) searchReleases(ctx context.Context, namespace string) error {
	records, _, err := r.latestRecords(ctx, namespace)
	for name, record := range records {
		_, isOwn := r.out.Releases[kube.ReleaseRef{Namespace: namespace, Name: name}.ID()]
		if !isOwn && strings.EqualFold(writerOf(record), "helm") {
			r.out.OtherReleases = append(r.out.OtherReleases, kube.Object{"metadata": record["metadata"]})
		}
	}
	return err
}

func writerOf(record kube.Object) string {
	return record.Text("metadata", "managedFields", "0", "manager")
}

// wantObjects also gives each object the namespace that it is really in.
func (r *reading) wantObjects(ctx context.Context, release *kube.Release, namespace string) error {
	for _, object := range release.Objects {
		metadata, _ := object["metadata"].(map[string]any)
		metadata["namespace"] = cmp.Or(object.Ref().Namespace, namespace)
		namespaced, err := r.want(ctx, object.Ref())
		if err != nil {
			return err
		}
		if !namespaced {
			delete(metadata, "namespace")
		}
	}
	return nil
}

func decodeRelease(record kube.Object, chartDir string) (*kube.Release, error) {
	const mostBytes = 64 << 20
	// Helm encodes it, and so does the API.
	encoded := base64.NewDecoder(base64.StdEncoding, base64.NewDecoder(base64.StdEncoding, bytes.NewReader([]byte(record.Text("data", "release")))))
	unpacked, err := gzip.NewReader(encoded)
	if err != nil {
		return nil, err
	}
	text, err := io.ReadAll(io.LimitReader(unpacked, mostBytes))
	if err != nil {
		return nil, err
	}
	fields, err := kube.Decode[stored](text)
	if err != nil {
		return nil, err
	}
	release := &kube.Release{FirstDeployed: fields.Info.FirstDeployed, Values: fields.Config, UID: record.Text("metadata", "uid"), Written: record.LastWritten()}
	release.Status = record.Text("metadata", "labels", "status")
	release.By = kube.Manager{Name: writerOf(record), At: fields.Info.LastDeployed}
	if chartDir != "" {
		release.ChartEdits = fields.Chart.editsIn(chartDir, fields.Config)
	}
	release.Definitions = fields.Chart.definitions(chartDir)
	release.HasSubcharts = fields.Chart.hasSubcharts(chartDir) || subchartSource.MatchString(fields.Manifest)
	release.Objects, err = kube.ParseManifest(fields.Manifest)
	return release, err
}
