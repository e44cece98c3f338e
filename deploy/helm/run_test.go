package helm

import (
	"bufio"
	"crypto/sha256"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"driftbot/internal/drift"
	"driftbot/internal/issue/page"
	"driftbot/internal/issue/record"
	"driftbot/internal/lab"
	. "driftbot/internal/lab/forgelab"
)

// pushStacks fills the site's repository with one stack for each folder. None has been applied, so each has drifted.
func pushStacks(t *testing.T, site *Site, stacks map[string]string) {
	dir, files := t.TempDir(), map[string]string{".driftbot.yaml": "targets:\n"}
	for folder, code := range stacks {
		files[folder+"/main.tf"] = code
		files[".driftbot.yaml"] += "  - {path: " + folder + ", allow_empty_state: true}\n"
	}
	lab.WriteFiles(t, dir, files)
	lab.Commit(t, dir, "Add the stacks")
	site.Push(dir)
}

// runJob starts a Job from the CronJob, runs its Pods, and sees it complete.
func (n namespace) runJob(cronJobName, name string) string {
	var kubelets []kubelet
	for _, p := range n.startJob(cronJobName, name) {
		kubelets = append(kubelets, n.kubelet(p))
	}
	logs := runPods(kubelets...)
	n.awaitJob(name, "Complete")
	return logs
}

// behindPrivateCA puts the site behind a certificate that only the ConfigMap "company-ca" vouches for, and returns its address.
func (n namespace) behindPrivateCA(site *Site) string {
	server := httptest.NewTLSServer(httputil.NewSingleHostReverseProxy(Try(url.Parse(site.URL)).Must(n.t)))
	n.t.Cleanup(server.Close)
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	Must(n.t, send(http.MethodPost, n.path("configmaps"), object{"metadata": object{"name": "company-ca"}, "data": object{"ca.crt": string(certificate)}}))
	return server.URL
}

func TestThreeShardsFileEachOfThirtyIssuesOnce(t *testing.T) {
	t.Parallel()
	n, site := newNamespace(t), Gitea(t)
	stacks, want := map[string]string{}, map[string]int{}
	for i := range 30 {
		name := fmt.Sprintf("stacks/%02d", i)
		stacks[name], want[name] = `resource "terraform_data" "unapplied" {}`, 1
	}
	pushStacks(t, site, stacks)
	n.createSecret("driftbot-forge", "token", site.Token)
	n.installWith(object{
		"forge": object{"url": n.behindPrivateCA(site)}, "customCA": object{"existingConfigMap": "company-ca"},
		"repositories": []string{site.Repo}, "sweep": object{"shards": 3}, "cache": object{"enabled": true, "accessMode": "ReadWriteMany"},
	})

	logs := n.runJob("driftbot-sweep", "sweep")
	Equal(t, "shards that wrote", strings.Count(logs, "issues written to"), 3)
	filed, number := map[string]int{}, 0
	for _, issue := range site.Issues() {
		if r := page.Read(issue.Title, issue.Body).Record; r.Kind == record.Target && r.Total() == 1 {
			filed[r.Key]++
			number = issue.Number
		}
	}
	Equal(t, "issues with the drift, by target", filed, want)

	site.ResetCounts()
	n.runJob("driftbot-commands", "idle")
	Equal(t, "writes with no command waiting", site.Writes(), 0)
	site.Comment(Writer, number, "/driftbot rescan")
	n.runJob("driftbot-commands", "rescan")
	Equal(t, "the command and its reply", len(site.Comments(number)), 2)
}

// searchingStack has a resource for each place in which its plan finds a secret. It knows the secrets only by their hashes.
const searchingStack = `
locals {
  mounted = flatten([for dir in ["/run", "/tmp"] : [for file in fileset(dir, "**") : "${dir}/${file}"]])
  words   = { for place in concat(["/proc/self/environ"], local.mounted) : place => regexall("[0-9a-f]{40}", try(file(place), "")) }
}
resource "terraform_data" "searched" {}
resource "terraform_data" "found" {
  for_each = toset([for place, words in local.words : place if anytrue([for word in words : contains(["%x", "%x"], sha256(word))])])
}
`

func TestAPlanThatLooksForTheCredentialsDoesNotFindThem(t *testing.T) {
	t.Parallel()
	n, site := newNamespace(t), Gitea(t)
	hookSecret := strings.Repeat("5ec2e", 8)
	var announced atomic.Bool
	chat := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { announced.Store(r.URL.Path == "/"+hookSecret) }))
	defer chat.Close()
	pushStacks(t, site, map[string]string{"search": fmt.Sprintf(searchingStack, sha256.Sum256([]byte(site.Token)), sha256.Sum256([]byte(hookSecret)))})
	n.createSecret("driftbot-forge", "token", site.Token)
	n.createSecret("driftbot-chat", "url", chat.URL+"/"+hookSecret)
	n.installWith(object{
		"forge": object{"url": site.URL}, "repositories": []string{site.Repo},
		"notifications": []object{{"kind": "webhook", "existingSecret": "driftbot-chat"}},
	})
	planned := func(p pod) []string {
		k := n.kubelet(p)
		logs := runPods(k)
		report := Try(drift.ParseDocuments(Try(os.ReadFile(filepath.Join(k.dir, "report", "report.json"))).Must(t))).Must(t)[0].Reports[0]
		Equal(t, "the scan's error\n"+logs, report.Error, "")
		var addresses []string
		for _, item := range report.Items {
			addresses = append(addresses, strings.TrimPrefix(item.Address, "terraform_data."))
		}
		return slices.Sorted(slices.Values(addresses))
	}

	Equal(t, "the plan in the chart's Pod", planned(n.startJob("driftbot-sweep", "shipped")[0]), []string{"searched"})
	Equal(t, "sync had the notification's URL", announced.Load(), true)

	leaky := n.startJob("driftbot-sweep", "leaky")[0]
	scan := &leaky.Spec.InitContainers[1]
	scan.Env = append(scan.Env, variable{Name: "LEAKED", Value: site.Token})
	scan.VolumeMounts = append(scan.VolumeMounts, mount{Name: "forges", MountPath: "/run/forges"}, mount{Name: "notifications", MountPath: "/run/chat"})
	Equal(t, "the same plan where the credentials are", planned(leaky),
		[]string{`found["/proc/self/environ"]`, `found["/run/chat/0"]`, `found["/run/forges/0"]`, "searched"})
}

