package hosted

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// A Workspace is one that the token can read.
type Workspace struct {
	Address
	client     *client
	id, mode   string
	operations bool
	// Branch is the one that it runs, or "" for the default one or none.
	Branch string
}

// ErrNoWorkspace means that init would try to create it.
var ErrNoWorkspace = errors.New("it does not exist, or the token may not read it")

// Open finds the workspace.
func Open(ctx context.Context, address Address, env []string) (*Workspace, error) {
	var answer struct {
		Data struct {
			ID         string
			Attributes struct {
				Mode       string `json:"execution-mode"`
				Operations bool
				Repository struct{ Branch string } `json:"vcs-repo"`
			}
		}
	}
	c, err := connect(ctx, address, env)
	if err == nil {
		err = c.get(ctx, "organizations/"+url.PathEscape(address.organization)+"/workspaces/"+url.PathEscape(address.workspace), &answer)
		if errors.Is(err, statusError(http.StatusNotFound)) {
			err = ErrNoWorkspace
		}
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the HCP Terraform workspace %s, to tell who runs it and with which variables: %w", address, err)
	}
	found := answer.Data.Attributes
	return &Workspace{Address: address, client: c, id: answer.Data.ID, mode: found.Mode, operations: found.Operations, Branch: found.Repository.Branch}, nil
}

// OnlyStoresState reports whether the tool itself would plan and apply on this machine. Servers that only store states have no modes.
func (w *Workspace) OnlyStoresState(backend string) bool {
	return w.mode == "local" || w.mode == "" && backend == "remote" && !w.operations
}

// A Variable is one of a workspace, or of a variable set.
type Variable struct {
	Key, Value string
	// Category is "terraform" or "env".
	Category       string
	HCL, Sensitive bool
	// Priority means that it overrides the command line too.
	Priority bool `json:"-"`
}

type reference struct{ ID, Type string }

type variableSet struct {
	ID         string
	Attributes struct {
		Name             string
		Global, Priority bool
	}
	Relationships struct {
		Parent     struct{ Data reference }
		Workspaces struct{ Data []reference }
	}
}

// rank is lowest for the set that wins. The narrowest does, and of those with priority the widest.
func (s variableSet) rank(workspace string) int {
	const widest = 5
	width := 1
	if !slices.ContainsFunc(s.Relationships.Workspaces.Data, func(r reference) bool { return r.ID == workspace }) {
		width++
	}
	if s.Relationships.Parent.Data.Type != "projects" {
		width += 2
	}
	if s.Attributes.Global {
		width = widest
	}
	if s.Attributes.Priority {
		return -width
	}
	return width
}

// Variables lists all that a run gets. Of two with the same name, the one that wins comes first.
func (w *Workspace) Variables(ctx context.Context) ([]Variable, error) {
	unreadable := func(what string, err error) error {
		return fmt.Errorf("its runs belong to the HCP Terraform workspace %s, whose %s cannot be read: %w. Let the token read them, since it is not planned on a guess", w, what, err)
	}
	own, err := w.variablesAt(ctx, "workspaces/"+url.PathEscape(w.id)+"/vars", false)
	if err != nil {
		return nil, unreadable("variables", err)
	}
	sets, err := list[variableSet](ctx, w.client, "workspaces/"+url.PathEscape(w.id)+"/varsets")
	if err != nil {
		return nil, unreadable("variable sets", err)
	}
	slices.SortFunc(sets, func(a, b variableSet) int {
		return cmp.Or(cmp.Compare(a.rank(w.id), b.rank(w.id)), strings.Compare(a.Attributes.Name, b.Attributes.Name))
	})
	var before, after []Variable
	for _, set := range sets {
		shared, err := w.variablesAt(ctx, "varsets/"+url.PathEscape(set.ID)+"/relationships/vars", set.Attributes.Priority)
		switch {
		case err != nil:
			return nil, unreadable("variable sets", err)
		case set.Attributes.Priority:
			before = append(before, shared...)
		default:
			after = append(after, shared...)
		}
	}
	return slices.Concat(before, own, after, w.injected()), nil
}

func (w *Workspace) variablesAt(ctx context.Context, path string, priority bool) ([]Variable, error) {
	entries, err := list[struct{ Attributes Variable }](ctx, w.client, path)
	var variables []Variable
	for _, entry := range entries {
		entry.Attributes.Priority = priority
		variables = append(variables, entry.Attributes)
	}
	return variables, err
}

// injected lists the variables that each run is given unasked. Those that only the run knows are as good as sensitive.
func (w *Workspace) injected() []Variable {
	variables := []Variable{{Key: "TFC_WORKSPACE_NAME", Value: w.workspace}, {Key: "TFC_WORKSPACE_SLUG", Value: w.String()}}
	for _, name := range []string{"RUN_ID", "PROJECT_NAME", "CONFIGURATION_VERSION_GIT_BRANCH", "CONFIGURATION_VERSION_GIT_COMMIT_SHA", "CONFIGURATION_VERSION_GIT_TAG"} {
		variables = append(variables, Variable{Key: "TFC_" + name, Sensitive: true})
	}
	for at := range variables {
		variables[at].Key, variables[at].Category = "TF_VAR_"+variables[at].Key, "env"
	}
	return variables
}
