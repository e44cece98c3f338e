//go:build image

package deploy

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"driftbot/internal/lab"
	. "driftbot/internal/lab/forgelab"
)

// debianRoot returns a minimal Debian, which is kept in .tools/ because it takes minutes to make.
func debianRoot(t *testing.T) string {
	root := filepath.Join(lab.Root(), ".tools", "debian")
	if _, err := os.Stat(root); err != nil {
		Must(t, os.RemoveAll(root+".part"))
		lab.Run(t, ".", "debootstrap", "--variant=minbase", "bookworm", root+".part")
		Must(t, os.Rename(root+".part", root))
	}
	// As in Debian's own images, installing a package must start no service.
	lab.WriteFiles(t, root, map[string]string{"usr/sbin/policy-rc.d": "#!/bin/sh\nexit 101\n"})
	return root
}

func TestTheImagesBuildAndScanAsNonRoot(t *testing.T) {
	lab.Need(t, "buildah", "debootstrap")
	if os.Getuid() != 0 {
		lab.Missing(t, "debootstrap needs root")
	}
	storage, context := t.TempDir(), t.TempDir()
	buildah := func(t *testing.T, args ...string) string {
		t.Helper()
		private := []string{"buildah", "--storage-driver=vfs", "--root=" + storage + "/images", "--runroot=" + storage + "/run"}
		return strings.TrimSpace(lab.Run(t, ".", slices.Concat(private, args)...))
	}
	// build returns a container of the new image.
	build := func(t *testing.T, file, base, tag string) string {
		buildah(t, "build", "--isolation=chroot", "--pull-never", "--file=image/"+file, "--build-arg=BASE_IMAGE="+base, "--tag="+tag, context)
		container := buildah(t, "from", "--quiet", "--pull-never", tag)
		Equal(t, "user", buildah(t, "run", "--isolation=chroot", container, "id", "-un"), "driftbot")
		return container
	}
	// scan gives the container a repository that belongs to someone else, and that it cannot write to.
	scan := func(t *testing.T, container, repository string) string {
		lab.Run(t, repository, "chmod", "-R", "a+rX", ".")
		return buildah(t, "run", "--isolation=chroot", "--volume="+repository+":/repository:ro", container, "driftbot", "scan", "/repository", "--format=json")
	}

	base := buildah(t, "from", "scratch")
	buildah(t, "add", "--quiet", base, debianRoot(t), "/")
	buildah(t, "config", "--env=PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin", base)
	buildah(t, "commit", "--quiet", "--rm", base, "base")
	lab.Run(t, ".", "image/stage-programs", context)

	t.Run("opentofu", func(t *testing.T) {
		repository := driftedRepository(t)
		commit := strings.TrimSpace(lab.Run(t, repository, "git", "rev-parse", "HEAD"))
		contains(t, scan(t, build(t, "Containerfile", "base", "driftbot"), repository), `"drifted"`, "terraform_data.server", commit)
		Equal(t, "entry point", buildah(t, "inspect", "--type=image", "--format={{.OCIv1.Config.Entrypoint}}", "driftbot"), "[driftbot]")
	})

	t.Run("puppet and ansible", func(t *testing.T) {
		repository := t.TempDir()
		lab.WriteFiles(t, repository, map[string]string{
			".driftbot.yaml": "targets:\n  - {path: puppet, puppet: {facts: facts, baseline: {ref: deployed}}}\n" +
				"  - {path: ansible, ansible: {playbook: site.yml, inventory: inventory.ini}}\n",
			"puppet/facts/web.json":    `{"kernel": "Linux"}`,
			"puppet/manifests/site.pp": "file { '/etc/motd': mode => '0600' }\n",
			"ansible/inventory.ini":    "web ansible_connection=local ansible_python_interpreter=/usr/bin/python3\n",
			"ansible/site.yml":         "- {hosts: all, gather_facts: false, tasks: [{name: Keep the spool, file: {path: /tmp/spool, state: directory}}]}\n",
		})
		lab.Commit(t, repository, "Deploy")
		lab.Run(t, repository, "git", "tag", "deployed")
		lab.WriteFiles(t, repository, map[string]string{"puppet/manifests/site.pp": "file { '/etc/motd': mode => '0644' }\n"})
		lab.Commit(t, repository, "Let everyone read the message")
		container := build(t, "Containerfile.puppet-ansible", "driftbot", "driftbot-puppet-ansible")
		contains(t, scan(t, container, repository), "File[/etc/motd]", "Keep the spool")
	})
}
