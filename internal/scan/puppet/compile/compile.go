// Package compile compiles catalogs with the real Puppet and no server.
//
// One Ruby process serves one revision. It loads Puppet once and forks for each
// node before it has seen any, so nodes share the start-up and nothing else.
// Facts and catalogs travel over sockets and never touch the disk. Puppet reads
// none of the machine's own settings, its server is loopback, and Facter's
// cloud facts are blocked. It asks PuppetDB only through its caller, so it
// holds no credential and can store nothing.
package compile

import (
	"bufio"
	"bytes"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"driftbot/internal/drift/redact"
	"driftbot/internal/scan/puppet/rubydata"
	"driftbot/internal/system/proc"
	"driftbot/internal/system/textfile"
)

//go:embed ruby
var driver embed.FS

// Environment is one revision of a control repository.
type Environment struct {
	Name string
	// Code is the folder that holds environment.conf, and State an empty private one. Neither path has a symbolic link in it.
	Code, State string
	// ENC is the absolute path of the external node classifier, if there is one.
	ENC            string
	BaseModulePath []string
	// Env is the whole environment of the Puppet process.
	Env []string
	// Now, if set, is the time that templates see, and Seed starts their random numbers.
	Now  time.Time
	Seed uint64
	// Query, if set, lets the code call puppetdb_query, and export and collect resources.
	Query Query
}

// Node is what a server would know of a node that asks for its catalog.
type Node struct {
	Name        string            `json:"name"`
	Facts       map[string]any    `json:"facts"`
	Extensions  map[string]any    `json:"extensions"`
	External    map[string]any    `json:"external"`
	ServerFacts map[string]string `json:"server_facts"`
}

// Output is a compiled catalog. Paths in it are those of a standard server, so that two revisions' are alike.
type Output struct {
	Catalog []byte `json:"catalog"`
	Version string `json:"version"`
	// Modules maps each module's name to its real folder.
	Modules map[string]string `json:"modules"`
	// Exports means that the code exports or collects resources, and there was no PuppetDB to do that with.
	Exports bool `json:"exports"`
	// Queried means that the catalog depends on PuppetDB's answers.
	Queried bool `json:"queried"`
	// CollectsOwn lists the resources that the node exports and also collects.
	CollectsOwn []string `json:"collects_own"`
	// Secrets is set for a compile that fails, too.
	Secrets Secrets `json:"secrets"`
}

// Secrets is what may be secret among the values that a compile looked up or assigned.
type Secrets struct {
	Named []NamedValue `json:"named"`
	// Marked holds what was Sensitive, or was decrypted.
	Marked []string `json:"marked"`
}

// NamedValue is a text whose keys hint at a secret.
type NamedValue struct {
	Keys  []string `json:"keys"`
	Value string   `json:"value"`
}

// Compiler is a running Puppet. It compiles any number of nodes at once.
type Compiler struct {
	environment Environment
	control     *net.UnixConn
	stop        context.CancelFunc
	ended       chan struct{}
	// failure says why the process ended, once ended is closed.
	failure error
}

// Find returns the path of the puppet program.
func Find(env []string) (string, error) {
	const packaged = "/opt/puppetlabs/puppet/bin/puppet"
	program, err := proc.LookPath("puppet", "", env)
	// The vendor's packages put a wrapper on PATH, which clears the RUBYLIB that the driver is found by.
	if target, _ := filepath.EvalSymlinks(program); err == nil && filepath.Base(target) == "wrapper.sh" {
		return proc.LookPath(filepath.Join(filepath.Dir(target), "puppet"), "", env)
	}
	if _, missing := os.Stat(packaged); err != nil && missing == nil {
		return packaged, nil
	}
	if err != nil {
		return "", fmt.Errorf("%w; install Puppet 7 or later, such as Debian's puppet-agent", err)
	}
	return program, nil
}

// Start starts Puppet, and returns before it has loaded.
func Start(ctx context.Context, e Environment) (*Compiler, error) {
	command, err := e.prepare()
	if err != nil {
		return nil, err
	}
	control, theirs, err := socketPair()
	if err != nil {
		return nil, err
	}
	c := &Compiler{environment: e, control: control, ended: make(chan struct{})}
	ctx, c.stop = context.WithCancel(ctx)
	command.Stdin = theirs
	go func() {
		result, err := proc.Run(ctx, command)
		c.failure = err
		if err == nil {
			c.failure = fmt.Errorf("the puppet program ended with status %d: %s", result.ExitCode, e.explain(string(result.Stderr), ""))
		}
		close(c.ended)
		_ = theirs.Close() // which ends the connections that Puppet never took
	}()
	return c, nil
}

// Close ends Puppet and waits for it.
func (c *Compiler) Close() {
	_ = c.control.Close() // nothing is buffered
	c.stop()
	<-c.ended
}

func (e Environment) link() string { return filepath.Join(e.State, "environments", e.Name) }