func TestServeStartsFromItsSpec(t *testing.T) {
	t.Parallel()
	n := newNamespace(t)
	n.createSecret("driftbot-forge", "token", "unused-token")
	n.createSecret("driftbot-webhook", "secret", "unused-secret")
	n.installWith(object{
		"mode": "serve", "schedule": "15 3 * * *", "timeZone": "Asia/Tokyo", "forge": object{"url": "http://127.0.0.1:3000", "kind": "gitea"},
		"serve": object{"runAtStart": false, "webhook": object{"existingSecret": "driftbot-webhook"}},
	})
	p := n.awaitPods("app.kubernetes.io/component=serve", 1)[0]
	// Its port is fixed, so it gets a network of its own, with nothing in it.
	cmd := n.kubelet(p).command(p.Spec.Containers[0], "--net")
	stderr := Try(cmd.StderrPipe()).Must(t)
	Must(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // the test's context has killed it

	var log string
	for lines := bufio.NewScanner(stderr); !strings.Contains(log, "listening") && lines.Scan(); {
		log += lines.Text() + "\n"
	}
	for _, phrase := range []string{`"cron":"15 3 * * *"`, "T18:15:00Z", `:8080"`, `"webhooks":true`} {
		if !strings.Contains(log, phrase) {
			t.Errorf("%s is missing from\n%s", phrase, log)
		}
	}
}

// TestTheScanReadsTheClusterThatItRunsIn is the recipe in docs/kubernetes.md.
func TestTheScanReadsTheClusterThatItRunsIn(t *testing.T) {
	t.Parallel()
	n, shop, site := newNamespace(t), newNamespace(t), Gitea(t)
	shop.createSecret("by-hand", "key", "value")
	dir := t.TempDir()
	lab.WriteFiles(t, dir, map[string]string{
		"main.tf":        `output "unapplied" { value = 1 }`,
		".driftbot.yaml": "targets: [{path: ., allow_empty_state: true, kubernetes: {unmanaged: {namespaces: [" + shop.name + "], rbac: true}}}]\n",
	})
	lab.Commit(t, dir, "Watch the shop")
	site.Push(dir)
	n.createSecret("driftbot-forge", "token", site.Token)
	values := object{"forge": object{"url": site.URL}, "repositories": []string{site.Repo}, "rbac": object{"namespaces": []string{shop.name}, "clusterObjects": true}}
	n.installWith(values)

	var granted struct{ Status struct{ Token string } }
	Must(t, json.Unmarshal(Try(cluster.Do(http.MethodPost, n.path("serviceaccounts/driftbot/token"), "application/json", `{"spec": {}}`)).Must(t), &granted))
	p := n.startJob("driftbot-sweep", "sweep")[0]
	access := slices.IndexFunc(p.Spec.Volumes, func(v volume) bool { return strings.HasPrefix(v.Name, "kube-api-access") })
	p.Spec.Volumes[access].Projected.Sources = nil // a kubelet's work is done below
	address := Try(url.Parse(cluster.URL)).Must(t)
	scan := &p.Spec.InitContainers[1]
	scan.Env = append(scan.Env, variable{Name: "KUBERNETES_SERVICE_HOST", Value: address.Hostname()}, variable{Name: "KUBERNETES_SERVICE_PORT", Value: address.Port()})
	k := n.kubelet(p)
	lab.WriteFiles(t, filepath.Join(k.dir, p.Spec.Volumes[access].Name), map[string]string{
		"token": granted.Status.Token, "ca.crt": string(Try(os.ReadFile(cluster.Certificate())).Must(t)),
	})
	logs := runPods(k)
	report := Try(drift.ParseDocuments(Try(os.ReadFile(filepath.Join(k.dir, "report", "report.json"))).Must(t))).Must(t)[0].Reports[0]
	Equal(t, "the scan's error\n"+logs, report.Error, "")
	Equal(t, "objects in no code", drift.Addresses(report.Observed), []string{"Secret " + shop.name + "/by-hand"})

	review := fmt.Sprintf(`{"spec": {"user": "system:serviceaccount:%s:driftbot", "resourceAttributes": {"namespace": %[1]q, "verb": "get", "resource": "secrets"}}}`, n.name)
	answer := Try(cluster.Do(http.MethodPost, "/apis/authorization.k8s.io/v1/subjectaccessreviews", "application/json", review)).Must(t)
	Equal(t, "it may not read the forge token", regexp.MustCompile(`"allowed": ?false`).Match(answer), true)
	refusal, _ := helm(t, "template", ".", "--namespace", "bot", "--values", "ci/minimal-values.yaml", "--set", "rbac.namespaces={shop,bot}")
	Equal(t, "its own namespace is refused", strings.Contains(refusal, "a namespace of its own"), true)
}
