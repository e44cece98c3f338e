package main

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"testing"

	"driftbot/internal/issue/page"
	"driftbot/internal/lab"
	"driftbot/internal/lab/forgelab"
)

// copyExample copies a folder of examples/ into the user's, less what running it there leaves behind.
func (u *user) copyExample(name string) {
	forgelab.Must(u.t, os.CopyFS(u.dir, os.DirFS(filepath.Join(lab.Root(), "examples", name))))
	u.tool(".", "git", "init", "--quiet", "--initial-branch=main")
	u.tool(".", "git", "clean", "--quiet", "-dfX")
}

// packageModule stands for a host's package manager, which a test must leave alone. It keeps each package as a file.
const packageModule = `import os
from ansible.module_utils.basic import AnsibleModule
module = AnsibleModule({"name": {"type": "list"}, "state": {}}, supports_check_mode=True)
missing = [path for path in (os.path.join(os.environ["PACKAGES"], name) for name in module.params["name"]) if not os.path.exists(path)]
for path in [] if module.check_mode else missing:
    open(path, "w").close()
module.exit_json(changed=bool(missing))
`

func TestStorageRoleOnThreeHosts(t *testing.T) {
	for _, version := range []string{"2.14", "2.20"} {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			playbook := filepath.Join(lab.Root(), ".tools", "ansible-"+version, "bin", "ansible-playbook")
			lab.Need(t, "git", "ssh", playbook)
			u := newUser(t, forgelab.Gitea(t))
			u.setenv("PATH="+filepath.Dir(playbook)+":"+os.Getenv("PATH"), "HOME="+t.TempDir(), "LC_ALL=C.UTF-8", "ANSIBLE_PIPELINING=true")
			u.copyExample("ansible")
			inventory := string(forgelab.Try(os.ReadFile(u.path("inventory.ini"))).Must(t))
			listener := forgelab.Try(net.Listen("tcp", "127.0.0.1:0")).Must(t)
			forgelab.Must(t, listener.Close())
			u.setenv("PACKAGES=" + u.path("hosts"))
			u.write(map[string]string{
				"library/folder_package.py": packageModule,
				"group_vars/storage.yml":    "storage_packages: [objstore]\nstorage_package_manager: folder_package\n",
				"inventory.ini": inventory + fmt.Sprintf("[storage]\nnode3 ansible_connection=ssh ansible_host=127.0.0.1 ansible_port=%d\n",
					listener.Addr().(*net.TCPAddr).Port),
				"hosts/node1/etc/objstore/sdb.yaml": "device: /dev/sdb\nsize: 50Gi\n",
			})
			lab.Commit(t, u.dir, "Add the storage role")

			listing := func() string {
				return u.tool(".", "sh", "-c", "find . -name .git -prune -o -type f -exec cksum {} + -o -print | sort")
			}
			before := listing()
			u.driftbot("run", u.dir)
			issue := u.issue()
			contains(t, page.Visible(issue.Body), "storage : Install the packages", "storage : Raise the limit on open files",
				"storage : Describe the disk[sdb]", "live `50Gi`, code `100Gi`", "`storage : Restart the object store` runs on `node1`",
				"storage : Discover the disks", "node3: unreachable", "later tasks were not seen", "ansible-core "+version)
			forgelab.Equal(t, "the hosts and the working copy", listing(), before)
			u.quietly("run", u.dir)

			u.write(map[string]string{"inventory.ini": inventory})
			lab.Commit(t, u.dir, "Retire node3")
			u.tool(".", playbook, "--inventory=inventory.ini", "site.yml")
			u.driftbot("run", u.dir)
			forgelab.Equal(t, "whether the issue is open once the role is applied", u.issue().Open, false)
		})
	}
}
