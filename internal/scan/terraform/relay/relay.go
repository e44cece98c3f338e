// Package relay answers a tool's calls to its providers, so that it need not hash them, start them and decode their schemas at every step.
//
// Schemas come from a cache, cut down to the types in use. Every other call goes to a real provider,
// which runs with the calling tool's environment and folder, and serves one configuration. No provider
// outlives its relay, and none is asked to apply. Close tells whether it may have changed the outcome.
package relay

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// Variable tells a tool where its providers are.
const Variable = "TF_REATTACH_PROVIDERS"

// LongestFolder leaves room for a provider's socket in the 107 bytes that its path may have.
const LongestFolder = 88

// Options say what to answer for.
type Options struct {
	// Packages are by the provider's address.
	Packages map[string]Package
	Store    Store
	// Sockets is a private folder, and Dir the one whose lock file the packages are for.
	Sockets, Dir string
	// Types returns the names that the stack in the caller's folder may use.
	Types func(Caller) map[string]bool
}

// A Caller is the tool at the other end. Terragrunt or a wrapper may have given it credentials that driftbot does not have.
type Caller struct {
	Dir string
	Env []string
}

// A Relay serves one step of one target.
type Relay struct {
	Options
	// Setting is the value for Variable.
	Setting string

	ctx     context.Context
	cancel  context.CancelFunc
	servers []*http.Server
	// running counts the processes that have yet to end.
	running sync.WaitGroup

	mutex  sync.Mutex
	record Record
	caller *Caller
	types  map[string]bool
	// unconfigured has, by package, the process that all instances share until they are configured.
	unconfigured map[string]*process
	clients      []*Client
}

