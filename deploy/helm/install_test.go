package helm

import (
	"cmp"
	"net/http"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"driftbot/internal/config"
	. "driftbot/internal/lab/forgelab"
)

func TestEveryValueSetInstallsAndItsPodsAreAdmitted(t *testing.T) {
	t.Parallel()
	for _, file := range Try(filepath.Glob("ci/*-values.yaml")).Must(t) {
		t.Run(filepath.Base(file), func(t *testing.T) {
			n := newNamespace(t)
			if out, err := helm(t, "lint", "--strict", ".", "--values", file); err != nil {
				t.Fatalf("helm lint: %v\n%s", err, out)
			}
			notes := n.install("--values", file)
			checkOperatorFiles(n)

			var cronJobs struct{ Items []cronJob }
			n.get("cronjobs", &cronJobs)
			serves := len(cronJobs.Items) == 0
			Equal(t, "the notes warn that code runs beside the credential", strings.Contains(notes, "can read them"), serves)
			if serves {
				n.awaitPods("app.kubernetes.io/component=serve", 1)
			}
			for _, c := range cronJobs.Items {
				Equal(t, "concurrency", c.Spec.ConcurrencyPolicy, "Forbid")
				for index, p := range n.startJob(c.Metadata.Name, c.Metadata.Name+"-now") {
					Equal(t, "index", p.index(), strconv.Itoa(index))
					checkScanIsKeptApart(t, p)
				}
			}
		})
	}
}

func checkOperatorFiles(n namespace) {
	var configMaps struct {
		Items []struct{ Data map[string]string }
	}
	n.get("configmaps", &configMaps)
	files := configMaps.Items[0].Data
	whole := Try(config.ParseOperator("operator.yaml", []byte(files["operator.yaml"]))).Must(n.t)
	forScan := Try(config.ParseOperator("scan.yaml", []byte(files["scan.yaml"]))).Must(n.t)
	Equal(n.t, "the scan's file", forScan, config.Operator{Version: 1, Defaults: whole.Defaults, Allow: whole.Allow})
}

// checkScanIsKeptApart holds the Pod to its design: the scan mounts no Secret of the others', and only its report gets back to them.
func checkScanIsKeptApart(t *testing.T, p pod) {
	steps := p.steps()
	Equal(t, "containers", []string{steps[0].Name, steps[1].Name, steps[2].Name}, []string{"fetch", "scan", "sync"})
	var handedOn []mount
	for _, m := range steps[1].VolumeMounts {
		for _, source := range p.volume(m.Name).sources() {
			if source.Secret != nil && m.Name != "fingerprint" {
				t.Errorf("the scan mounts the Secret %s", cmp.Or(source.Secret.Name, source.Secret.SecretName))
			}
		}
		if at := slices.IndexFunc(steps[2].VolumeMounts, func(later mount) bool { return later.Name == m.Name }); at >= 0 && !m.ReadOnly {
			handedOn = append(handedOn, steps[2].VolumeMounts[at])
		}
	}
	Equal(t, "what the scan writes and sync reads", handedOn, []mount{{Name: "report", MountPath: "/run/driftbot/report", ReadOnly: true}})
}

func TestDefaultsAreLockedDownInANamespaceThatEnforcesIt(t *testing.T) {
	t.Parallel()
	n := newNamespace(t)
	n.installWith(object{})
	p := n.startJob("driftbot-sweep", "sweep")[0]
	Equal(t, "a service account token is mounted", p.Spec.AutomountServiceAccountToken, false)
	for _, c := range p.steps() {
		Equal(t, "the root of "+c.Name+" is read-only", c.SecurityContext.ReadOnlyRootFilesystem, true)
	}

	plain := object{"serviceAccountName": "driftbot", "containers": []object{{"name": "plain", "image": "driftbot"}}}
	err := send(http.MethodPost, n.path("pods"), object{"metadata": object{"name": "plain"}, "spec": plain})
	if err == nil || !strings.Contains(err.Error(), "violates PodSecurity") {
		t.Errorf("a Pod with no security context got %v, want a refusal", err)
	}
}

func TestAShardWhoseSyncFailsIsNotRepeatedAndEndsNoOther(t *testing.T) {
	t.Parallel()
	n := newNamespace(t)
	n.installWith(object{"sweep": object{"shards": 2, "parallelism": 1}})
	n.finish(n.startJob("driftbot-sweep", "sweep")[0], 1)
	n.finish(n.awaitPods("job-name=sweep", 2)[1], 0)
	status := n.awaitJob("sweep", "Failed")
	Equal(t, "failed and completed shards", []string{status.FailedIndexes, status.CompletedIndexes}, []string{"0", "1"})
}

func TestMistakenValuesAreRefusedWithTheFix(t *testing.T) {
	t.Parallel()
	const ownSecret = "give the scan a Secret of its own"
	for values, phrase := range map[string]string{
		`image.repository=""`:                     "set image.repository",
		`forge.url=""`:                            "set forge.url",
		`forge.existingSecret=""`:                 "set forge.existingSecret",
		`repositories=[]`:                         "set repositories",
		`repositories=["infra"]`:                  "repositories",
		`rbac.extraAPIGroups=["*"]`:               "extraAPIGroups",
		`sweep.shard=3`:                           "shard",
		`sweep.shards=0`:                          "shards",
		`config.forges=[]`:                        "forges",
		`config.defaults.jobs=8`:                  "scan.jobs",
		`sweep.scanDeadlineSeconds=5000`:          "raise sweep.podDeadlineSeconds",
		`sweep.shards=2,cache.enabled=true`:       "ReadWriteMany",
		`serve.ingress.enabled=true`:              "set mode to serve",
		`mode="serve",serve.ingress.enabled=true`: "serve.webhook.existingSecret",
		`mode="serve",alerts.enabled=true`:        "serve.serviceMonitor.enabled",

		`extraEnv=[{"name":"DRIFTBOT_TOKEN","value":"x"}]`:                                                "would reach the scan",
		`scan.extraVolumeMounts=[{"name":"forges","mountPath":"/x"}]`:                                     "is for fetch and sync",
		`scan.extraEnvFrom=[{"secretRef":{"name":"driftbot-forge"}}]`:                                     ownSecret,
		`scan.extraEnv=[{"name":"X","valueFrom":{"secretKeyRef":{"name":"driftbot-forge","key":"x"}}}]`:   ownSecret,
		`scan.extraVolumes=[{"name":"x","secret":{"secretName":"driftbot-forge"}}]`:                       ownSecret,
		`scan.extraVolumes=[{"name":"x","projected":{"sources":[{"secret":{"name":"driftbot-forge"}}]}}]`: ownSecret,
	} {
		if out, err := helm(t, "template", ".", "--values", "ci/minimal-values.yaml", "--set-json", values); err == nil || !strings.Contains(out, phrase) {
			t.Errorf("%s: got %v, want a refusal that says %q\n%.500s", values, err, phrase, out)
		}
	}
}
