package puppet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"driftbot/internal/scan/puppet/catalog"
	"driftbot/internal/scan/puppet/compile"
	"driftbot/internal/scan/workcopy"
	"driftbot/internal/system/git"
	"driftbot/internal/system/paths"
	"driftbot/internal/system/proc"
)

// gitBaseline compiles the deployed ref.
func (s *scan) gitBaseline(ctx context.Context, nodes inventory) (baseline, error) {
	ref := s.settings.Baseline.Ref
	commit, err := s.resolve(ctx, ref)
	if err != nil {
		return nil, err
	}
	s.fleet.Baseline(commit)
	if s.isCheckedOut(ctx, commit) {
		return func(_ compile.Node, current *compiled) (*catalog.Catalog, error) { return current.parse() }, nil
	}
	old := s.newRevision(ctx, "baseline", func(ctx context.Context) (*workcopy.Copy, error) { return s.layOutCommit(ctx, commit) })
	cache := cache{s, commit}
	for name, facts := range nodes {
		if facts.problem == nil && !cache.has(name) { // it will be needed, so let both Puppets load side by side
			go func() { _, _ = old.compiler() }() // each node gets the same result again
			break
		}
	}
	return func(node compile.Node, current *compiled) (*catalog.Catalog, error) {
		key := cache.key(node, current)
		if cached := cache.load(node.Name, key); cached != nil {
			s.learn(node.Name, cached.Output)
			return cached.parse()
		}
		deployed, err := s.compile(ctx, old, node)
		if err != nil {
			return nil, fmt.Errorf("the baseline %s does not compile: %w", ref, err)
		}
		if !deployed.Queried { // PuppetDB may answer otherwise next time
			cache.store(node.Name, key, deployed)
		}
		return deployed.parse()
	}, nil
}

func (s *scan) repository() git.Repository {
	return git.Repository{Dir: s.target.Root, Env: s.target.Env}
}

// resolve finds the ref as it was written, or as a clone or a fetch leaves it.
func (s *scan) resolve(ctx context.Context, ref string) (string, error) {
	if git.Root(s.target.Root) == "" {
		return "", fmt.Errorf("the baseline is the Git ref %s, but the folder is not in a Git repository; scan a clone, or use `catalogs`", ref)
	}
	for _, name := range []string{ref, "refs/remotes/origin/" + strings.TrimPrefix(ref, "refs/heads/"), "refs/tags/" + ref} {
		if commit, err := s.repository().Run(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", name+"^{commit}"); err == nil {
			return commit, nil
		}
	}
	return "", fmt.Errorf("the baseline %s is not in this clone; fetch it (in CI, check out with every branch and tag), or correct `baseline.ref`", ref)
}

// isCheckedOut reports whether the working copy holds just what the commit does, which makes a second compile needless.
func (s *scan) isCheckedOut(ctx context.Context, commit string) bool {
	trees, err := s.repository().Run(ctx, "rev-parse", "HEAD^{tree}", commit+"^{tree}")
	if head, other, _ := strings.Cut(trees, "\n"); err != nil || head != other {
		return false
	}
	changes, err := s.repository().Run(ctx, "status", "--porcelain", "--untracked-files=normal", "--ignore-submodules=none")
	return err == nil && changes == ""
}

// layOutCommit writes the commit's files, and lends it what Git ignores, such as installed modules and Hiera's keys.
func (s *scan) layOutCommit(ctx context.Context, commit string) (*workcopy.Copy, error) {
	private, err := workcopy.Empty(s.target, codeOnly)
	if err != nil {
		return nil, err
	}
	if err := s.export(ctx, s.repository(), commit, private.Path(s.target.Root)); err != nil {
		return nil, err
	}
	code := private.Path(s.target.Dir())
	if !paths.Exists(code) {
		return nil, fmt.Errorf("it has no folder %s", s.target.Path)
	}
	ignored, err := s.repository().Run(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	for name := range strings.FieldsFuncSeq(ignored, func(r rune) bool { return r == 0 }) {
		path := filepath.Join(s.target.Root, name)
		if err == nil && !paths.Exists(private.Path(path)) {
			err = errors.Join(os.MkdirAll(filepath.Dir(private.Path(path)), 0o700), private.Add(ctx, path))
		}
	}
	return private, cmp.Or(err, s.checkBorrowedModules(code))
}

// export goes through an index of its own. Unlike `git archive`, that keeps
// what export-ignore names; unlike a worktree, it writes nothing to .git.
func (s *scan) export(ctx context.Context, repository git.Repository, commit, root string) error {
	scratch, err := os.MkdirTemp(s.target.TempDir, "index")
	if err != nil {
		return err
	}
	env := append(slices.Clone(s.target.Env), "GIT_INDEX_FILE="+filepath.Join(scratch, "index"), "GIT_DIR="+filepath.Join(repository.Dir, ".git"),
		"GIT_WORK_TREE="+root, "GIT_TERMINAL_PROMPT=0")
	settings := []string{"git", "-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false", "-c", "core.fsmonitor=false", "-c", "core.hooksPath=" + os.DevNull}
	var listed proc.Result
	for _, args := range [][]string{{"read-tree", commit}, {"checkout-index", "--all"}, {"ls-files", "-z", "--stage"}} {
		listed, err = proc.Run(ctx, proc.Command{Args: slices.Concat(settings, args), Dir: root, Env: env})
		if err != nil {
			return err
		}
		if listed.ExitCode != 0 {
			return fmt.Errorf("cannot check out %.12s: %s", commit, strings.TrimSpace(string(listed.Stderr)))
		}
	}
	for entry := range strings.SplitSeq(string(listed.Stdout), "\x00") {
		about, name, _ := strings.Cut(entry, "\t")
		fields := strings.Fields(about)
		inTarget := repository.Dir != s.target.Root || paths.Inside(name, s.target.Path)
		if len(fields) < 2 || fields[0] != "160000" || !inTarget {
			continue
		}
		submodule := git.Repository{Dir: filepath.Join(repository.Dir, name), Env: s.target.Env}
		if now, _ := repository.Run(ctx, "rev-parse", "HEAD:"+name); now == fields[1] && !paths.Exists(filepath.Join(submodule.Dir, ".git")) {
			continue // both revisions lack the same files
		}
		if err := s.export(ctx, submodule, fields[1], filepath.Join(root, name)); err != nil {
			return fmt.Errorf("the submodule %s: %w; run `git submodule update --init --recursive`", name, err)
		}
	}
	return nil
}
