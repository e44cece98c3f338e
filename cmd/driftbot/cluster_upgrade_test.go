package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"driftbot/internal/drift"
	"driftbot/internal/lab"
	. "driftbot/internal/lab/forgelab"
)

// These tests are about what a pending upgrade of a local chart does to a release's objects.

const shopChart = `
apiVersion: apps/v1
kind: Deployment
metadata: {name: shop}
spec:
  selector: {matchLabels: {app: shop}}
  template:
    metadata: {labels: {app: shop}}
    spec:
      containers:
        - name: shop
          image: "shop:{{ .Values.tag }}"
          env: [{name: REGION, value: {{ upper .Values.region | quote }}}]
      hostIPC: {{ .Values.next }}
---
apiVersion: v1
kind: Service
metadata: {name: shop}
spec:
  ports: [{port: 80}]
  {{ if .Values.next }}type: LoadBalancer{{ end }}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: steady}
data: {bytes: "{{ .Values.bytes }}", cluster: "{{ .Capabilities.KubeVersion.Minor }}"}
{{ if .Values.next }}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: "revision-{{ .Release.Revision }}"}}
---
{apiVersion: v1, kind: Pod, metadata: {name: agent}, spec: {hostPID: true, containers: [{name: agent, image: agent}]}}
{{ else }}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: orders}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: archive, annotations: {helm.sh/resource-policy: keep}}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
{{ end }}
`

func shopWith(next, tag, more string) map[string]string {
	return map[string]string{"main.tf": release("shop", "shop", `
values = [yamlencode({ next = `+next+`, tag = "`+tag+`" })]
set    = [{ name = "bytes", value = "10000000" }]
`+more)}
}

func (p *platform) writeChart(name, templates string) {
	p.write(map[string]string{
		"charts/" + name + "/Chart.yaml":         "{apiVersion: v2, name: " + name + ", version: 1.0.0}",
		"charts/" + name + "/values.yaml":        "region: west\n",
		"charts/" + name + "/templates/all.yaml": templates,
	})
}

// riskOf returns "" if the rule has not fired.
func riskOf(item drift.Item, rule string) drift.Risk {
	for _, note := range item.Notes {
		if note.Rule == rule {
			return note.Risk
		}
	}
	return ""
}

func whyUnrendered(report drift.Report) string {
	for _, gap := range report.NotChecked {
		if strings.HasSuffix(gap.What, " (upgrade)") {
			return string(gap.Why)
		}
	}
	return ""
}

// hideHelm takes helm off the PATH, and returns what puts it back.
func (p *platform) hideHelm() (restore func()) {
	programs := p.t.TempDir()
	for _, name := range []string{"tofu", "git", "sh"} {
		path := strings.TrimSpace(p.tool(".", "sh", "-c", "command -v "+name))
		if filepath.IsAbs(path) {
			Must(p.t, os.Symlink(path, filepath.Join(programs, name)))
		}
	}
	whole := slices.Clone(p.env)
	p.setenv("PATH=" + programs)
	return func() { p.env = whole }
}

func TestAPendingUpgradeIsJudgedByItsObjects(t *testing.T) {
	t.Parallel()
	p := newPlatform(t, GitHub(t))
	p.kubectl("create serviceaccount default")
	p.writeChart("shop", shopChart)
	p.write(shopWith("false", "1.0", `set_sensitive = [{ name = "region", value = "canary-old" }]`))
	p.apply(".")
	p.write(shopWith("true", "1.1", `set_sensitive = [{ name = "region", value = "canary-new" }]`))
	lab.Commit(t, p.dir, "Open the shop")

	t.Log("Without helm, it is not checked. An earlier driftbot opened the same issue.")
	restore := p.hideHelm()
	earlier := p.expect(drift.Drifted, "helm_release.shop: medium")
	contains(t, whyUnrendered(earlier), "`helm`", "not installed")
	restore()
	earlier.Judgement--
	earlier.NotChecked = nil
	p.sync(earlier)
	p.say("ack")
	p.sync(earlier)
	ticked := tickedIn(p.issue())
	comments := len(p.botComments(p.issue().Number))

	report := p.expect(drift.Drifted, "helm_release.shop: critical")
	item := report.Items[0]
	risks := []drift.Risk{riskOf(item, "data-loss"), riskOf(item, "pod-privileged"), riskOf(item, "open-to-world")}
	Equal(t, "risks", risks, []drift.Risk{drift.Critical, drift.High, drift.High})
	contains(t, told(report), "+ ConfigMap default/revision-2", "~ Deployment default/shop", "- PersistentVolumeClaim default/orders",
		"containers.image", "REGION", "`PersistentVolumeClaim default/orders`: Applying destroys it with its data",
		"same rule fires on `Pod default/agent`", "# kept: PersistentVolumeClaim default/archive")
	lacks(t, told(report), "shop:1.1") // a template may have made it of the secret
	lacks(t, told(report), "steady", "- PersistentVolumeClaim default/archive", "`PersistentVolumeClaim default/archive`: Applying destroys")
	Equal(t, "records", p.kubectl("get secrets -o name"), "secret/sh.helm.release.v1.shop.v1\n")

	p.sync(report)
	Equal(t, "has ticks", len(ticked) > 0, true)
	Equal(t, "ticks", tickedIn(p.issue()), ticked)
	contains(t, p.issue().Body, "`PersistentVolumeClaim default/orders`")
	Equal(t, "comments", len(p.botComments(p.issue().Number)), comments)

	t.Log("A decision does not cover another change of the objects.")
	p.writeChart("shop", strings.Replace(shopChart, "port: 80", "port: 22", 1))
	Equal(t, "the same change", item.SameChange(p.scan().Items[0]), false)

	t.Log("The upgrade does what was said.")
	p.writeChart("shop", shopChart)
	p.kubectl("patch persistentvolumeclaim orders -p", `{"metadata": {"finalizers": null}}`)
	p.apply(".")
	Equal(t, "objects", strings.Fields(p.kubectl("get configmaps,pods,persistentvolumeclaims -o name")),
		[]string{"configmap/revision-2", "configmap/steady", "pod/agent", "persistentvolumeclaim/archive"})

	t.Log("An edit to the chart is judged too, though no plan has it yet.")
	p.writeChart("shop", strings.Replace(shopChart, "      containers:", "      hostNetwork: true\n      containers:", 1))
	report = p.expect(drift.Drifted, "helm_release.shop (chart): high")
	contains(t, told(report), "`Deployment default/shop`: The next upgrade gives its pods power")
}

