package main

import (
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"driftbot/internal/drift"
	"driftbot/internal/lab"
	. "driftbot/internal/lab/forgelab"
	"driftbot/internal/system/proc"
)

// These tests keep their states in S3, on moto.

func (u *user) startAWS() *lab.AWS {
	lab.Need(u.t, "tofu", "moto_server")
	cloud := Try(lab.StartAWS(u.t.TempDir())).Must(u.t)
	u.t.Cleanup(cloud.Stop)
	u.env = cloud.Confine(u.env)
	u.setenv("TF_DISABLE_PLUGIN_TLS=")
	u.setenv("DRIFTBOT_INVENTORY=false") // inventory_test.go has the searches
	u.setenv("HTTPS_PROXY=" + cloud.URL) // an old client knows no AWS_ENDPOINT_URL, and gets no further than this
	return cloud
}

func TestAnOldTerragruntMakesNoBucket(t *testing.T) {
	t.Parallel()
	u := newUser(t, nil)
	cloud := u.startAWS()
	u.write(map[string]string{"main.tf": sizedStack + "terraform {\n backend \"s3\" {}\n}\n", "terragrunt.hcl": fmt.Sprintf(`
remote_state {
  backend = "s3"
  config  = { bucket = "states", key = "app", region = "us-east-1", endpoint = %q, force_path_style = true, skip_credentials_validation = true, skip_requesting_account_id = true, skip_bucket_root_access = true }
}`, cloud.URL)})
	for version, says := range map[string]string{"0.67": "driftbot needs 0.77.22 or later", "0.79": "bucket", "installed": "bucket"} {
		bin := filepath.Join(lab.Root(), ".tools", "terragrunt-"+version, "bin")
		if _, err := os.Stat(bin); err != nil && version != "installed" {
			lab.Missing(t, "Terragrunt "+version)
		}
		u.setenv("PATH=" + bin + ":" + os.Getenv("PATH"))
		contains(t, u.exits(1, "scan", u.dir).stdout, says)
		status, _ := request(t, http.MethodGet, cloud.URL+"/states", "")
		Equal(t, "the bucket after Terragrunt "+version, status, http.StatusNotFound)
	}
}

func TestAnEncryptedRepositoryIsScannedThroughFetchScanAndSync(t *testing.T) {
	lab.Need(t, "git-crypt")
	o := giteaOperator(t)
	team := newUser(t, nil)
	cloud := team.startAWS()
	o.env = cloud.Confine(o.env)
	request(t, http.MethodPut, cloud.URL+"/states", "")

	key := filepath.Join(t.TempDir(), "repository.key")
	team.write(map[string]string{
		".gitignore": ".terraform\n", ".gitattributes": "*.tfvars filter=git-crypt diff=git-crypt\n",
		".driftbot.yaml": "defaults:\n  prepare: [[git-crypt, unlock, " + key + "]]\n  var_files: ['${workspace}.tfvars']\n  workspaces: ['*']\n  values: all\n",
		"app/main.tf":    sizedStack + "terraform {\n backend \"s3\" {\n bucket = \"states\"\n key = \"app\"\n use_path_style = true\n}\n}\n",
	})
	lab.Commit(t, team.dir, "Add the application")
	team.tool(".", "sh", "-c", "git-crypt init && git-crypt export-key "+key)
	team.write(map[string]string{"app/prod.tfvars": `size = "CANARY-encrypted"`})
	team.tool("app", "sh", "-c", "tofu init && tofu workspace new prod && tofu apply -auto-approve")
	lab.Commit(t, team.dir, "Add its variables")
	contains(t, team.driftbot("list", team.dir), "app:prod") // their own checkout is unlocked
	Must(t, o.site.Gitea.Push(team.dir, o.site.Repo))

	o.fetchAndScan()
	o.driftbot("sync", o.path("report.json"))
	saved := string(Try(os.ReadFile(o.path("report.json"))).Must(t))
	Equal(t, "status in "+saved, strings.Contains(saved, string(drift.Failed)), false)
	contains(t, o.issue().Title, "app:prod")
	contains(t, o.issue().Body, "terraform_data.x")
	lacks(t, o.issue().Body+saved, "CANARY")
	for _, kept := range []string{o.dir, proc.Getenv(o.env, "DRIFTBOT_CACHE_DIR")} {
		Must(t, filepath.WalkDir(kept, func(path string, _ fs.DirEntry, err error) error {
			text, _ := os.ReadFile(path)
			Equal(t, "something decrypted in "+path, strings.Contains(string(text), "CANARY"), false)
			return err
		}))
	}
}
