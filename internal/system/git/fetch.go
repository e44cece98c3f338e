package git

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"driftbot/internal/system/proc"
)

// WithConfig returns the environment with more Git settings, given as keys and values, after any that it has.
func WithConfig(environment []string, pairs ...string) []string {
	count, _ := strconv.Atoi(proc.Getenv(environment, "GIT_CONFIG_COUNT"))
	environment = slices.DeleteFunc(slices.Clone(environment), func(entry string) bool { return strings.HasPrefix(entry, "GIT_CONFIG_COUNT=") })
	for pair := range slices.Chunk(pairs, 2) {
		environment = append(environment, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", count, pair[0]), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", count, pair[1]))
		count++
	}
	return append(environment, fmt.Sprint("GIT_CONFIG_COUNT=", count))
}

// WithToken returns the environment with a token that Git sends to addresses under the prefixes, and nowhere else.
func WithToken(environment []string, token string, prefixes ...string) []string {
	header := "Authorization: Basic " + base64.StdEncoding.EncodeToString([]byte("x-access-token:"+token))
	pairs := []string{
		"credential.helper", "", "http.followRedirects", "false",
		"http.lowSpeedLimit", "1", "http.lowSpeedTime", "300", // Git would wait for ever on a stalled server
	}
	for _, prefix := range prefixes {
		// The empty value drops the header of a wider prefix, so that it is not sent twice.
		pairs = append(pairs, "http."+prefix+".extraHeader", "", "http."+prefix+".extraHeader", header)
	}
	return WithConfig(environment, pairs...)
}

// historyDepth is enough to name the commits that touched a target lately.
const historyDepth = 50

// ErrNoBranch means that the remote answered, and has nothing to clone.
var ErrNoBranch = errors.New("the repository is empty or has no such branch")

// Clone makes Dir a new shallow clone of one branch. It never reuses an old one,
// whose .git the scanned code could have changed to catch the token.
func (r Repository) Clone(ctx context.Context, url, branch string) error {
	err := r.cloneWith(ctx, url, fmt.Sprint("--depth=", historyDepth), "--no-tags", "--branch="+branch)
	if err != nil && strings.Contains(err.Error(), "not found in upstream") {
		return ErrNoBranch
	}
	return err
}

// Mirror makes Dir a new bare clone with every branch and tag, since a module can be pinned to any commit.
func (r Repository) Mirror(ctx context.Context, url string) error {
	return r.cloneWith(ctx, url, "--bare")
}

func (r Repository) cloneWith(ctx context.Context, url string, options ...string) error {
	if err := os.RemoveAll(r.Dir); err != nil {
		return err
	}
	if err := os.MkdirAll(r.Dir, 0o750); err != nil {
		return err
	}
	_, err := r.Run(ctx, slices.Concat([]string{"clone", "--quiet"}, options, []string{"--", url, "."})...)
	return err
}

// Submodules checks out the submodules, shallow if their servers allow it.
func (r Repository) Submodules(ctx context.Context) error {
	if _, err := os.Stat(r.Dir + "/.gitmodules"); err != nil {
		return nil //nolint:nilerr // there are none
	}
	update := []string{"submodule", "update", "--quiet", "--init", "--recursive"}
	if _, err := r.Run(ctx, append(update, "--depth=1")...); err == nil {
		return nil
	}
	_, err := r.Run(ctx, update...)
	return err
}

// FetchRef fetches one branch, tag or commit that the clone left out.
func (r Repository) FetchRef(ctx context.Context, ref string) (err error) {
	name := ref
	for _, prefix := range []string{"refs/", "remotes/", "heads/", "tags/", "origin/"} {
		name = strings.TrimPrefix(name, prefix)
	}
	if r.Resolve(ctx, ref) != "" {
		return nil
	}
	if _, err := r.Run(ctx, "check-ref-format", "refs/heads/"+name); err != nil || strings.HasPrefix(name, "+") {
		return fmt.Errorf("%q is not the name of a branch, tag or commit", ref)
	}
	fetch := []string{"fetch", "--quiet", "--no-tags", "--no-recurse-submodules", fmt.Sprint("--depth=", historyDepth), "--", "origin"}
	branch, tag := "refs/heads/"+name, "refs/tags/"+name
	// A branch gets both its names, so that NAME and origin/NAME work as in a person's clone.
	for _, refspecs := range [][]string{{branch + ":" + branch, branch + ":refs/remotes/origin/" + name}, {tag + ":" + tag}, {name}} {
		if _, err = r.Run(ctx, slices.Concat(fetch, refspecs)...); err == nil {
			return nil
		}
	}
	return err
}

// ShareWith makes a repository at dir with this one's commit, index and origin, and no files. It borrows the objects, and changes nothing here.
func (r Repository) ShareWith(ctx context.Context, dir string) error {
	if _, err := r.Run(ctx, "clone", "--quiet", "--shared", "--no-checkout", "--", r.Dir, dir); err != nil {
		return err
	}
	other := Repository{Dir: dir, Env: r.Env}
	if origin, err := r.Run(ctx, "config", "remote.origin.url"); err == nil {
		if _, err := other.Run(ctx, "remote", "set-url", "origin", "--", origin); err != nil {
			return err
		}
	}
	_, err := other.Run(ctx, "reset", "--quiet")
	return err
}
