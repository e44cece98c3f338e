package config

import (
	"maps"
	"reflect"
)

// TargetDefaults are the settings of every target that does not have its own.
type TargetDefaults Target

func (d *TargetDefaults) validate(line int, found *problems) {
	if d.Name != "" || d.Path != "" {
		found.add(line, "`defaults` cannot have a `name` or a `path`; to cover many folders, give a target a glob such as \"envs/*\"")
	}
	(*Target)(d).validate(line, found)
	d.Path = ""
}

// WithDefaults fills in what the target leaves unset and its engine takes. The engine itself is the caller's to choose.
func (t Target) WithDefaults(defaults TargetDefaults, engine Engine) Target {
	d := Target(defaults)
	d.Engine, d.Line = "", 0
	if !engine.TakesWorkspaces {
		d.Workspaces, d.VarFiles, d.BackendConfig, d.Prepare, d.Command, d.Kubernetes = nil, nil, nil, nil, nil, Kubernetes{}
	}
	if t.VarFileGlob() != "" {
		d.Workspaces = nil
	}
	fill(reflect.ValueOf(&t).Elem(), reflect.ValueOf(d))
	if len(d.Env) > 0 {
		own := t.Env
		t.Env = maps.Clone(d.Env)
		maps.Copy(t.Env, own)
	}
	return t
}

func fill(into, from reflect.Value) {
	switch {
	case into.IsZero():
		into.Set(from)
	case into.Kind() == reflect.Struct:
		for i := range into.NumField() {
			if into.Field(i).CanSet() {
				fill(into.Field(i), from.Field(i))
			}
		}
	}
}