// Start listens on a socket for each package.
func Start(ctx context.Context, options Options) (*Relay, error) {
	r := &Relay{Options: options, unconfigured: map[string]*process{}}
	r.ctx, r.cancel = context.WithCancel(ctx)
	if err := r.listen(); err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

type reattachment struct {
	Protocol             string
	ProtocolVersion, Pid int
	Test                 bool
	Addr                 socketAddress
}

type socketAddress struct{ Network, String string }

func (r *Relay) listen() error {
	// The tool wants a living process to watch, and an old one kills that when it cannot connect.
	standIn := exec.CommandContext(r.ctx, "/bin/sh", "-c", "read -r line")
	_, err := standIn.StdinPipe()
	if err = errors.Join(err, standIn.Start()); err != nil {
		return err
	}
	r.running.Go(func() { _ = standIn.Wait() })

	settings := map[string]reattachment{}
	for address, p := range r.Packages {
		socket := filepath.Join(r.Sockets, fmt.Sprint("relay", len(settings)))
		listener, err := new(net.ListenConfig).Listen(r.ctx, "unix", socket)
		if err != nil {
			return err
		}
		server := &http.Server{Protocols: plainHTTP2(), Handler: http.HandlerFunc(r.serve), ReadHeaderTimeout: startTimeout}
		server.ConnContext = func(ctx context.Context, conn net.Conn) context.Context {
			return context.WithValue(ctx, instanceKey{}, &instance{relay: r, address: address, pkg: p, conn: conn})
		}
		r.servers = append(r.servers, server)
		r.running.Go(func() { _ = server.Serve(listener) })
		settings[address] = reattachment{
			Protocol: "grpc", ProtocolVersion: p.Protocol, Pid: standIn.Process.Pid, Test: true, Addr: socketAddress{"unix", socket},
		}
	}
	text, err := json.Marshal(settings)
	r.Setting = string(text)
	return err
}

// Close ends every provider, and returns the record of the step.
func (r *Relay) Close() Record {
	r.mutex.Lock() // no process starts after this
	record := r.record
	r.cancel()
	r.mutex.Unlock()
	for _, server := range r.servers {
		_ = server.Close()
	}
	r.running.Wait()
	return record
}

func plainHTTP2() *http.Protocols {
	var protocols http.Protocols
	protocols.SetUnencryptedHTTP2(true)
	return &protocols
}

// An instance is one connection, which is one instance of a provider to the tool.
type instance struct {
	relay   *Relay
	address string
	pkg     Package
	conn    net.Conn
	// own is its process, from when it is configured. The relay's mutex guards both.
	own     *process
	isKnown bool
}

type instanceKey struct{}

// readingCalls are all that a plan asks of a provider besides its schemas, in protocols 5 and 6.
var readingCalls = strings.Fields(`Configure ConfigureProvider GetMetadata GetFunctions CallFunction Stop StopProvider
	PrepareProviderConfig ValidateProviderConfig ValidateResourceTypeConfig ValidateResourceConfig ValidateDataSourceConfig
	ValidateDataResourceConfig ValidateEphemeralResourceConfig ValidateListResourceConfig ValidateActionConfig
	UpgradeResourceState UpgradeResourceIdentity MoveResourceState ReadResource ReadDataSource ImportResourceState
	GenerateResourceConfig PlanResourceChange PlanAction OpenEphemeralResource RenewEphemeralResource CloseEphemeralResource`)

func (r *Relay) serve(w http.ResponseWriter, request *http.Request) {
	if strings.HasPrefix(request.URL.Path, "/plugin.") { // go-plugin's own services, which the tool does without
		reply{Status: unimplemented}.write(w)
		return
	}
	i, _ := request.Context().Value(instanceKey{}).(*instance)
	answer, err := i.answer(request)
	if err != nil {
		answer = reply{Status: unavailable}
	}
	method := path.Base(request.URL.Path)
	r.mutex.Lock()
	r.record.noteDiagnostics(method, answer)
	if err != nil && request.Context().Err() == nil { // a call that the tool gave up is no fault
		r.record.Add(Record{Fault: fmt.Errorf("%s of %s: %w", method, filepath.Base(i.pkg.Executable), err)})
	}
	r.mutex.Unlock()
	answer.write(w)
}

var errUnknownCall = errors.New("the call is not a known one")

func (i *instance) answer(request *http.Request) (reply, error) {
	method := path.Base(request.URL.Path)
	if schemaCalls[method] == nil && !slices.Contains(readingCalls, method) {
		return reply{}, errUnknownCall
	}
	body, err := io.ReadAll(request.Body)
	if err != nil {
		return reply{}, err
	}
	if err := i.identify(); err != nil {
		return reply{}, err
	}
	if schemaCalls[method] != nil {
		whole, err := i.schema(request.Context(), method)
		if err != nil || whole.Status != ok {
			return whole, err
		}
		return cutDown(whole, schemaCalls[method], i.relay.types)
	}
	answer, err := i.pass(request.Context(), method, body)
	if err == nil && configures(method) {
		i.noteSetup(method, body, answer)
	}
	return answer, err
}

func configures(method string) bool { return strings.HasPrefix(method, "Configure") }

// pass gives a call to the real provider.
func (i *instance) pass(ctx context.Context, method string, body []byte) (reply, error) {
	p, release, err := i.process(configures(method))
	if err != nil {
		return reply{}, err
	}
	defer release()
	p.priming.Do(func() { p.primingErr = i.prime(ctx, p) })
	if p.primingErr != nil {
		return reply{}, p.primingErr
	}
	return p.call(ctx, i.path(method), bytes.NewReader(body))
}

// identify refuses a second tool, such as one that a hook runs in another stack.
func (i *instance) identify() error {
	r := i.relay
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if i.isKnown {
		return nil
	}
	caller, err := callerOf(i.conn)
	if err != nil {
		return fmt.Errorf("cannot tell the tool's environment: %w", err)
	}
	if r.caller == nil {
		r.caller = &caller
		r.types = r.Types(caller)
	}
	if caller.Dir != r.Dir || !slices.Equal(caller.Env, r.caller.Env) {
		return errors.New("a second program called, or the tool runs in another folder")
	}
	i.isKnown = true
	return nil
}

// process returns the instance's own, or the one that all share until one of them configures it.
func (i *instance) process(configures bool) (p *process, release func(), err error) {
	r := i.relay
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.ctx.Err() != nil {
		return nil, nil, r.ctx.Err()
	}
	shared := r.unconfigured[i.pkg.ID]
	switch {
	case i.own != nil:
		p = i.own
	case shared != nil && (!configures || shared.calls == 0):
		p = shared
	default:
		if p, err = start(r.ctx, i.pkg, *r.caller, r.Sockets, &r.running); err != nil {
			return nil, nil, err
		}
	}
	switch {
	case configures && p == shared:
		delete(r.unconfigured, i.pkg.ID)
		i.own = p
	case configures:
		i.own = p
	case i.own == nil:
		r.unconfigured[i.pkg.ID] = p
	}
	p.calls++
	return p, func() {
		r.mutex.Lock()
		defer r.mutex.Unlock()
		p.calls--
	}, nil
}
