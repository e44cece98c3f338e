package client

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/kube"
	"driftbot/internal/system/paths"
	"driftbot/internal/system/proc"
	"driftbot/internal/text/prose"
)

// This file has the helm program work out an upgrade's manifest, in a dry run.

// unrendered is the reason why a chart cannot be rendered, which fails no scan.
type unrendered prose.Text

func (u unrendered) Error() string { return string(u) }

// renderUpgrade returns nothing for a release that has no upgrade ahead, or no finished manifest to compare with.
func (r *reading) renderUpgrade(ctx context.Context, request Request, ref kube.ReleaseRef, release *kube.Release) (kube.Upgrade, error) {
	asked, isKnown := request.Upgrades[ref.ID()]
	chart := request.Charts[ref.ID()]
	switch {
	case !isKnown, !asked.IsPlanned && len(release.ChartEdits) == 0, release.Status != kube.Deployed:
		return kube.Upgrade{}, nil
	case chart == "":
		return kube.Upgrade{Unchecked: "Its chart is in no local folder."}, nil
	case asked.Unknowable != "":
		return kube.Upgrade{Unchecked: asked.Unknowable}, nil
	}
	home, err := os.MkdirTemp(request.TempDir, "helm")
	if err != nil {
		return kube.Upgrade{}, err
	}
	defer func() { _ = os.RemoveAll(home) }()
	w, err := r.openWindow()
	if err != nil {
		return kube.Upgrade{}, err
	}
	defer func() { _ = w.server.Close() }()

	run := &dryRun{reading: r, window: w, release: ref, chart: chart, home: home}
	run.values, run.flags = asked.Input()
	upgrade, err := run.compare(ctx, release.Objects)
	why, isUnrendered := errors.AsType[unrendered](err)
	if isUnrendered {
		return kube.Upgrade{Unchecked: prose.Text(why)}, nil
	}
	return upgrade, err
}

// A dryRun is one release's upgrade, which it can render again and again.
type dryRun struct {
	*reading
	window      *window
	release     kube.ReleaseRef
	chart, home string
	values      map[string]any
	flags       []string
	// secrets are those that were rendered last.
	secrets []kube.Object
}

func (d *dryRun) compare(ctx context.Context, stored []kube.Object) (kube.Upgrade, error) {
	next, err := d.renderSteadily(ctx)
	if err != nil {
		return kube.Upgrade{}, err
	}
	upgrade := kube.Upgrade{Values: d.values, Secrets: d.secrets}
	blind := next
	if d.window.showedObject.Load() {
		d.window.isBlind.Store(true)
		blind, err = d.renderSteadily(ctx)
	}
	_, needsLookup := errors.AsType[unrendered](err) // and then any object may hold what it found
	if err != nil && !needsLookup {
		return kube.Upgrade{}, err
	}
	upgrade.Changes = kube.Changes(stored, next, blind)
	upgrade.IsRendered = true
	return upgrade, nil
}

// zones are more than a day apart, so that a date differs between them. The third rendering is for a small random number.
var zones = []string{"Etc/GMT+12", "UTC", "Etc/GMT-14"}

// renderSteadily renders several times, to find what is random or comes from the clock.
func (d *dryRun) renderSteadily(ctx context.Context) ([]kube.Object, error) {
	settled, err := d.render(ctx, zones[0])
	if err != nil {
		return nil, err
	}
	time.Sleep(time.Until(time.Now().Truncate(time.Second).Add(time.Second))) // so that a count of seconds differs too
	for _, zone := range zones[1:] {
		again, err := d.render(ctx, zone)
		if err != nil {
			return nil, err
		}
		var agree bool
		settled, agree = kube.Settle(settled, again)
		if !agree {
			return nil, unrendered("Its chart makes other objects each time that it is rendered.")
		}
	}
	return settled, nil
}

const windowConfig = `{"apiVersion": "v1", "kind": "Config", "current-context": "scan",
"clusters": [{"name": "scan", "cluster": {"server": %q}}], "contexts": [{"name": "scan", "context": {"cluster": "scan"}}]}`

