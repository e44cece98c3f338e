package run

import (
	"cmp"
	"encoding/json"
	"net"
	"path/filepath"
	"slices"
	"strings"

	"k8s.io/client-go/tools/clientcmd/api"

	"driftbot/internal/kube/client"
	"driftbot/internal/scan/terraform/code"
	"driftbot/internal/scan/terraform/plan"
	"driftbot/internal/scan/terraform/program"
	"driftbot/internal/system/paths"
	"driftbot/internal/system/proc"
)

// This file works out how a stack's kubernetes or helm provider reaches its cluster.

// providerSettings are those of the kubernetes provider, which the helm provider has under `kubernetes`.
type providerSettings struct {
	ConfigPath  string   `json:"config_path"`
	ConfigPaths []string `json:"config_paths"`
	Context     string   `json:"config_context"`
	User        string   `json:"config_context_auth_info"`
	Cluster     string   `json:"config_context_cluster"`
	Host        string   `json:"host"`
	Insecure    bool     `json:"insecure"`
	ServerName  string   `json:"tls_server_name"`
	Proxy       string   `json:"proxy_url"`
	Authority   string   `json:"cluster_ca_certificate"`
	Certificate string   `json:"client_certificate"`
	Key         string   `json:"client_key"`
	Token       string   `json:"token"`
	Username    string   `json:"username"`
	Password    string   `json:"password"`
	Exec        *struct {
		APIVersion string            `json:"api_version"`
		Command    string            `json:"command"`
		Args       []string          `json:"args"`
		Env        map[string]string `json:"env"`
	} `json:"exec"`

	Kubernetes *providerSettings `json:"kubernetes"`
	Driver     string            `json:"helm_driver"`
}

// connectionOf returns a connection that does not exist when the provider's cannot be told.
func (p inspection) connectionOf(evaluation *code.Evaluation, provider plan.Provider) client.Connection {
	matters := func(setting string) bool {
		if provider.Name == "helm" {
			return setting == "kubernetes" || setting == "helm_driver"
		}
		return !slices.Contains([]string{"ignore_annotations", "ignore_labels", "experiments", "alias", "version"}, setting)
	}
	text, isKnown := evaluation.Provider(provider.Module, provider.Name, provider.Alias, matters)
	var settings providerSettings
	isKnown = isKnown && json.Unmarshal(text, &settings) == nil
	driver := cmp.Or(settings.Driver, p.getenv("HELM_DRIVER"), "secret")
	if provider.Name == "helm" && !strings.HasPrefix(strings.ToLower(driver), "secret") { // its releases are stored elsewhere
		return client.Connection{}
	}
	var connection client.Connection
	if isKnown {
		connection = p.connect(*cmp.Or(settings.Kubernetes, &settings))
	}
	return p.withOwnSettings(connection)
}

func (p inspection) getenv(name string) string { return proc.Getenv(p.env, name) }

// connect fills in what the providers read from the environment. They do not read KUBECONFIG, or ~/.kube/config.
func (p inspection) connect(s providerSettings) client.Connection {
	or := func(value, variable string) string { return cmp.Or(value, p.getenv(variable)) }
	c := client.Connection{
		Context: or(s.Context, "KUBE_CTX"), Cluster: or(s.Cluster, "KUBE_CTX_CLUSTER"), User: or(s.User, "KUBE_CTX_AUTH_INFO"),
		Server: api.Cluster{
			Server: or(s.Host, "KUBE_HOST"), TLSServerName: or(s.ServerName, "KUBE_TLS_SERVER_NAME"), ProxyURL: or(s.Proxy, "KUBE_PROXY_URL"),
			InsecureSkipTLSVerify: s.Insecure || p.getenv("KUBE_INSECURE") == "true", CertificateAuthorityData: []byte(or(s.Authority, "KUBE_CLUSTER_CA_CERT_DATA")),
		},
		Credentials: api.AuthInfo{
			Token: or(s.Token, "KUBE_TOKEN"), Username: or(s.Username, "KUBE_USER"), Password: or(s.Password, "KUBE_PASSWORD"),
			ClientCertificateData: []byte(or(s.Certificate, "KUBE_CLIENT_CERT_DATA")), ClientKeyData: []byte(or(s.Key, "KUBE_CLIENT_KEY_DATA")),
		},
		Dir: p.toolDir(), Env: p.env,
	}
	if host := c.Server.Server; host != "" && !strings.Contains(host, "://") {
		c.Server.Server = "https://" + host
	}
	if s.Exec != nil {
		c.Credentials.Exec = &api.ExecConfig{APIVersion: s.Exec.APIVersion, Command: s.Exec.Command, Args: s.Exec.Args}
		for name, value := range s.Exec.Env {
			c.Credentials.Exec.Env = append(c.Credentials.Exec.Env, api.ExecEnvVar{Name: name, Value: value})
		}
	}
	files := s.ConfigPaths
	if path := or(s.ConfigPath, "KUBE_CONFIG_PATH"); path != "" && (s.ConfigPath != "" || len(files) == 0) {
		files = []string{path}
	} else if len(files) == 0 {
		files = filepath.SplitList(p.getenv("KUBE_CONFIG_PATHS"))
	}
	for _, file := range files {
		c.Files = append(c.Files, p.located(file, c.Dir))
	}
	if host := p.getenv("KUBERNETES_SERVICE_HOST"); !c.Exists() && host != "" && paths.Exists(serviceAccount+"token") {
		c.Server = api.Cluster{Server: "https://" + net.JoinHostPort(host, p.getenv("KUBERNETES_SERVICE_PORT")), CertificateAuthority: serviceAccount + "ca.crt"}
		c.Credentials = api.AuthInfo{TokenFile: serviceAccount + "token"}
	}
	return c
}

// serviceAccount is where a pod has its credentials, which the providers fall back on.
const serviceAccount = "/var/run/secrets/kubernetes.io/serviceaccount/"

// withOwnSettings lets the target's `kubernetes` settings choose. A context alone is one of the provider's kubeconfig, or of KUBECONFIG.
func (p inspection) withOwnSettings(providers client.Connection) client.Connection {
	own := p.Target.Config.Kubernetes
	if !own.NamesCluster() {
		return providers
	}
	c := client.Connection{Files: providers.Files, Context: p.Target.Fill(own.Context), Dir: p.Target.Dir(), Env: p.env}
	switch {
	case own.Kubeconfig != "":
		c.Files = []string{p.located(p.Target.Fill(own.Kubeconfig), c.Dir)}
		c.NoPlugins = p.Target.NoCommands
	case len(c.Files) == 0:
		c.Files = filepath.SplitList(cmp.Or(p.getenv("KUBECONFIG"), p.located("~/.kube/config", c.Dir)))
	}
	return c
}

// toolDir is the folder that the tool ran in.
func (p *Planning) toolDir() string {
	if p.Target.Engine == program.Terragrunt {
		return p.Whole.Root().Dir
	}
	return p.workdir.dir
}

func (p inspection) located(path, dir string) string {
	if rest, isAtHome := strings.CutPrefix(path, "~/"); isAtHome {
		return filepath.Join(p.getenv("HOME"), rest)
	}
	return paths.From(dir, path)
}
