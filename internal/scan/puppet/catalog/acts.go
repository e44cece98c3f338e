package catalog

import (
	"slices"

	"driftbot/internal/drift"
)

// steering lists, by type, the parameters that say how Puppet works rather than what the host should have. "" is for every type.
var steering = map[string][]string{
	"": append([]string{"audit", "loglevel", "schedule", "stage"}, relationships...),
	"File": {"backup", "checksum", "force", "max_files", "replace", "show_diff", "staging_location", "validate_cmd", "validate_replacement",
		"selinux_ignore_defaults"},
	"Concat_file": {"backup", "force", "replace", "show_diff", "validate_cmd"},
	"Service":     {"binary", "hasrestart", "hasstatus", "path", "pattern", "provider", "restart", "start", "status", "stop", "timeout"},
	"Package":     {"allow_virtual", "configfiles", "install_options", "uninstall_options", "reinstall_on_refresh", "responsefile", "source"},
	"User":        {"allowdupe", "forcelocal", "managehome", "system"},
	"Group":       {"allowdupe", "forcelocal", "system"},
}

// ManagesHost reports whether resources of this type, which is no container, are about the host and not about the run.
func ManagesHost(resourceType string) bool {
	return !slices.Contains([]string{"Anchor", "Filebucket", "Notify", "Schedule"}, resourceType)
}

var guards = []string{"creates", "onlyif", "unless"}

// Guarded reports whether an Exec runs only when a check says so.
func (r *Resource) Guarded() bool {
	return slices.ContainsFunc(guards, func(name string) bool { return len(r.texts(name)) > 0 })
}

// acts reports whether applying would do something for the resource on a host that is as the older catalog left it.
func acts(d Difference) bool {
	r := d.Resource
	switch {
	case r.Container, r.Type == "Anchor", d.reporter.On("noop"):
		return false
	case r.Type == "Concat_fragment":
		return !d.reporter.Absent() && (d.Action != drift.Update || slices.ContainsFunc(d.changed(), func(name string) bool { return !steers(r, name) }))
	case d.Action == drift.Forget:
		return d.PurgedBy != nil
	case r.Type == "Exec":
		return execRuns(d)
	case d.Action != drift.Update:
		return true
	}
	return slices.ContainsFunc(d.changed(), func(name string) bool {
		switch {
		case name == "noop":
			return true // it was held back until now
		case steers(r, name), d.After[name] == nil: // what is no longer managed stays as it is
			return false
		case name == "content" || name == "source":
			return !r.off("replace")
		case r.Type == "Package" && name == "ensure":
			return d.After[name] != "installed" // any version will do
		}
		return true
	})
}

func steers(r *Resource, parameter string) bool {
	return slices.Contains(steering[""], parameter) || slices.Contains(steering[r.Type], parameter)
}

// bookkeeping lists, by type, the parameters that no host can tell from their old values. "" is for every type.
var bookkeeping = map[string][]string{
	"":            append([]string{"loglevel"}, relationships...),
	"File":        {"backup", "show_diff"},
	"Concat_file": {"backup", "show_diff"},
}

// OnlyDeclares reports whether the difference is known to change no host, whatever state that is in.
func (d Difference) OnlyDeclares() bool {
	r := d.Resource
	if r.Container || r.Type == "Anchor" || d.joined {
		return true
	}
	return d.Action == drift.Update && len(drift.Without(d.changed(), slices.Concat(bookkeeping[""], bookkeeping[r.Type]))) == 0
}

// execRuns takes an old check to be satisfied and a new one to fail.
func execRuns(d Difference) bool {
	r := d.Resource
	switch {
	case r.On("refreshonly"):
		return false
	case d.Action == drift.Create:
		return true
	}
	return slices.ContainsFunc(d.changed(), func(name string) bool {
		return slices.Contains(guards, name) || name == "refreshonly" || !r.Guarded() && !steers(r, name)
	})
}
