package compile_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"driftbot/internal/lab"
	"driftbot/internal/scan/puppet/compile"
)

const systemModules = "/usr/share/puppet/modules"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func tempDir(t *testing.T) string {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	return dir
}

func start(t *testing.T, code string, env ...string) *compile.Compiler {
	lab.Need(t, "puppet")
	compiler, err := compile.Start(t.Context(), compile.Environment{
		Name: "production", Code: code, State: tempDir(t), BaseModulePath: []string{systemModules}, Env: append(os.Environ(), env...),
	})
	must(t, err)
	t.Cleanup(compiler.Close)
	return compiler
}

// commandLine compiles a node as the manual of Puppet says to.
func commandLine(t *testing.T, code, node string) string {
	state := tempDir(t)
	must(t, os.Symlink(code, filepath.Join(state, "production")))
	args := []string{
		"catalog", "compile", node, "--render-as=rich_data_json", "--log_level=warning", "--environmentpath=" + state, "--server=127.0.0.1",
		"--basemodulepath=" + systemModules, "--facts_terminus=json", "--server_datadir=" + code, "--client_datadir=" + code, "--no-manage_internal_file_permissions",
	}
	for _, kind := range []string{"conf", "code", "var", "ssl", "log", "run", "public"} {
		args = append(args, "--"+kind+"dir="+filepath.Join(state, kind))
	}
	cmd := exec.Command("puppet", args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "RUBYOPT=-r./ruby/no_cloud.rb", "LC_ALL=C.UTF-8"), os.Stderr
	out, err := cmd.Output()
	must(t, err)
	return strings.ReplaceAll(string(out), state, "/etc/puppetlabs/code/environments")
}

func TestCatalogsEqualTheCommandLines(t *testing.T) {
	t.Parallel()
	code := tempDir(t)
	must(t, os.CopyFS(code, os.DirFS("../testdata/control")))
	lab.WriteFiles(t, code, map[string]string{"manifests/rich.pp": `
		file { '/binary': content => Binary('/wA=') }
		file { '/deferred': content => Deferred('sprintf', ['%s é', Sensitive('x')]) }
		@user { 'virtual': }
		@@user { 'exported': }
		notify { 'values': message => { 1 => 9007199254740993, 'pattern' => /a+/, 'float' => 1.0, 'in' => $environment } }`})
	compiler := start(t, code)
	for _, name := range []string{"tiny1.example.test", "worker1014.example.test"} {
		var facts struct{ Values map[string]any }
		data, err := os.ReadFile(filepath.Join(code, "facts", name+".json"))
		must(t, err)
		must(t, json.Unmarshal(data, &facts))
		result, err := compiler.Compile(t.Context(), compile.Node{Name: name, Facts: facts.Values})
		must(t, err)

		var got, want struct {
			Name, Environment               string
			Resources, Edges, Classes, Tags []json.RawMessage
		}
		must(t, json.Unmarshal(result.Catalog, &got))
		must(t, json.Unmarshal([]byte(commandLine(t, code, name)), &want))
		if difference := cmp.Diff(fmt.Sprintf("%s", want), fmt.Sprintf("%s", got)); difference != "" || len(got.Resources) == 0 || !result.Exports {
			t.Errorf("%s: exports: %v; (-command line +batch):\n%.3000s", name, result.Exports, difference)
		}
	}
}

func TestNothingOfOneNodeReachesAnother(t *testing.T) {
	t.Parallel()
	code := tempDir(t)
	lab.WriteFiles(t, code, map[string]string{
		"modules/leaky/lib/puppet/functions/remember.rb": `Puppet::Functions.create_function(:remember) do
			def remember(word)
				Process.kill('KILL', Process.pid) if word == 'crash'
				ENV['SEEN'] = "#{ENV['SEEN']}#{word}"
				"#{($seen ||= []).push(word).join}/#{ENV['SEEN']}"
			end
		end`,
		"hiera.yaml":        "{version: 5, hierarchy: [{name: all, path: all.yaml}]}",
		"data/all.yaml":     `word: "%{facts.word}"`,
		"manifests/site.pp": `notify { "<${remember($facts['word'])} ${lookup('word')} ${trusted['extensions']['pp_role']} ${trusted['certname']}>": }`,
	})
	compiler := start(t, code)
	for _, word := range []string{"one", "two", "crash", "three"} {
		result, err := compiler.Compile(t.Context(), compile.Node{Name: word, Facts: map[string]any{"word": word}, Extensions: map[string]any{"pp_role": word}})
		if word == "crash" {
			if err == nil {
				t.Error("a compile that was killed gave a catalog")
			}
		} else if want := fmt.Sprintf("<%s/%[1]s %[1]s %[1]s %[1]s>", word); err != nil || !strings.Contains(string(result.Catalog), want) {
			t.Errorf("want %s, got %v in %s", want, err, result.Catalog)
		}
	}
}

func TestFactersRequestsAreBlocked(t *testing.T) {
	t.Parallel()
	code := tempDir(t)
	// Resolving a cloud fact would contact a metadata address if the block failed, so this only looks at the method.
	lab.WriteFiles(t, code, map[string]string{
		"manifests/site.pp": `notify { inline_template('<%= Facter::Util::Resolvers::Http.method(:get_request).source_location[0] %>'): }`,
	})
	result, err := start(t, code).Compile(t.Context(), compile.Node{Name: "a", Facts: map[string]any{}})
	if err != nil || !strings.Contains(string(result.Catalog), "no_cloud.rb") {
		t.Errorf("got %v in %s", err, result.Catalog)
	}
}

func TestAPuppetThatCannotStartSaysWhy(t *testing.T) {
	t.Parallel()
	_, err := start(t, tempDir(t), "RUBYOPT=-rno_such_library").Compile(t.Context(), compile.Node{Name: "a"})
	if err == nil || !strings.Contains(err.Error(), "no_such_library") {
		t.Errorf("got %v", err)
	}
}
