package fleet

import (
	"context"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"driftbot/internal/config"
	"driftbot/internal/forge"
	"driftbot/internal/system/git"
)

// host is the forge as Git sees it, on behalf of one repository.
type host struct {
	// base is where the bot clones from.
	base, token string
	// names are its host names, and spellings the usual ways to write its address, each up to the owner.
	names, spellings []string
	// address captures a spelling, OWNER/NAME and a pinned revision.
	address *regexp.Regexp
	// modules are the owners and repositories that the token may be used for.
	modules []string
}

// reference is a repository on the host, as some code names it.
type reference struct {
	// spelling is what stands before the name, and is empty when that is no address for Git.
	spelling, name, revision string
}

func newHost(r Repository, info forge.Info, token string) host {
	public := strings.TrimSuffix(strings.TrimSuffix(info.CloneURL, ".git"), "/"+info.Name)
	h := host{base: public, token: token, modules: r.Modules}
	if info.Kind == forge.Gitea { // inside a cluster, its public address is often out of reach
		h.base = strings.TrimSuffix(strings.TrimRight(r.Account.URL, "/"), "/api/v1")
	}
	if owner, _, _ := strings.Cut(info.Name, "/"); len(h.modules) == 0 {
		h.modules = []string{owner}
	}
	var webs, names []string
	for _, address := range []string{h.base, public} {
		if parsed, err := url.Parse(address); err == nil {
			name := parsed.Hostname()
			h.names, h.spellings = with(h.names, name), with(h.spellings, address+"/", "git@"+name+":", "ssh://git@"+name+"/")
			webs, names = append(webs, regexp.QuoteMeta(address+"/")), append(names, regexp.QuoteMeta(name))
		}
	}
	name := "(?:" + strings.Join(names, "|") + ")"
	spelled := strings.Join(append(webs, `ssh://[\w.-]+@`+name+`(?::\d+)?/`, `[\w.-]+@`+name+`:`), "|")
	shorthand := `"` + name + `/` // OpenTofu adds the scheme to "github.com/OWNER/NAME"
	h.address = regexp.MustCompile(`(?i)(?:(` + spelled + `)|` + shorthand + `)([\w.-]+/[\w.-]+)(?:[^\s"']*[?&]ref=([^\s"'&]+))?`)
	return h
}

// with appends the values that are not empty, and that the list does not hold yet.
func with(list []string, values ...string) []string {
	for _, value := range values {
		if value != "" && !slices.Contains(list, value) {
			list = append(list, value)
		}
	}
	return list
}

func (h host) cloneURL(name string) string { return h.base + "/" + name + ".git" }

func (h host) allows(name string) bool {
	owner, _, _ := strings.Cut(name, "/")
	return slices.ContainsFunc(h.modules, func(module string) bool { return strings.EqualFold(module, name) || strings.EqualFold(module, owner) })
}

// references finds the host's repositories in lines of code. One in a comment is only a link.
func (h host) references(lines []string) []reference {
	var found []reference
	for _, line := range lines {
		if strings.HasPrefix(line, "#") || strings.HasPrefix(line, "//") {
			continue
		}
		for _, match := range h.address.FindAllStringSubmatch(line, -1) {
			if name := strings.TrimSuffix(match[2], ".git"); config.CheckRepositoryName(name) == nil {
				found = append(found, reference{spelling: match[1], name: name, revision: match[3]})
			}
		}
	}
	return found
}

// submodules lists what a clone's submodules may be: anything under modules, and the same as its .gitmodules spells it.
func (h host) submodules(ctx context.Context, clone git.Repository) []reference {
	var found []reference
	for _, module := range h.modules {
		found = append(found, reference{name: module})
	}
	for _, r := range h.references(clone.Grep(ctx, "HEAD", h.names, ".gitmodules")) {
		if !h.allows(r.name) {
			r.name = ""
		}
		found = append(found, r)
	}
	return found
}

// reach returns the environment in which Git gets these owners and repositories from base, with the
// token, however their address is spelled. A reference with no name adds only its spelling.
func (h host) reach(environment []string, references ...reference) []string {
	spellings := slices.Clone(h.spellings)
	var trusted []string
	for _, r := range references {
		spellings = with(spellings, r.spelling)
		if r.name != "" {
			trusted = with(trusted, h.base+"/"+r.name, h.cloneURL(r.name))
		}
	}
	for _, spelling := range spellings {
		environment = git.WithConfig(environment, "url."+h.base+"/.insteadOf", spelling)
	}
	return git.WithToken(environment, h.token, trusted...)
}