func (e Environment) prepare() (proc.Command, error) {
	program, err := Find(e.Env)
	if err != nil {
		return proc.Command{}, err
	}
	in := func(name string) string { return filepath.Join(e.State, name) }
	files, _ := fs.Sub(driver, "ruby") // the name is valid
	if err := errors.Join(os.CopyFS(in("driver"), files), os.MkdirAll(in("var"), 0o700), os.MkdirAll(in("environments"), 0o700), os.Symlink(e.Code, e.link())); err != nil {
		return proc.Command{}, err
	}
	args := []string{
		program, "driftbot", "--color=false", "--server=127.0.0.1", "--certname=driftbot", "--no-manage_internal_file_permissions",
		"--environmentpath=" + in("environments"), "--environment=" + e.Name, "--environment_timeout=unlimited",
		"--basemodulepath=" + strings.Join(e.BaseModulePath, string(os.PathListSeparator)),
	}
	for _, kind := range []string{"conf", "code", "var", "ssl", "log", "run", "public"} {
		args = append(args, "--"+kind+"dir="+in(kind))
	}
	if e.ENC != "" {
		args = append(args, "--node_terminus=exec", "--external_nodes="+e.ENC)
	}
	if e.Query != nil {
		args = append(args, "--storeconfigs")
	}
	libraries := strings.TrimSuffix(in("driver")+string(os.PathListSeparator)+proc.Getenv(e.Env, "RUBYLIB"), string(os.PathListSeparator))
	// Collecting less often takes a fifth off a compile, for some tens of megabytes.
	tuning := []string{"RUBY_GC_HEAP_INIT_SLOTS=1500000", "RUBY_GC_MALLOC_LIMIT=67108864", "RUBY_GC_OLDMALLOC_LIMIT=134217728"}
	own := []string{"RUBYLIB=" + libraries, "LC_ALL=C.UTF-8"}
	if !e.Now.IsZero() {
		own = append(own, fmt.Sprintf("DRIFTBOT_STEADY=%d %d", e.Now.UnixNano(), e.Seed))
	}
	return proc.Command{Args: args, Dir: e.Code, Env: slices.Concat(tuning, e.Env, own)}, nil
}

// socketPair returns two connected sockets, of which no child inherits either by accident.
func socketPair() (ours *net.UnixConn, theirs *os.File, err error) {
	syscall.ForkLock.RLock()
	pair, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err == nil {
		syscall.CloseOnExec(pair[0])
		syscall.CloseOnExec(pair[1])
	}
	syscall.ForkLock.RUnlock()
	if err != nil {
		return nil, nil, fmt.Errorf("cannot make a socket for Puppet: %w", err)
	}
	file, theirs := os.NewFile(uintptr(pair[0]), "puppet"), os.NewFile(uintptr(pair[1]), "puppet")
	defer func() { _ = file.Close() }() // the connection has its own descriptor
	connection, err := net.FileConn(file)
	if err != nil {
		return nil, nil, errors.Join(err, theirs.Close())
	}
	ours, _ = connection.(*net.UnixConn) // it is one
	return ours, theirs, nil
}

// Compile compiles one node. An error does not name the node, so that those that fail alike can be told together.
func (c *Compiler) Compile(ctx context.Context, node Node) (Output, error) {
	queries := &relay{query: c.environment.Query}
	answer, err := c.ask(ctx, node, queries)
	if ctx.Err() != nil {
		return Output{}, context.Cause(ctx)
	}
	var reply struct {
		Output
		Error *string `json:"error"`
		Size  int     `json:"size"`
	}
	header, catalog, _ := bytes.Cut(answer, []byte("\n"))
	if err != nil || json.Unmarshal(header, &reply) != nil || reply.Size != len(catalog) {
		select {
		case <-c.ended:
			return Output{}, c.failure
		default:
			return Output{}, errors.New("the compile ended with no whole catalog; it may have run out of memory, so lower `workers`")
		}
	}
	if queries.failure != nil { // even if the code has rescued it, since its catalog is then not the server's
		return Output{Secrets: reply.Secrets}, queries.failure
	}
	if reply.Error != nil {
		return Output{Secrets: reply.Secrets}, errors.New(c.environment.explain(*reply.Error, node.Name))
	}
	reply.Catalog = c.environment.standardPaths(catalog)
	return reply.Output, nil
}

func (c *Compiler) ask(ctx context.Context, node Node, queries *relay) ([]byte, error) {
	connection, theirs, err := socketPair()
	if err != nil {
		return nil, err
	}
	defer func() { _ = connection.Close() }()
	defer context.AfterFunc(ctx, func() { _ = connection.Close() })()
	_, _, err = c.control.WriteMsgUnix([]byte{0}, syscall.UnixRights(int(theirs.Fd())), nil)
	if err = errors.Join(err, theirs.Close()); err != nil {
		return nil, err
	}
	request := struct {
		Node
		SecretHints string `json:"secret_hints"`
	}{node, redact.NameHints}
	if err := json.NewEncoder(connection).Encode(request); err != nil {
		return nil, err
	}
	replies := bufio.NewReader(io.LimitReader(connection, textfile.MaxOutput))
	err = queries.serve(ctx, replies, connection)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(replies)
}

// standardPaths takes the private folders out of a catalog, where templates that name themselves put them too.
func (e Environment) standardPaths(catalog []byte) []byte {
	const root = "/etc/puppetlabs/code"
	catalog = bytes.ReplaceAll(catalog, []byte(e.Code), []byte(root+"/environments/"+e.Name))
	return bytes.ReplaceAll(catalog, []byte(e.State), []byte(root))
}

// explain makes one of Puppet's errors fit to be shown, with paths relative to the control repository.
func (e Environment) explain(message, node string) string {
	return rubydata.Explain(strings.NewReplacer(e.link()+"/", "", e.Code+"/", "", e.State+"/", "").Replace(message), node)
}
