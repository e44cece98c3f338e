package main

import (
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"driftbot/internal/bot/fleet"
	"driftbot/internal/drift"
	"driftbot/internal/forge"
	"driftbot/internal/issue/page"
	"driftbot/internal/issue/record"
	"driftbot/internal/lab"
	. "driftbot/internal/lab/forgelab"
)

// operator runs driftbot from a configuration file, with no working copy of their own.
type operator struct {
	*user
	owner string
	// web is the forge's own address, past the proxy.
	web string
}

func newOperator(t *testing.T, site *Site) *operator {
	lab.Need(t, "git", "tofu")
	o := &operator{user: newUser(t, site), owner: path.Dir(site.Repo), web: strings.TrimSuffix(site.Repository.Info().CloneURL, "/"+site.Repo+".git")}
	o.setenv("DRIFTBOT_REPO=", "DRIFTBOT_CONFIG="+o.path("operator.yaml"))
	o.configure("repositories: [%s]", site.Repo)
	return o
}

func eachOperator(t *testing.T, story func(*testing.T, *operator)) {
	t.Parallel()
	Each(t, func(t *testing.T, site *Site) { story(t, newOperator(t, site)) })
}

// giteaOperator is for stories in which the kind of forge plays no part.
func giteaOperator(t *testing.T) *operator {
	t.Parallel()
	return newOperator(t, Gitea(t))
}

func (o *operator) configure(format string, args ...any) {
	o.write(map[string]string{"operator.yaml": fmt.Sprintf(format, args...)})
}

// create makes a private repository that the bot can write to. Its owner must exist.
func (o *operator) create(name string) string {
	if o.site.Kind == forge.Gitea {
		Must(o.t, errors.Join(o.site.Gitea.CreateRepo(name, true), o.site.Gitea.AddCollaborator(name, Bot, "write")))
	} else {
		o.site.GitHub.AddRepository(name)
		o.site.GitHub.Grant(name, Bot, "write")
	}
	return name
}

// createElsewhere makes such a repository under another owner.
func (o *operator) createElsewhere(name string) string {
	if o.site.Kind == forge.Gitea {
		Must(o.t, o.site.Gitea.CreateOrg(o.owner+"-other"))
	}
	return o.create(o.owner + "-other/" + name)
}

// push commits the files to a repository, on main or else on the refs, and returns the commit.
func (o *operator) push(name string, files map[string]string, refs ...string) string {
	o.t.Helper()
	dir, token := o.path("source/"+name), o.site.Token
	if o.site.Kind == forge.Gitea {
		token = o.site.Gitea.Admin.Token
	}
	lab.WriteFiles(o.t, dir, files)
	commit := lab.Commit(o.t, dir, "Change "+name)
	if len(refs) == 0 {
		refs = []string{"refs/heads/main"}
	}
	for _, ref := range refs {
		lab.Run(o.t, dir, "git", "-c", "http.extraHeader=Authorization: Basic "+basicCredential(token), "push", "--quiet", o.web+"/"+name+".git", "HEAD:"+ref)
	}
	return commit
}

func basicCredential(token string) string {
	return base64.StdEncoding.EncodeToString([]byte("x-access-token:" + token))
}

// addSubmodule pins a pushed commit at a folder of the site's repository.
func (o *operator) addSubmodule(folder, url, commit string) {
	source := "source/" + o.site.Repo
	Must(o.t, os.MkdirAll(o.path(source+"/"+folder), 0o755))
	o.tool(source, "git", "update-index", "--add", "--cacheinfo", "160000,"+commit+","+folder)
	o.tool(source, "git", "config", "--file=.gitmodules", "submodule."+folder+".path", folder)
	o.tool(source, "git", "config", "--file=.gitmodules", "submodule."+folder+".url", url)
	o.push(o.site.Repo, nil)
}

// filed lists the targets of a repository's open issues, repeats included.
func (o *operator) filed(name string) []string {
	o.t.Helper()
	api := map[forge.Kind]string{forge.Gitea: "/api/v1", forge.GitHub: "/api/v3"}[o.site.Kind]
	var issues []struct{ Title, Body string }
	Must(o.t, lab.CallJSON(http.MethodGet, o.web+api+"/repos/"+name+"/issues?state=open", "token "+o.site.Token, nil, &issues))
	var targets []string
	for _, issue := range issues {
		if r := page.Read(issue.Title, issue.Body).Record; r.Kind == record.Target {
			targets = append(targets, r.Key)
		}
	}
	return sorted(targets)
}

// fetchAndScan runs the first two steps as a pod does, the second with no token, and returns the report.
func (o *operator) fetchAndScan(fetchFlags ...string) []drift.Document {
	o.t.Helper()
	o.driftbot(append([]string{"fetch", o.path("work"), "--keep-going"}, fetchFlags...)...)
	scanner := *o.user
	scanner.env = slices.DeleteFunc(slices.Clone(o.env), func(entry string) bool { return strings.Contains(entry, o.site.Token) })
	scanner.driftbot("scan", o.path("work"), "--format", "json", "--output", o.path("report.json"), "--keep-going")
	return Try(drift.ParseDocuments(Try(os.ReadFile(o.path("report.json"))).Must(o.t))).Must(o.t)
}

// checkout returns the folder that the last fetch cloned its first repository into, relative to the user's.
func (o *operator) checkout() string {
	manifest, _, err := fleet.ReadManifest(o.path("work"))
	Must(o.t, err)
	return path.Join("work", manifest.Checkouts[0].Dir)
}

// unappliedResource is drift that needs no provider and no state.
const unappliedResource = `resource "terraform_data" "unapplied" {}` + "\n"

// unappliedStacks returns a repository's files, with one drifted stack in each folder.
func unappliedStacks(folders ...string) map[string]string {
	files := map[string]string{".driftbot.yaml": "targets:\n"}
	for _, folder := range folders {
		files[folder+"/main.tf"] = unappliedResource
		files[".driftbot.yaml"] += "  - {path: " + folder + ", engine: tofu, allow_empty_state: true}\n"
	}
	return files
}

func moduleBlock(name, source string) string {
	return fmt.Sprintf("module %q {\n  source = %q\n}\n", name, source)
}

func itemAddresses(report drift.Report) []string {
	var addresses []string
	for _, item := range report.Items {
		addresses = append(addresses, item.Address)
	}
	return sorted(addresses)
}
