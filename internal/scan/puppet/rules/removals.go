package rules

import (
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/hazard"
	"driftbot/internal/hazard/catalog"
	"driftbot/internal/text/prose"
)

// removalRules are about things leaving a host, or leaving Puppet's care.
var removalRules = hazard.Rules[*Resource]{
	{
		Name: "directory-removed", Risk: drift.Critical, When: "a directory is removed with `force`",
		Label:     "removes a directory",
		Text:      "Applying **removes the directory and everything in it**{detail}.",
		Checklist: "What is in {address} is backed up or no longer needed", Implies: []string{"file-removed"},
		Applies: func(s *Resource) bool {
			force := s.willBe("force") == "true" || s.willBe("force") == "yes"
			return s.removes("File") && s.was("ensure") == "directory" && force
		},
		Detail: purgedBy,
	},
	{
		Name: "directory-removed", Risk: drift.High, When: "any other directory is to be removed, or a path is removed with `force`",
		Label:     "removes a directory",
		Text:      "Applying **removes it**{detail}. A directory goes with all that is in it where `force` is set, and stays where it is not.",
		Checklist: "What is in {address} is backed up or no longer needed", Implies: []string{"file-removed"},
		Applies: func(s *Resource) bool {
			return s.removes("File") && (s.was("ensure") == "directory" || s.was("ensure") == "" && s.willBe("force") == "true")
		},
		Detail: purgedBy,
	},
	{
		Name: "file-removed", Risk: drift.Medium, When: "a file becomes absent, or leaves the catalog inside a purged directory",
		Label:     "removes the file",
		Text:      "Applying **removes the file**{detail}.",
		Checklist: "{address} is no longer needed",
		Applies:   func(s *Resource) bool { return s.removes("File", "Concat_file") }, Detail: purgedBy,
	},
	{
		Name: "user-removed", Risk: drift.Critical, When: "a user is removed with `managehome`",
		Label:     "removes user and home",
		Text:      "Applying **removes the user with the home directory**.",
		Checklist: "The home directory of {address} is backed up or no longer needed",
		Applies:   func(s *Resource) bool { return s.removes("User") && s.willBe("managehome") == "true" },
	},
	{
		Name: "user-removed", Risk: drift.High, When: "any other user, a group or an SSH key is removed",
		Label:     "removes access",
		Text:      "Applying **removes it**{detail}, so whoever or whatever uses it loses access.",
		Checklist: "Nothing still signs in or runs as {address}",
		Applies:   func(s *Resource) bool { return s.removes("User", "Group", "Ssh_authorized_key") }, Detail: purgedBy,
	},
	{
		Name: "package-removed", Risk: drift.High, When: "a package becomes absent or purged",
		Label:     "removes the package",
		Text:      "Applying **removes the package**{detail}, and may take what depends on it along.",
		Checklist: "Nothing still needs {address}",
		Applies:   func(s *Resource) bool { return s.removes("Package") },
		Detail: func(s *Resource) prose.Text {
			if s.willBe("ensure") == "purged" {
				return " with its configuration"
			}
			return purgedBy(s)
		},
	},
	{
		Name: "data-loss", Risk: drift.Critical, When: "a database, volume or file system becomes absent",
		Label:     "loses its data",
		Text:      "Applying **destroys it with its data**{detail}.",
		Checklist: "The data in {address} is backed up or no longer needed", Implies: []string{"resource-removed"},
		Applies: func(s *Resource) bool { return s.removes(s.Type) && holdsData(s.Type) }, Detail: purgedBy,
	},
	{
		Name: "resource-removed", Risk: drift.Medium, When: "a resource of any other type is removed",
		Label:     "removes it",
		Text:      "Applying **removes it from the host**{detail}.",
		Checklist: "{address} is no longer needed",
		Applies: func(s *Resource) bool {
			return s.removes(s.Type) && !s.isType("File", "Concat_file", "User", "Group", "Ssh_authorized_key", "Package")
		},
		Detail: purgedBy,
	},
	{
		Name: "purge-enabled", Risk: drift.High, When: "`purge` is turned on for a directory, a type or a user's SSH keys",
		Label:     "purge on",
		Text:      "Applying **removes everything there that Puppet does not manage**, which no catalog lists.",
		Checklist: "Nothing unmanaged that {address} would purge is still needed",
		Applies: func(s *Resource) bool {
			return !s.Is(drift.Delete) && (s.turnsOn("purge") || s.turnsOn("purge_ssh_keys") || s.turnsOn("recurse") && s.willBe("purge") == "true")
		},
	},
	{
		Name: "purge-enabled", Risk: drift.High, When: "a `tidy` is new or changed",
		Label:     "deletes old files",
		Text:      "Applying **deletes the files that it matches**, which no catalog lists.",
		Checklist: "The files that {address} matches are no longer needed",
		Applies:   func(s *Resource) bool { return s.Acts && s.isType("Tidy") },
	},
	{
		Name: "leaves-unmanaged", Risk: drift.Low, When: "a resource leaves the catalog and nothing purges it",
		Label: "stays, unmanaged",
		Text:  "It stays on the host, but Puppet stops managing it. To remove it, set `ensure => absent` first.",
		Applies: func(s *Resource) bool {
			return s.Is(drift.Forget) && !s.Acts && !s.Container && s.Successor == "" &&
				!slices.Contains([]string{"absent", "purged"}, s.was("ensure")) &&
				!s.isType("Exec", "Notify", "Anchor", "Tidy", "Resources", "Schedule", "Filebucket", "Concat_fragment")
		},
	},
	{
		Name: "leaves-unmanaged", Risk: drift.Low, When: "a file keeps its title and gets another path",
		Label:   "old path stays",
		Text:    "The file at its old path stays on the host, unmanaged.",
		Applies: func(s *Resource) bool { return s.Is(drift.Update) && s.isFile() && s.sets("path") && s.Successor == "" },
	},
	{
		Name: "handed-over", Risk: drift.Low, When: "a resource gives up a path that another manages",
		Label:   "handed over",
		Text:    "Its file stays, and {detail} manages it from now on, wholly or in part.",
		Applies: func(s *Resource) bool { return s.Successor != "" },
		Detail:  func(s *Resource) prose.Text { return prose.Quote(s.Successor) },
	},
	{
		Name: "role-change", Risk: drift.High, When: "a node gains a class under `role::` or `roles::`",
		Label:     "new role",
		Text:      "It is a **new role** for the node. What only an old role managed stays on the host.",
		Checklist: "The node is meant to get {address}, and is drained or idle",
		Applies:   func(s *Resource) bool { return s.Is(drift.Create) && s.isRole() },
	},
	{
		Name: "role-change", Risk: drift.Medium, When: "a node loses such a class",
		Label:     "loses a role",
		Text:      "It is a **role that the node loses**. What it set up keeps running, unmanaged.",
		Checklist: "What {address} leaves on the node is harmless or gets removed",
		Applies:   func(s *Resource) bool { return s.Is(drift.Forget) && s.isRole() },
	},
}

func holdsData(resourceType string) bool {
	return catalog.TypeOf("puppet_" + strings.ToLower(resourceType)).Has(catalog.HostData)
}

func (s *Resource) isRole() bool {
	module, _, inside := strings.Cut(strings.ToLower(s.Name), "::")
	return s.isType("Class") && (inside && (module == "role" || module == "roles") || strings.HasPrefix(module, "role_") && !inside)
}
