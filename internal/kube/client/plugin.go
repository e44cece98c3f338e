package client

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/client-go/pkg/apis/clientauthentication"
	credentials "k8s.io/client-go/pkg/apis/clientauthentication/v1"
	"k8s.io/client-go/rest"

	"driftbot/internal/system/proc"
	"driftbot/internal/text/prose"
)

// This file runs a credential plugin. client-go would run it in driftbot's own environment, where the forge token is.

// needsPlugin follows client-go, for which any other credential comes first.
func needsPlugin(config *rest.Config) bool {
	hasCertificate := (len(config.CertData) > 0 || config.CertFile != "") && (len(config.KeyData) > 0 || config.KeyFile != "")
	return config.ExecProvider != nil && config.BearerToken == "" && config.BearerTokenFile == "" && config.Username == "" && !hasCertificate
}

// runPlugin puts the plugin's credential into the config.
func (c Connection) runPlugin(ctx context.Context, config *rest.Config) error {
	const mostOutput = 1 << 20
	plugin := config.ExecProvider
	if c.NoPlugins {
		return errors.New("the kubeconfig runs a credential plugin, and this driftbot's operator allows no commands in a repository's file")
	}
	request, err := pluginRequest(config)
	if err != nil {
		return fmt.Errorf("cannot describe the cluster to its credential plugin: %w", err)
	}
	environment := slices.Clone(c.Env)
	for _, variable := range plugin.Env {
		environment = append(environment, variable.Name+"="+variable.Value)
	}
	environment = append(environment, "KUBERNETES_EXEC_INFO="+string(request))
	ran, err := proc.Run(ctx, proc.Command{Args: append([]string{plugin.Command}, plugin.Args...), Dir: c.Dir, Env: environment, Limit: mostOutput})
	if err != nil {
		return errors.New(strings.TrimSpace(fmt.Sprintf("cannot run the cluster's credential plugin: %v\n%s", err, plugin.InstallHint)))
	}
	var answer struct {
		Status struct{ Token, ClientCertificateData, ClientKeyData string }
	}
	if json.Unmarshal(ran.Stdout, &answer) != nil || ran.ExitCode != 0 || answer.Status.Token+answer.Status.ClientKeyData == "" {
		return fmt.Errorf("the credential plugin %s gave no credential: %s", plugin.Command, prose.OneLine(string(ran.Stderr)))
	}
	config.BearerToken = answer.Status.Token
	config.CertData = []byte(answer.Status.ClientCertificateData)
	config.KeyData = []byte(answer.Status.ClientKeyData)
	return nil
}

// pluginRequest has the same fields in every version of the plugins' API.
func pluginRequest(config *rest.Config) ([]byte, error) {
	var asked clientauthentication.ExecCredential
	var err error
	if config.ExecProvider.ProvideClusterInfo {
		if asked.Spec.Cluster, err = rest.ConfigToExecCluster(config); err != nil {
			return nil, err
		}
	}
	var request credentials.ExecCredential
	if err := credentials.Convert_clientauthentication_ExecCredential_To_v1_ExecCredential(&asked, &request, nil); err != nil {
		return nil, err
	}
	request.Kind = "ExecCredential"
	request.APIVersion = config.ExecProvider.APIVersion
	return json.Marshal(request)
}
