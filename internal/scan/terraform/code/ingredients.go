package code

import (
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
)

// This file says which pieces of the code make up a value, and whose code they are.

// An Ingredient is an expression that goes into a value.
type Ingredient struct {
	At hcl.Range
	// Input names the input of a module call, if that is what it is given to.
	Input string
}

// Ingredients lists what an expression is made of. isWhole means that nothing else can change its value.
func (s *Scope) Ingredients(expr hcl.Expression) (found []Ingredient, isWhole bool) {
	const mostReferences = 200
	isWhole = true
	inputs := map[hcl.Range]string{}
	t := &trace{isStrict: true, seen: map[visited]bool{}}
	t.visit = func(d Definition) {
		found = append(found, Ingredient{At: d.Expr.Range(), Input: inputs[d.Expr.Range()]})
		for _, call := range callsAmong(nodesIn(d.Expr)) {
			known, isKnown := builtins[call.Name]
			isWhole = isWhole && isKnown && !known.readsFile && !known.differsEachRun && known.inUnit == nil
		}
	}
	t.follows = func(r reference) bool {
		in := r.in.Scope
		switch {
		case r.root == "count", r.root == "path":
		case len(t.seen) > mostReferences:
			isWhole = false
		case r.root == "local", r.root == "var":
			d := in.Resolve(r.root, r.path[0])
			if d.Expr == nil {
				isWhole = false
				break
			}
			if d.block != "" {
				inputs[d.Expr.Range()] = in.SettingName(r.root, r.path[0])
			} else {
				d.Keys = slices.Concat(d.Keys, r.path[1:])
			}
			t.follow(d)
		case r.root == "data" && r.path[0] == "aws_iam_policy_document" && len(r.path) > 1:
			isContent := func(name string) bool { return name != "count" && name != "depends_on" }
			for _, body := range in.module.addressed["data."+r.path[0]+"."+r.path[1]] {
				for _, inner := range expressionsIn(body, isContent) {
					t.follow(Definition{Scope: in, Expr: inner})
				}
			}
		default:
			isWhole = false
		}
		return false // only the definition that counts was followed
	}
	t.follow(Definition{Scope: s, Expr: expr})
	return found, isWhole
}

// SettingName names a local or a variable for the whole stack. A variable that its module's call sets is that call's input.
func (s *Scope) SettingName(root, name string) string {
	if s.key == "" {
		return root + "." + name
	}
	module := "module." + strings.ReplaceAll(s.key, ".", ".module.") + "."
	if root == "var" && s.Resolve(root, name).block != "" {
		return module + name
	}
	return module + root + "." + name
}

// Download returns where the first module call on the way is declared that is not local, if there is one.
func (t *Tree) Download(module []string) (call Call, isFound bool) {
	for i := 0; t != nil && i < len(module); i++ {
		caller := t.Modules[strings.Join(module[:i], ".")]
		if caller == nil {
			break
		}
		if call, isCalled := caller.Calls[module[i]]; isCalled && !call.IsLocal() {
			return call, true
		}
	}
	return Call{}, false
}

// DownloadedFiles has the paths of the files that lie in a downloaded module.
func (t *Tree) DownloadedFiles() map[string]bool {
	files := map[string]bool{}
	for key, module := range t.Modules {
		if _, isDownloaded := t.Download(strings.Split(key, ".")); isDownloaded {
			for _, file := range module.Files {
				files[file.Path] = true
			}
		}
	}
	return files
}

// VarFilesFor returns the variable file, in the folder or just below it, that gives a plan's values. Of several that do, it returns none.
func VarFilesFor(dir string, values map[string]any) []string {
	beside, _ := filepath.Glob(filepath.Join(escapeGlob(dir), "*.tfvars")) // the patterns are sound
	below, _ := filepath.Glob(filepath.Join(escapeGlob(dir), "*", "*.tfvars"))
	fitting := slices.DeleteFunc(slices.Concat(beside, below), func(path string) bool {
		settings, _ := loadFile(path).body().JustAttributes()
		for name, setting := range settings {
			if !reflect.DeepEqual(toData(constant(setting.Expr)), toData(fromData(values[name]))) {
				return true
			}
		}
		return len(settings) == 0 || filepath.Base(path) == "terraform.tfvars" || strings.HasSuffix(path, ".auto.tfvars")
	})
	if len(fitting) > 1 {
		return nil
	}
	return fitting
}
