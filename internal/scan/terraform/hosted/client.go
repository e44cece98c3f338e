package hosted

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/net/http/httpproxy"

	"driftbot/internal/scan/terraform/code"
	"driftbot/internal/system/proc"
)

// A client reaches the API as the tool does, with the tool's environment.
type client struct {
	http  *http.Client
	api   *url.URL
	token string
}

func connect(ctx context.Context, address Address, env []string) (*client, error) {
	host := code.ReadHost(address.host, settingsFiles(env))
	c := &client{http: &http.Client{Transport: transport(env), Timeout: time.Minute}}
	c.api = &url.URL{Scheme: "https", Host: address.host, Path: "/.well-known/terraform.json"}
	c.token = cmp.Or(address.token, tokenIn(env, address.host), host.Token)
	if c.token == "" {
		return nil, errors.New("no token was found in a TF_TOKEN_ variable or the tool's settings, and driftbot runs no credentials helper")
	}
	services := struct {
		API string `json:"tfe.v2"`
	}{host.Services["tfe.v2"]}
	if services.API == "" {
		if err := c.get(ctx, "", &services); err != nil {
			return nil, err
		}
	}
	var err error
	c.api, err = c.api.Parse(strings.TrimSuffix(services.API, "/") + "/")
	return c, err
}

// settingsFiles lists the tool's own settings. The one that the environment names replaces the others.
func settingsFiles(env []string) []string {
	home := proc.Getenv(env, "HOME")
	shared := filepath.Join(cmp.Or(proc.Getenv(env, "XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "opentofu")
	if chosen := cmp.Or(proc.Getenv(env, "TF_CLI_CONFIG_FILE"), proc.Getenv(env, "TERRAFORM_CONFIG")); chosen != "" {
		return []string{chosen}
	}
	files := []string{filepath.Join(shared, "tofurc"), filepath.Join(home, ".terraformrc"), filepath.Join(home, ".tofurc")}
	for _, folder := range []string{shared, filepath.Join(home, ".terraform.d")} {
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			if strings.HasSuffix(strings.TrimSuffix(entry.Name(), ".json"), ".tfrc") {
				files = append(files, filepath.Join(folder, entry.Name()))
			}
		}
	}
	return files
}

var hostInName = strings.NewReplacer("__", "-", "_", ".")

func tokenIn(env []string, host string) string {
	for _, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		if named, isToken := strings.CutPrefix(name, "TF_TOKEN_"); isToken && strings.EqualFold(hostInName.Replace(named), host) {
			return value
		}
	}
	return ""
}

func transport(env []string) *http.Transport {
	either := func(name string) string {
		return cmp.Or(proc.Getenv(env, name), proc.Getenv(env, strings.ToLower(name)))
	}
	proxy := (&httpproxy.Config{HTTPSProxy: either("HTTPS_PROXY"), HTTPProxy: either("HTTP_PROXY"), NoProxy: either("NO_PROXY")}).ProxyFunc()
	t := &http.Transport{DisableKeepAlives: true, Proxy: func(request *http.Request) (*url.URL, error) { return proxy(request.URL) }}
	roots, err := x509.SystemCertPool()
	if extra, _ := os.ReadFile(proc.Getenv(env, "SSL_CERT_FILE")); err == nil && roots.AppendCertsFromPEM(extra) {
		t.TLSClientConfig = &tls.Config{RootCAs: roots}
	}
	return t
}

// A statusError is an answer other than 200.
type statusError int

func (s statusError) Error() string {
	return fmt.Sprintf("the server answered %d %s", int(s), http.StatusText(int(s)))
}

// get waits out the API's limit on requests a second.
func (c *client) get(ctx context.Context, path string, answer any) error {
	const mostTries = 6
	for try := 1; ; try++ {
		err := c.getOnce(ctx, path, answer)
		status, _ := errors.AsType[statusError](err)
		if try == mostTries || status != http.StatusTooManyRequests && status < http.StatusInternalServerError {
			return err
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(time.Duration(try) * 300 * time.Millisecond):
		}
	}
}

func (c *client) getOnce(ctx context.Context, path string, answer any) error {
	const largestAnswer = 32 << 20
	address, err := c.api.Parse(path)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+c.token)
	response, err := c.http.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return statusError(response.StatusCode)
	}
	return json.NewDecoder(io.LimitReader(response.Body, largestAnswer)).Decode(answer)
}

// list reads every page.
func list[Entry any](ctx context.Context, c *client, path string) ([]Entry, error) {
	var all []Entry
	for number := 1; ; number++ {
		var page struct {
			Data *[]Entry
			Meta struct {
				Pagination struct {
					Next int `json:"next-page"`
				}
			}
		}
		query := url.Values{"page[number]": {fmt.Sprint(number)}, "page[size]": {"100"}}
		if err := c.get(ctx, path+"?"+query.Encode(), &page); err != nil {
			return nil, err
		}
		if page.Data == nil {
			return nil, errors.New("the server's answer is no list")
		}
		if all = append(all, *page.Data...); page.Meta.Pagination.Next <= number {
			return all, nil
		}
	}
}
