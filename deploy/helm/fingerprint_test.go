package helm

import (
	"slices"
	"strings"
	"testing"

	. "driftbot/internal/lab/forgelab"
)

const keyVariable = "DRIFTBOT_FINGERPRINT_KEY_FILE"

// fingerprintKeys returns the key that each container of the pod is given, by the container's name.
func (n namespace) fingerprintKeys(p pod) map[string]string {
	keys := map[string]string{}
	for _, c := range p.steps() {
		at := slices.IndexFunc(c.Env, func(v variable) bool { return v.Name == keyVariable })
		for _, m := range c.VolumeMounts {
			if m.Name != "fingerprint" {
				continue
			}
			if at < 0 {
				n.t.Fatalf("%s mounts the key, and is not told where", c.Name)
			}
			keys[c.Name] = kubelet{namespace: n}.read(p.volume(m.Name).files)[strings.TrimPrefix(c.Env[at].Value, m.MountPath+"/")]
		}
	}
	return keys
}

func TestOnlyWhatScansGetsTheFingerprintKeyAndAnUpgradeKeepsIt(t *testing.T) {
	t.Parallel()
	n := newNamespace(t)
	upgrade := func(flags ...string) {
		t.Helper()
		command := []string{"upgrade", "driftbot", ".", "--kubeconfig", cluster.Kubeconfig, "--namespace", n.name, "--values", "ci/minimal-values.yaml"}
		if out, err := helm(t, append(command, flags...)...); err != nil {
			t.Fatalf("helm upgrade: %v\n%s", err, out)
		}
	}
	n.installWith(object{})
	made := n.fingerprintKeys(n.startJob("driftbot-sweep", "sweep")[0])
	if len(made) != 1 || len(made["scan"]) < 32 {
		t.Fatalf("the containers' keys are %q, want a long one for the scan alone", made)
	}

	upgrade("--set", "mode=serve,fingerprintKey=null") // as with the values of a release that had none
	Equal(t, "keys after an upgrade", n.fingerprintKeys(n.awaitPods("app.kubernetes.io/component=serve", 1)[0]), map[string]string{"serve": made["scan"]})

	n.createSecret("mine", "value", "a key that I made myself")
	upgrade("--set", "fingerprintKey.existingSecret=mine,fingerprintKey.secretKey=value")
	Equal(t, "keys from a Secret of one's own", n.fingerprintKeys(n.startJob("driftbot-commands", "commands")[0]), map[string]string{"scan": "a key that I made myself"})
}
