package lab

import (
	"cmp"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"math/big"
	"net"
	"net/http"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"syscall"
	"time"
)

// PuppetDBJar is where Debian's package puts the server.
const PuppetDBJar = "/usr/share/puppetdb/puppetdb.jar"

const puppetDBSettings = `[global]
vardir = %[1]s
[database]
subname = //127.0.0.1:%[2]d/postgres
username = puppetdb
password = unused
[puppetdb]
disable-update-checking = true
[jetty]
host = 127.0.0.1
port = %[3]d
ssl-host = 127.0.0.1
ssl-port = %[4]d
ssl-ca-cert = %[5]s
ssl-cert = %[6]s
ssl-key = %[7]s
`

// PuppetDB is a real PuppetDB on a real PostgreSQL.
type PuppetDB struct {
	// URL asks for no credential, and SecureURL for a client certificate.
	URL, SecureURL string
	// CA, Cert and Key are PEM files. The certificate serves the server and its clients alike.
	CA, Cert, Key string

	database, server *process
}

// StartPuppetDB starts an empty PuppetDB that keeps its data in dir. Every user
// must be able to reach dir, because PostgreSQL does not run as root.
func StartPuppetDB(dir string) (*PuppetDB, error) {
	dir, err := makeDir(dir)
	if err != nil {
		return nil, err
	}
	ports, err := freePorts(3)
	if err != nil {
		return nil, err
	}
	in := func(name string) string { return filepath.Join(dir, name) }
	p := &PuppetDB{
		URL: fmt.Sprintf("http://127.0.0.1:%d", ports[1]), SecureURL: fmt.Sprintf("https://127.0.0.1:%d", ports[2]),
		CA: in("ca.pem"), Cert: in("cert.pem"), Key: in("key.pem"),
	}
	rules, err := os.ReadFile("/etc/puppetdb/conf.d/auth.conf")
	if err := errors.Join(err, p.writeCertificates(), os.Mkdir(in("conf"), 0o700), os.WriteFile(in("conf/auth.conf"), rules, 0o600),
		os.WriteFile(in("conf/lab.ini"), fmt.Appendf(nil, puppetDBSettings, dir, ports[0], ports[1], ports[2], p.CA, p.Cert, p.Key), 0o600)); err != nil {
		return nil, err
	}
	if p.database, err = startPostgres(dir, strconv.Itoa(ports[0])); err != nil {
		return nil, err
	}
	cmd := exec.Command("java", "-Xmx512m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", PuppetDBJar, "clojure.main", "-m", "puppetlabs.puppetdb.core",
		"services", "--config", in("conf"), "--bootstrap-config", "/etc/puppetdb/bootstrap.cfg")
	cmd.Dir = dir
	if p.server, err = startProcess(cmd); err == nil {
		err = p.server.await(p.ready)
	}
	if err != nil {
		stopPostgres(p.database)
		return nil, err
	}
	return p, nil
}

// ready waits by itself, because on a busy machine PuppetDB takes longer than other servers are given.
func (p *PuppetDB) ready() (err error) {
	for deadline := time.Now().Add(4 * startTimeout); time.Now().Before(deadline); {
		if err = CallJSON(http.MethodGet, p.URL+"/pdb/query/v4/nodes", "", nil, nil); err == nil {
			break
		}
		select {
		case <-p.server.exited:
			return err
		case <-time.After(time.Second):
		}
	}
	return err
}

// Stop ends both servers.
func (p *PuppetDB) Stop() {
	p.server.stop()
	stopPostgres(p.database)
}

func startPostgres(dir, port string) (*process, error) {
	versions, _ := filepath.Glob("/usr/lib/postgresql/*/bin") // the pattern is valid
	if len(versions) == 0 {
		return nil, errors.New("PostgreSQL is not installed")
	}
	data := filepath.Join(dir, "postgres")
	if err := errors.Join(os.Chmod(dir, 0o711), os.Mkdir(data, 0o700)); err != nil {
		return nil, err
	}
	var asOwner []string
	if os.Getuid() == 0 {
		owner, err := user.Lookup("postgres")
		if err != nil {
			return nil, err
		}
		if uid, err := strconv.Atoi(owner.Uid); cmp.Or(err, os.Chown(data, uid, -1)) != nil {
			return nil, fmt.Errorf("cannot give %s to the user postgres", data)
		}
		asOwner = []string{"setpriv", "--reuid=" + owner.Uid, "--regid=" + owner.Gid, "--clear-groups", "--pdeathsig=QUIT"}
	}
	command := func(program string, args ...string) *exec.Cmd {
		args = append(append(asOwner, filepath.Join(versions[len(versions)-1], program)), args...)
		cmd := exec.Command(args[0], args[1:]...)
		cmd.Dir = dir
		return cmd
	}
	if out, err := command("initdb", "--username=puppetdb", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync", data).CombinedOutput(); err != nil {
		return nil, fmt.Errorf("initdb: %w\n%s", err, out)
	}
	server, err := startProcess(command("postgres", "-D", data, "-h", "127.0.0.1", "-p", port, "-F", "-k", ""))
	if err != nil {
		return nil, err
	}
	return server, server.await(func() error {
		return command("psql", "-h", "127.0.0.1", "-p", port, "-U", "puppetdb", "-c", "create extension pg_trgm", "postgres").Run()
	})
}

// stopPostgres lets the server end its own children and free its shared memory, which a kill would not.
func stopPostgres(server *process) {
	_ = server.cmd.Process.Signal(syscall.SIGQUIT) // fails only when it has already ended
	<-server.exited
}

func (p *PuppetDB) writeCertificates() error {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		return err
	}
	from, until := time.Now().Add(-time.Hour), time.Now().Add(24*time.Hour)
	authority := &x509.Certificate{
		SerialNumber: big.NewInt(1), Subject: pkix.Name{CommonName: "lab authority"}, NotBefore: from, NotAfter: until,
		IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign,
	}
	leaf := &x509.Certificate{
		SerialNumber: big.NewInt(2), Subject: pkix.Name{CommonName: "127.0.0.1"}, NotBefore: from, NotAfter: until,
		IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth, x509.ExtKeyUsageClientAuth},
	}
	write := func(path, kind string, content []byte) error {
		return os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: content}), 0o600)
	}
	for path, certificate := range map[string]*x509.Certificate{p.CA: authority, p.Cert: leaf} {
		signed, err := x509.CreateCertificate(rand.Reader, certificate, authority, &key.PublicKey, key)
		if err := errors.Join(err, write(path, "CERTIFICATE", signed)); err != nil {
			return err
		}
	}
	return write(p.Key, "RSA PRIVATE KEY", x509.MarshalPKCS1PrivateKey(key))
}
