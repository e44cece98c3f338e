package lab

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
)

// giteaSettings trades durability and password strength for speed: the server is throwaway.
const giteaSettings = `I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
RUN_USER = %[1]s
WORK_PATH = %[2]s
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %[3]d
ROOT_URL = http://127.0.0.1:%[3]d/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
PATH = %[2]s/gitea.db
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 60000
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2$1$32
[service]
DISABLE_REGISTRATION = true
[repository]
DEFAULT_BRANCH = main
[picture]
DISABLE_GRAVATAR = true
[oauth2]
ENABLED = false
[actions]
ENABLED = true
[indexer]
ISSUE_INDEXER_TYPE = db
[queue]
TYPE = channel
[cron.update_checker]
ENABLED = false
[webhook]
ALLOWED_HOST_LIST = loopback
[log]
LEVEL = Warn
`

// Gitea is a real Gitea server.
type Gitea struct {
	// URL is the address of the web pages, with no trailing slash.
	URL string
	// Admin is the site administrator.
	Admin GiteaUser

	dir    string
	server *process
}

// StartGitea starts an empty Gitea that keeps its data in dir.
func StartGitea(dir string) (*Gitea, error) {
	dir, err := makeDir(dir)
	if err != nil {
		return nil, err
	}
	g := &Gitea{dir: dir}
	if err := g.install(); err != nil {
		return nil, err
	}
	if g.server, err = startProcess(g.command("web")); err != nil {
		return nil, err
	}
	err = g.server.await(func() (err error) {
		if err = CallJSON(http.MethodGet, g.URL+"/api/healthz", "", nil, nil); err == nil {
			g.Admin, err = g.SignIn(giteaAdmin, "all")
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return g, nil
}

// Stop ends the server. It may be called more than once.
func (g *Gitea) Stop() { g.server.stop() }

// install writes the settings, and creates the database and the administrator.
func (g *Gitea) install() error {
	ports, err := freePorts(1)
	if err != nil {
		return err
	}
	g.URL = fmt.Sprintf("http://127.0.0.1:%d", ports[0])
	account, err := user.Current()
	if err != nil {
		return err
	}
	settings := fmt.Appendf(nil, giteaSettings, account.Username, g.dir, ports[0])
	if err := os.WriteFile(filepath.Join(g.dir, "app.ini"), settings, 0o600); err != nil {
		return err
	}
	for _, args := range [][]string{
		{"migrate"},
		{"admin", "user", "create", "--admin", "--username", giteaAdmin, "--password", GiteaPassword,
			"--email", giteaAdmin + "@example.test", "--must-change-password=false"},
	} {
		if out, err := g.command(args...).CombinedOutput(); err != nil {
			return fmt.Errorf("gitea %s: %w\n%s", args[0], err, out)
		}
	}
	return nil
}

func (g *Gitea) command(args ...string) *exec.Cmd {
	cmd := exec.Command("gitea", append([]string{"--work-path", g.dir, "--config", filepath.Join(g.dir, "app.ini")}, args...)...)
	cmd.Dir = g.dir
	// Gitea writes to ~/.ssh, which must not be the developer's.
	cmd.Env = append(os.Environ(), "HOME="+g.dir)
	return cmd
}
