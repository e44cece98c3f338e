package relay

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"driftbot/internal/system/paths"
)

// This file runs a real provider, and speaks gRPC to it without decoding a message.

// startTimeout is how long the tools themselves wait for a provider.
const startTimeout = time.Minute

// handshakeSettings are what a provider expects of its host. Its logs would go unread.
var handshakeSettings = []string{
	"TF_PLUGIN_MAGIC_COOKIE=d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2", "PLUGIN_PROTOCOL_VERSIONS=5,6",
	"TF_LOG_SDK=off", "TF_LOG_SDK_PROTO=off",
}

type process struct {
	// ready waits for the line in which it says where it listens.
	ready     func() (handshake, error)
	transport *http.Transport
	// calls counts those under way.
	calls int

	// priming runs before its first call.
	priming    sync.Once
	primingErr error
}

type handshake struct {
	protocol int
	socket   string
}

// start does not wait. The process and its children end with the context.
func start(ctx context.Context, pkg Package, caller Caller, sockets string, running *sync.WaitGroup) (*process, error) {
	if identify(pkg.Executable) != pkg.Identity {
		return nil, errors.New("its package has changed since it was verified")
	}
	cmd := exec.Command(pkg.Executable)
	cmd.Dir = caller.Dir
	cmd.Env = slices.DeleteFunc(slices.Clone(caller.Env), func(entry string) bool { return strings.HasPrefix(entry, Variable+"=") })
	cmd.Env = slices.Concat(cmd.Env, handshakeSettings, []string{"PLUGIN_UNIX_SOCKET_DIR=" + sockets})
	if pkg.ListensInTemp {
		cmd.Env = append(cmd.Env, "TMPDIR="+temporary(sockets))
	}
	cmd.SysProcAttr = ownGroup()
	stdout, err := cmd.StdoutPipe()
	if err = errors.Join(err, cmd.Start()); err != nil {
		return nil, err
	}
	first := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(stdout).ReadString('\n')
		first <- line
		_, _ = io.Copy(io.Discard, stdout)
	}()
	p := &process{transport: &http.Transport{Protocols: plainHTTP2()}}
	running.Go(func() {
		<-ctx.Done()
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		_ = cmd.Wait()
		p.transport.CloseIdleConnections()
	})
	p.ready = sync.OnceValues(func() (handshake, error) {
		select {
		case line := <-first:
			go p.drain(ctx)
			return readHandshake(line, sockets)
		case <-time.After(startTimeout):
			return handshake{}, errors.New("it did not start in time")
		}
	})
	p.transport.DialContext = func(ctx context.Context, _, _ string) (net.Conn, error) {
		h, err := p.ready()
		if err != nil {
			return nil, err
		}
		return new(net.Dialer).DialContext(ctx, "unix", h.socket)
	}
	return p, nil
}

func readHandshake(line, sockets string) (handshake, error) {
	parts := append(strings.Split(strings.TrimSpace(line), "|"), "", "", "", "")
	protocol, _ := strconv.Atoi(parts[1])
	if parts[0] != "1" || protocol != 5 && protocol != 6 || parts[2] != "unix" || parts[4] != "grpc" || !paths.Inside(parts[3], sockets) {
		return handshake{}, errors.New("it did not offer protocol 5 or 6 on a private socket")
	}
	return handshake{protocol, parts[3]}, nil
}

// drain reads what the provider prints, which would otherwise block it.
func (p *process) drain(ctx context.Context) {
	if response, err := p.send(ctx, "/plugin.GRPCStdio/StreamStdio", strings.NewReader(emptyMessage)); err == nil {
		_, _ = io.Copy(io.Discard, response.Body)
		_ = response.Body.Close()
	}
}

// These are gRPC's codes.
const (
	ok            = "0"
	unimplemented = "12"
	unavailable   = "14"
)

// emptyMessage is the header that gRPC puts before each message, with a length of zero.
const emptyMessage = "\x00\x00\x00\x00\x00"

type reply struct {
	Status, Message string
	Body            []byte
}

// message is the body without its header.
func (r reply) message() []byte { return r.Body[min(len(emptyMessage), len(r.Body)):] }

func (p *process) send(ctx context.Context, path string, body io.Reader) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://provider"+path, body)
	if err != nil {
		return nil, err
	}
	request.Header = http.Header{"Content-Type": {"application/grpc"}, "Te": {"trailers"}}
	return p.transport.RoundTrip(request)
}

func (p *process) call(ctx context.Context, path string, body io.Reader) (reply, error) {
	response, err := p.send(ctx, path, body)
	if err != nil {
		return reply{}, err
	}
	defer func() { _ = response.Body.Close() }()
	message, err := io.ReadAll(response.Body)
	if err != nil {
		return reply{}, err
	}
	for _, header := range []http.Header{response.Trailer, response.Header} { // a reply with no message has no trailer
		if status := header.Get("Grpc-Status"); status != "" {
			return reply{Status: status, Message: header.Get("Grpc-Message"), Body: message}, nil
		}
	}
	return reply{}, fmt.Errorf("it answered %s with no gRPC status", response.Status)
}

func (r reply) write(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "application/grpc")
	w.Header().Set("Trailer", "Grpc-Status, Grpc-Message")
	w.WriteHeader(http.StatusOK)
	_, _ = w.Write(r.Body) // the tool has gone
	w.Header().Set("Grpc-Status", r.Status)
	w.Header().Set("Grpc-Message", r.Message)
}
