package helm

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"driftbot/internal/lab"
	. "driftbot/internal/lab/forgelab"
)

var buildDriftbot = sync.OnceValue(func() error {
	if out, err := exec.Command("go", "build", "-buildvcs=false", "-o", scratch, "driftbot/cmd/driftbot").CombinedOutput(); err != nil {
		return fmt.Errorf("go build: %w\n%s", err, out)
	}
	return nil
})

// kubelet runs one Pod's containers as processes. Each has the command, environment and user of its
// spec, and a root of its own that holds its volumes and, as the image, this machine's programs.
type kubelet struct {
	namespace
	pod pod
	// dir has a folder for each volume.
	dir string
}

func (n namespace) kubelet(p pod) kubelet {
	lab.Need(n.t, "unshare", "mount", "git", "tofu")
	if out, err := exec.Command("unshare", append(isolation(), "mount", "-t", "proc", "proc", "/proc")...).CombinedOutput(); err != nil {
		lab.Missing(n.t, "this user cannot make namespaces: "+strings.TrimSpace(string(out)))
	}
	Must(n.t, buildDriftbot())
	k := kubelet{n, p, n.t.TempDir()}
	for _, v := range p.Spec.Volumes {
		dir := filepath.Join(k.dir, v.Name)
		Must(n.t, os.Mkdir(dir, 0o755))
		if v.EmptyDir != nil || v.PersistentVolumeClaim != nil {
			Must(n.t, os.Chmod(dir, 0o777))
		}
		for _, source := range v.sources() {
			lab.WriteFiles(n.t, dir, k.read(source))
		}
	}
	return k
}

func isolation() []string {
	flags := []string{"--mount", "--pid", "--kill-child"}
	if os.Getuid() != 0 {
		flags = append(flags, "--map-root-user")
	}
	return flags
}

// read returns the files that a ConfigMap or a Secret gives, by path.
func (k kubelet) read(source files) map[string]string {
	var stored struct{ Data map[string]string }
	selected := cmp.Or(source.ConfigMap, source.Secret)
	switch {
	case source.ConfigMap != nil:
		k.get("configmaps/"+selected.Name, &stored)
	case source.Secret != nil:
		stored.Data = k.secret(cmp.Or(selected.Name, selected.SecretName))
	default:
		return nil
	}
	if len(selected.Items) == 0 {
		return stored.Data
	}
	chosen := map[string]string{}
	for _, item := range selected.Items {
		content, found := stored.Data[item.Key]
		if chosen[item.Path] = content; !found {
			k.t.Fatalf("%+v lacks the key %s", selected, item.Key)
		}
	}
	return chosen
}

func (k kubelet) secret(name string) map[string]string {
	var stored struct{ Data map[string][]byte }
	k.get("secrets/"+name, &stored)
	decoded := map[string]string{}
	for key, value := range stored.Data {
		decoded[key] = string(value)
	}
	return decoded
}

const imagePrograms = "/opt/image"

var variableReference = regexp.MustCompile(`\$\((\w+)\)`)

// invocation returns the container's variables and then its command line, as env takes them.
func (k kubelet) invocation(c container) []string {
	values := map[string]string{"PATH": imagePrograms + ":/usr/bin:/bin"}
	expand := func(text string) string {
		return variableReference.ReplaceAllStringFunc(text, func(reference string) string {
			return cmp.Or(values[reference[2:len(reference)-1]], reference)
		})
	}
	for _, from := range c.EnvFrom {
		for name, value := range k.secret(from.SecretRef.Name) {
			values[name] = value
		}
	}
	for _, v := range c.Env {
		switch {
		case v.ValueFrom == nil:
			values[v.Name] = expand(v.Value)
		case strings.Contains(v.ValueFrom.FieldRef.FieldPath, "job-completion-index"):
			values[v.Name] = k.pod.index()
		default:
			k.t.Fatalf("this kubelet cannot fill in %s", v.Name)
		}
	}
	var words []string
	for name, value := range values {
		words = append(words, name+"="+value)
	}
	for _, word := range append(c.Command, c.Args...) {
		words = append(words, expand(word))
	}
	return words
}

const enterContainer = `set -e
bind() {
  if [ -d "$1" ]; then mkdir -p "$root$2"; else mkdir -p "$root${2%/*}"; touch "$root$2"; fi
  mount --rbind "$1" "$root$2"
}
protect() { mount -o remount,bind,ro "$root$1"; }
mount -t tmpfs -o mode=755 tmpfs "$root"
for dir in /bin /dev /etc /lib /lib64 /usr; do [ ! -e $dir ] || bind $dir $dir; done
mkdir "$root/proc"
mount -t proc proc "$root/proc"
`

// command returns the container's process, not yet started. unshareFlags isolate it further.
func (k kubelet) command(c container, unshareFlags ...string) *exec.Cmd {
	root := k.t.TempDir()
	script := fmt.Sprintf("root=%q\n%s", root, enterContainer)
	for _, program := range []string{filepath.Join(scratch, "driftbot"), Try(exec.LookPath("tofu")).Must(k.t)} {
		script += fmt.Sprintf("bind %q %s/%s\n", program, imagePrograms, filepath.Base(program))
	}
	for _, m := range c.VolumeMounts {
		if script += fmt.Sprintf("bind %q %q\n", filepath.Join(k.dir, m.Name), m.MountPath); m.ReadOnly {
			script += fmt.Sprintf("protect %q\n", m.MountPath)
		}
	}
	if c.SecurityContext.ReadOnlyRootFilesystem {
		script += "protect /\n"
	}
	script += fmt.Sprintf(`exec unshare --root="$root" --wd=%q`, cmp.Or(c.WorkingDir, "/"))
	if user := k.pod.Spec.SecurityContext; os.Getuid() == 0 { // anyone else has no other user to become
		script += fmt.Sprintf(" --setuid=%d --setgid=%d", user.RunAsUser, user.RunAsGroup)
	}
	args := append(append(isolation(), unshareFlags...), "sh", "-c", script+` /usr/bin/env -i "$@"`, "sh")
	return exec.CommandContext(k.t.Context(), "unshare", append(args, k.invocation(c)...)...)
}

// runPods runs the Pods side by side, and the containers of each in order. All must succeed. It returns what they printed.
func runPods(kubelets ...kubelet) string {
	logs := make([]string, len(kubelets))
	var running sync.WaitGroup
	for i, k := range kubelets {
		var commands []*exec.Cmd
		for _, c := range k.pod.steps() {
			commands = append(commands, k.command(c))
		}
		running.Go(func() {
			for step, cmd := range commands {
				out, err := cmd.CombinedOutput()
				if logs[i] += string(out); err != nil {
					k.t.Errorf("%s of %s: %v\n%s", k.pod.steps()[step].Name, k.pod.Metadata.Name, err, logs[i])
					return
				}
			}
		})
	}
	running.Wait()
	for _, k := range kubelets {
		if k.t.Failed() {
			k.t.FailNow()
		}
		k.finish(k.pod, 0)
	}
	return strings.Join(logs, "")
}
