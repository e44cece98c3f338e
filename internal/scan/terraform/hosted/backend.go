// Package hosted asks HCP Terraform, or a server with its API, who runs a workspace and with which variables. It only reads.
package hosted

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"driftbot/internal/system/proc"
)

// IsBackend reports whether a backend of this kind may run plans by itself.
func IsBackend(kind string) bool { return kind == "cloud" || kind == "remote" }

// A Backend is a `cloud` block or the `remote` backend. Its fields have the names of those in a data folder.
type Backend struct {
	Kind     string `json:"type"`
	Settings struct {
		Hostname, Organization, Token string
		Workspaces                    struct{ Name, Prefix string }
	} `json:"config"`
}

// Initialized reads the backend that init recorded in a data folder. With no record it has no kind.
func Initialized(data string) Backend {
	var record struct{ Backend Backend }
	text, _ := os.ReadFile(filepath.Join(data, "terraform.tfstate"))
	_ = json.Unmarshal(text, &record) // another backend's settings may have other types
	return record.Backend
}

// An Address names a workspace. Its token is the one that the backend's settings give, if any.
type Address struct{ host, organization, workspace, token string }

// IsWhole reports whether every part is known.
func (a Address) IsWhole() bool { return a.organization != "" && a.workspace != "" }

func (a Address) String() string { return a.organization + "/" + a.workspace }

// Address says which workspace the backend uses when the tool has selected this one.
func (b Backend) Address(selected string, env []string) Address {
	a := Address{host: b.Settings.Hostname, organization: b.Settings.Organization, workspace: b.Settings.Workspaces.Name, token: b.Settings.Token}
	if b.Kind == "cloud" {
		a.host = cmp.Or(a.host, proc.Getenv(env, "TF_CLOUD_HOSTNAME"))
		a.organization = cmp.Or(a.organization, proc.Getenv(env, "TF_CLOUD_ORGANIZATION"))
	}
	a.host = strings.ToLower(cmp.Or(a.host, "app.terraform.io"))
	if prefix := b.Settings.Workspaces.Prefix; a.workspace == "" && selected != "default" {
		a.workspace = prefix + strings.TrimPrefix(selected, prefix)
	}
	return a
}
