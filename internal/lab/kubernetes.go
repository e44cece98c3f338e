package lab

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const kubeconfigTemplate = `apiVersion: v1
kind: Config
current-context: lab
clusters: [{name: lab, cluster: {server: %q, certificate-authority: %q}}]
users: [{name: admin, user: {token: %q}}]
contexts: [{name: lab, context: {cluster: lab, user: admin}}]
`

// Kubernetes is a real API server on a real etcd. There is no kubelet, so no pod runs.
type Kubernetes struct {
	// URL is the API server's address.
	URL string
	// Kubeconfig is the path of a file that signs in as a cluster administrator.
	Kubeconfig string

	dir, token      string
	client          *http.Client
	etcd, apiServer *process
	controllers     *process
}

// StartKubernetes starts an empty cluster that keeps its data in dir.
func StartKubernetes(dir string) (*Kubernetes, error) {
	dir, err := makeDir(dir)
	if err != nil {
		return nil, err
	}
	ports, err := freePorts(3)
	if err != nil {
		return nil, err
	}
	k := &Kubernetes{
		URL:        fmt.Sprintf("https://127.0.0.1:%d", ports[0]),
		Kubeconfig: filepath.Join(dir, "kubeconfig"),
		dir:        dir,
		token:      rand.Text(),
	}
	if err := k.writeCredentials(); err != nil {
		return nil, err
	}
	etcdURL, peerURL := fmt.Sprintf("http://127.0.0.1:%d", ports[1]), fmt.Sprintf("http://127.0.0.1:%d", ports[2])
	k.etcd, err = k.start("etcd", "--data-dir=etcd", "--unsafe-no-fsync",
		"--listen-client-urls="+etcdURL, "--advertise-client-urls="+etcdURL,
		"--listen-peer-urls="+peerURL, "--initial-advertise-peer-urls="+peerURL, "--initial-cluster=default="+peerURL)
	if err == nil {
		err = k.etcd.await(func() error { return CallJSON(http.MethodGet, etcdURL+"/health", "", nil, nil) })
	}
	if err != nil {
		return nil, err
	}
	k.apiServer, err = k.start("kube-apiserver", "--etcd-servers="+etcdURL,
		"--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", fmt.Sprintf("--secure-port=%d", ports[0]),
		"--endpoint-reconciler-type=none", "--authorization-mode=RBAC", "--cert-dir=certs", "--token-auth-file=tokens.csv",
		"--service-cluster-ip-range=10.96.0.0/24", "--service-account-key-file=sa.key",
		"--service-account-signing-key-file=sa.key", "--service-account-issuer="+k.URL)
	if err == nil {
		err = k.apiServer.await(k.ready)
	}
	if err != nil {
		k.etcd.stop()
		return nil, err
	}
	return k, nil
}

// StartControllers adds a real controller manager, which makes the Pods of Jobs and Deployments.
func (k *Kubernetes) StartControllers() (err error) {
	k.controllers, err = k.start("kube-controller-manager", "--kubeconfig="+k.Kubeconfig, "--secure-port=0", "--leader-elect=false",
		"--controllers=serviceaccount,cronjob,job,deployment,replicaset,statefulset,horizontalpodautoscaling,endpointslice")
	if err != nil {
		return err
	}
	return k.controllers.await(func() error {
		_, err := k.Do(http.MethodGet, "/api/v1/namespaces/default/serviceaccounts/default", "", "")
		return err
	})
}

// KubeconfigWith writes a kubeconfig that signs in with another token, and returns its path.
func (k *Kubernetes) KubeconfigWith(token string) (string, error) {
	path := filepath.Join(k.dir, "kubeconfig-"+rand.Text())
	return path, os.WriteFile(path, fmt.Appendf(nil, kubeconfigTemplate, k.URL, k.Certificate(), token), 0o600)
}

// Stop ends the cluster. It may be called more than once.
func (k *Kubernetes) Stop() {
	if k.controllers != nil {
		k.controllers.stop()
	}
	k.apiServer.stop()
	k.etcd.stop()
}

// Do makes a request as the administrator and returns the reply. Any status but 2xx is an error.
func (k *Kubernetes) Do(method, path, contentType, body string) ([]byte, error) {
	return call(k.client, method, k.URL+path, "Bearer "+k.token, contentType, strings.NewReader(body))
}

func (k *Kubernetes) start(program string, args ...string) (*process, error) {
	cmd := exec.Command(program, args...)
	cmd.Dir = k.dir
	return startProcess(cmd)
}

// Certificate is the file where the API server puts the certificate that it makes for itself.
func (k *Kubernetes) Certificate() string { return filepath.Join(k.dir, "certs", "apiserver.crt") }

func (k *Kubernetes) writeCredentials() error {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		return err
	}
	for name, content := range map[string][]byte{
		"sa.key":     pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)}),
		"tokens.csv": []byte(k.token + ",admin,admin,system:masters\n"),
		"kubeconfig": fmt.Appendf(nil, kubeconfigTemplate, k.URL, k.Certificate(), k.token),
	} {
		if err := os.WriteFile(filepath.Join(k.dir, name), content, 0o600); err != nil {
			return err
		}
	}
	return nil
}

// ready trusts the server's certificate once it exists, and succeeds when the cluster can take objects.
func (k *Kubernetes) ready() error {
	certificate, err := os.ReadFile(k.Certificate())
	if err != nil {
		return err
	}
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(certificate)
	k.client = &http.Client{
		Timeout:   requestTimeout,
		Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, DisableKeepAlives: true},
	}
	if _, err := k.Do(http.MethodGet, "/readyz", "", ""); err != nil {
		return err
	}
	_, err = k.Do(http.MethodGet, "/api/v1/namespaces/default", "", "")
	return err
}
