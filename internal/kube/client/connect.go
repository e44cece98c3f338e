package client

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/http/httpproxy"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"

	"driftbot/internal/system/proc"
)

// A Connection says how to reach a cluster. Nothing is guessed: with no file and no host, there is none.
type Connection struct {
	// Files are kubeconfigs, and Context, Cluster and User choose within them.
	Files                  []string
	Context, Cluster, User string
	// Server and Credentials override what the files say.
	Server      api.Cluster
	Credentials api.AuthInfo

	// Dir and Env are the tool's, for a credential plugin and a proxy, and NoPlugins forbids running one.
	Dir       string
	Env       []string
	NoPlugins bool
}

// Exists reports whether it names a cluster.
func (c Connection) Exists() bool { return len(c.Files) > 0 || c.Server.Server != "" }

const requestTimeout = 30 * time.Second

func (c Connection) open(ctx context.Context) (*client, error) {
	loaded, err := (&clientcmd.ClientConfigLoadingRules{Precedence: c.Files}).Load()
	if err != nil {
		return nil, fmt.Errorf("cannot read the kubeconfig: %w", err)
	}
	if c.Credentials.Exec != nil {
		c.Credentials.Exec.InteractiveMode = api.NeverExecInteractiveMode
	}
	overrides := &clientcmd.ConfigOverrides{
		CurrentContext: c.Context, Context: api.Context{Cluster: c.Cluster, AuthInfo: c.User}, ClusterInfo: c.Server, AuthInfo: c.Credentials,
	}
	config, err := clientcmd.NewNonInteractiveClientConfig(*loaded, c.Context, overrides, nil).ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, fmt.Errorf("the kubeconfig %s is missing or chooses no context; correct the target's `kubernetes` settings", strings.Join(c.Files, ", "))
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use the kubeconfig: %w", err)
	}
	config.UserAgent = "driftbot"
	config.Timeout = requestTimeout
	config.QPS = -1 // requests go one at a time
	config.WarningHandler = rest.NoWarnings{}
	config.NegotiatedSerializer = serializer.NewCodecFactory(runtime.NewScheme()).WithoutConversion()
	if config.Proxy == nil {
		config.Proxy = c.proxy()
	}
	opened := &client{served: map[string]map[string]resource{}}
	if needsPlugin(config) {
		opened.renew = func(ctx context.Context) (*rest.RESTClient, error) { return c.signIn(ctx, *config) }
	}
	opened.rest, err = c.signIn(ctx, *config)
	return opened, err
}

func (c Connection) signIn(ctx context.Context, config rest.Config) (*rest.RESTClient, error) {
	if needsPlugin(&config) {
		if err := c.runPlugin(ctx, &config); err != nil {
			return nil, err
		}
	}
	config.ExecProvider = nil
	transport, err := rest.HTTPClientFor(&config)
	if err != nil {
		return nil, fmt.Errorf("cannot use the cluster's certificates: %w", err)
	}
	transport.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse } // the token would go along
	return rest.UnversionedRESTClientForConfigAndClient(&config, transport)
}

// proxy is the one that the tool's environment names, which need not be driftbot's own.
func (c Connection) proxy() func(*http.Request) (*url.URL, error) {
	get := func(name string) string {
		return cmp.Or(proc.Getenv(c.Env, name), proc.Getenv(c.Env, strings.ToLower(name)))
	}
	choose := (&httpproxy.Config{HTTPProxy: get("HTTP_PROXY"), HTTPSProxy: get("HTTPS_PROXY"), NoProxy: get("NO_PROXY")}).ProxyFunc()
	return func(request *http.Request) (*url.URL, error) { return choose(request.URL) }
}

// LeadsTo reports whether both name the same cluster in the same way.
func (c Connection) LeadsTo(other Connection) bool {
	return slices.Equal(c.Files, other.Files) && c.context() == other.context() && c.Cluster == other.Cluster && c.Server.Server == other.Server.Server
}

func (c Connection) context() string {
	loaded, err := (&clientcmd.ClientConfigLoadingRules{Precedence: c.Files}).Load()
	if c.Context != "" || err != nil {
		return c.Context
	}
	return loaded.CurrentContext
}

// HasSecret reports whether the Secret exists.
func (c Connection) HasSecret(ctx context.Context, namespace, name string) (bool, error) {
	client, err := c.open(ctx)
	if err != nil {
		return false, err
	}
	secret, err := client.object(ctx, collection{secrets, namespace}, name)
	return secret != nil, err
}