func (d *dryRun) render(ctx context.Context, zone string) ([]kube.Object, error) {
	kubeconfig := filepath.Join(d.home, "kubeconfig")
	values, err := json.Marshal(d.values)
	err = errors.Join(err, os.WriteFile(kubeconfig, fmt.Appendf(nil, windowConfig, d.window.url), 0o600))
	if err != nil {
		return nil, err
	}
	args := slices.Concat(
		// A chart's schema can refer to any URL.
		[]string{"helm", "upgrade", "--dry-run=server", "--output=json", "--skip-schema-validation", "--disable-openapi-validation"},
		[]string{"--kubeconfig=" + kubeconfig, "--namespace=" + d.release.Namespace, "--values=-"},
		d.flags, []string{"--", d.release.Name, d.chart})
	ran, err := proc.Run(ctx, proc.Command{Args: args, Dir: d.connection.Dir, Env: d.environment(zone), Stdin: bytes.NewReader(values)})
	_, isMissing := errors.AsType[proc.NotInstalledError](err)
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case isMissing:
		return nil, unrendered("The `helm` program, which renders its chart, is not installed.")
	case d.window.failed.Load():
		return nil, errors.New("the cluster stopped answering while Helm rendered a chart")
	case err != nil, ran.ExitCode != 0:
		return nil, d.explain(string(ran.Stderr))
	}
	return d.objectsIn(ctx, ran.Stdout)
}

// environment leaves out whatever would lead Helm to another cluster, or have it load a plugin.
func (d *dryRun) environment(zone string) []string {
	kept := pie.FilterNot(d.connection.Env, func(entry string) bool {
		return strings.HasPrefix(entry, "HELM_") || strings.HasPrefix(entry, "KUBE")
	})
	for _, name := range []string{"HELM_CACHE_HOME", "HELM_CONFIG_HOME", "HELM_DATA_HOME", "KUBECACHEDIR"} {
		kept = append(kept, name+"="+d.home)
	}
	return append(kept, "TZ="+zone)
}

var templateName = regexp.MustCompile(`templates/[\w./-]*\w`)

// explain quotes none of Helm's error, since a template can put any value into that.
func (d *dryRun) explain(complaint string) unrendered {
	const byHand = " Applying may fail too; `helm upgrade --dry-run=server` shows why."
	template := templateName.FindString(complaint)
	switch {
	case d.window.wasDenied.Load() && strings.Contains(complaint, "forbidden"):
		return "The role may not read an object that its chart looks up or creates."
	case strings.Contains(complaint, "unknown flag"):
		return "Rendering its chart needs `helm` 3.16 or later."
	case filepath.IsLocal(template) && paths.Exists(filepath.Join(d.chart, template)):
		return unrendered("Helm cannot render " + prose.Name(template) + " of its chart." + byHand)
	}
	return "Helm cannot render its chart." + byHand
}

// objectsIn reads Helm's answer, and gives each object the namespace that it would be in.
func (d *dryRun) objectsIn(ctx context.Context, answer []byte) ([]kube.Object, error) {
	release, errRelease := kube.Decode[struct{ Name, Manifest string }](answer)
	objects, errManifest := kube.ParseManifest(release.Manifest)
	if errRelease != nil || errManifest != nil || release.Name != d.release.Name {
		return nil, unrendered("driftbot cannot read the manifest that `helm` printed.")
	}
	for _, object := range objects {
		ref := object.Ref()
		served, err := d.resourceOf(ctx, ref.APIVersion, ref.Kind)
		if err != nil && !errors.Is(err, errNotFound) && !isDenial(err) {
			return nil, err
		}
		metadata, _ := object["metadata"].(map[string]any)
		metadata["namespace"] = cmp.Or(ref.Namespace, d.release.Namespace)
		if err == nil && !served.Namespaced {
			delete(metadata, "namespace")
		}
	}
	d.secrets = pie.Filter(objects, func(o kube.Object) bool { return o.Text("kind") == "Secret" })
	return objects, nil
}
