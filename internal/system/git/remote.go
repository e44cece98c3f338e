package git

import (
	"context"
	"errors"
	"net/url"
	"regexp"
	"strings"
)

// Remote is where a working copy came from.
type Remote struct {
	// URL is the forge's web address, with no credential in it.
	URL string
	// Name is OWNER/NAME.
	Name string
}

// Remote reads the remote called origin, or the only one.
func (r Repository) Remote(ctx context.Context) (Remote, error) {
	address, err := r.Run(ctx, "remote", "get-url", "--", "origin")
	if err != nil {
		names, _ := r.Run(ctx, "remote") // the first error says as much
		if all := strings.Fields(names); len(all) == 1 {
			address, err = r.Run(ctx, "remote", "get-url", "--", all[0])
		}
	}
	if err != nil {
		return Remote{}, err
	}
	return ParseRemote(address)
}

// Upstream returns the remote's name for the branch that is checked out, or "" when it follows none.
func (r Repository) Upstream(ctx context.Context) string {
	remote, _ := r.Run(ctx, "config", "--get", "branch."+r.Branch(ctx)+".merge")
	return strings.TrimPrefix(remote, "refs/heads/")
}

var scpLike = regexp.MustCompile(`^(?:[^@/]+@)?([^:/]+):([^/].*)$`)

// ParseRemote reads an HTTP, SSH or scp-like Git address. Its error never repeats the address, which may hold a token.
func ParseRemote(address string) (Remote, error) {
	if match := scpLike.FindStringSubmatch(address); match != nil {
		address = "ssh://" + match[1] + "/" + match[2]
	}
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" {
		return Remote{}, errors.New("the Git remote is not on a forge")
	}
	parts := strings.Split(strings.TrimSuffix(strings.Trim(parsed.Path, "/"), ".git"), "/")
	if len(parts) < 2 {
		return Remote{}, errors.New("the Git remote names no owner and repository")
	}
	web := url.URL{Scheme: parsed.Scheme, Host: parsed.Host, Path: strings.Join(parts[:len(parts)-2], "/")}
	if web.Scheme != "http" && web.Scheme != "https" {
		web.Scheme, web.Host = "https", strings.Replace(parsed.Hostname(), "ssh.github.com", "github.com", 1)
	}
	return Remote{URL: web.String(), Name: strings.Join(parts[len(parts)-2:], "/")}, nil
}
