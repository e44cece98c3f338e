package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"

	"driftbot/internal/proc"
	"driftbot/internal/prose"
)

// A Connection says how to reach a cluster. Nothing is guessed: with no file and no host, there is none.
type Connection struct {
	// Files are kubeconfigs, and Context, Cluster and User choose within them.
	Files                  []string
	Context, Cluster, User string
	// Server and Credentials override what the files say.
	Server      api.Cluster
	Credentials api.AuthInfo

	// Dir and Env are for a credential plugin, and NoPlugins forbids running one.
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
	if err := c.runPlugin(ctx, config); err != nil {
		return nil, err
	}
	config.UserAgent = "driftbot"
	config.Timeout = requestTimeout
	transport, err := rest.HTTPClientFor(config)
	if err != nil {
		return nil, fmt.Errorf("cannot use the cluster's certificates: %w", err)
	}
	transport.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse } // the token would go along
	base, _, err := rest.DefaultServerUrlFor(config)
	if err != nil {
		return nil, fmt.Errorf("cannot use the cluster's address: %w", err)
	}
	return &client{http: transport, base: base, served: map[string]map[string]resource{}}, nil
}

// runPlugin gets the credential itself. client-go would run the plugin in driftbot's own environment, where the forge token is.
func (c Connection) runPlugin(ctx context.Context, config *rest.Config) error {
	const mostOutput = 1 << 20
	plugin := config.ExecProvider
	if plugin == nil {
		return nil
	}
	if c.NoPlugins {
		return errors.New("the kubeconfig runs a credential plugin, and this driftbot's operator allows no commands in a repository's file")
	}
	request := fmt.Sprintf(`KUBERNETES_EXEC_INFO={"kind":"ExecCredential","apiVersion":%q,"spec":{"interactive":false}}`, plugin.APIVersion)
	environment := append(slices.Clip(c.Env), request)
	for _, variable := range plugin.Env {
		environment = append(environment, variable.Name+"="+variable.Value)
	}
	ran, err := proc.Run(ctx, proc.Command{Args: append([]string{plugin.Command}, plugin.Args...), Dir: c.Dir, Env: environment, Limit: mostOutput})
	if err != nil {
		return fmt.Errorf("cannot run the cluster's credential plugin: %w", err)
	}
	var answer struct {
		Status struct{ Token, ClientCertificateData, ClientKeyData string }
	}
	if json.Unmarshal(ran.Stdout, &answer) != nil || ran.ExitCode != 0 {
		return fmt.Errorf("the credential plugin %s gave no credential: %s", plugin.Command, prose.OneLine(string(ran.Stderr)))
	}
	config.ExecProvider = nil
	config.BearerToken = answer.Status.Token
	config.CertData = []byte(answer.Status.ClientCertificateData)
	config.KeyData = []byte(answer.Status.ClientKeyData)
	return nil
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
