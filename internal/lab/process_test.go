package lab

import (
	"errors"
	"net/http"
	"os/exec"
	"strings"
	"testing"
)

func TestAServerThatExitsShowsItsLog(t *testing.T) {
	cmd := exec.Command("sh", "-c", "echo the port is taken; exit 1")
	cmd.Dir = t.TempDir()
	server, err := startProcess(cmd)
	if err != nil {
		t.Fatal(err)
	}
	err = server.await(func() error { return errors.New("not ready") })
	if err == nil || !strings.Contains(err.Error(), "the port is taken") {
		t.Errorf("got %v, want the server's own words", err)
	}
}

func TestKubernetesKeepsObjectsUntilStopped(t *testing.T) {
	UseTools()
	Need(t, "etcd", "kube-apiserver")
	cluster, err := StartKubernetes(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer cluster.Stop()
	const maps = "/api/v1/namespaces/default/configmaps"
	if _, err := cluster.Do(http.MethodPost, maps, "application/json", `{"metadata": {"name": "a"}, "data": {"key": "stored"}}`); err != nil {
		t.Fatal(err)
	}
	if reply, err := cluster.Do(http.MethodGet, maps+"/a", "", ""); err != nil || !strings.Contains(string(reply), "stored") {
		t.Errorf("got %s and %v, want the object", reply, err)
	}
	cluster.Stop()
	if _, err := cluster.Do(http.MethodGet, maps, "", ""); err == nil {
		t.Error("the cluster still answers after Stop")
	}
}