const generatingChart = `
{{ $kept := lookup "v1" "Secret" .Release.Namespace "kept" }}
{{ $foreign := dig "data" "word" "" (lookup "v1" "Secret" .Release.Namespace "foreign") | b64dec }}
{apiVersion: v1, kind: Secret, metadata: {name: kept}, data: {password: {{ dig "data" "password" (randAlpha 20 | b64enc) $kept }}}}
---
{apiVersion: v1, kind: Secret, metadata: {name: relabelled, labels: {revision: "{{ .Release.Revision }}"}}, stringData: {a: CANARY-same}}
---
{apiVersion: v1, kind: Service, metadata: {name: app}, spec: {ports: [{port: 808{{ .Release.Revision }}}]}}
---
{apiVersion: v1, kind: Secret, metadata: {name: rotated}, stringData: {password: CANARY-{{ randAlpha 20 }}}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: "random-{{ randAlpha 8 | lower }}"}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: "at-{{ now | unixEpoch }}", labels: { {{ randAlpha 8 }}: x}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: app}
spec:
  selector: {matchLabels: {app: app}}
  template:
    metadata: {labels: {app: app}}
    spec: {containers: [{name: a, image: "a:{{ randNumeric 6 }}"}, {name: b, image: "b:{{ now | date "2006.01.02" }}"}]}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: copy}
spec:
  schedule: "@daily"
  jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: "a:1{{ $foreign }}"}]}}}}
{{ if $foreign }}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: "{{ $foreign }}"}, data: { {{ $foreign }}: x}}
{{ end }}
{{ if .Values.refuses }}{{ fail (print "CANARY-" .Values.refuses) }}{{ end }}
{{ if .Values.spies }}{{ $_ := lookup "v1" "Secret" "kube-system" "other" }}{{ end }}
`

func TestARenderedChartLeaksNothingAndHoldsStill(t *testing.T) {
	t.Parallel()
	p := newPlatform(t, nil)
	with := func(more string) { p.write(map[string]string{"main.tf": release("made", "made", more)}) }
	p.writeChart("made", generatingChart)
	with("")
	p.apply(".")
	p.kubectl("create secret generic foreign --from-literal=word=lookedup")
	with(`values = ["unused: 1"]`)

	first := p.expect(drift.Drifted, "helm_release.made: high")
	contains(t, told(first), "`Secret default/rotated`: Applying rotates this secret", "~ CronJob default/copy", "~ Deployment default/app")
	contains(t, told(first), "~ Secret default/relabelled", "ports.port: 8081 -> 8082")
	lacks(t, told(first), "fires on `Secret", "`Secret default/relabelled`:", "default/kept", "lookedup", "-> a:", "-> b:")

	t.Log("The next scan says the same, and does not fetch a schema that the chart refers to.")
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the schema was fetched") }))
	defer elsewhere.Close()
	p.write(map[string]string{"charts/made/values.schema.json": `{"$ref": "` + elsewhere.URL + `/schema.json"}`})
	Equal(t, "the next scan", p.scan().Items, first.Items)
	Must(t, os.Remove(p.path("charts/made/values.schema.json")))

	for more, why := range map[string]string{
		`values = ["refuses: yes"]`: "`templates/all.yaml`",
		`values = ["spies: yes"]`:   "may not read",
		"values = [terraform_data.later.id]\n}\nresource \"terraform_data\" \"later\" {": "known only after applying",
	} {
		with(more)
		contains(t, whyUnrendered(p.scan()), why)
	}
}
