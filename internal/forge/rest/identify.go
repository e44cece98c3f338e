package rest

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"driftbot/internal/forge"
)

// HostedAPI returns the API's address when the address is one of GitHub's own hosting, and otherwise "".
func HostedAPI(address string) string {
	parsed, err := ParseURL(address)
	if err != nil {
		return ""
	}
	site := strings.TrimPrefix(strings.TrimPrefix(parsed.Hostname(), "www."), "api.")
	if site != "github.com" && !strings.HasSuffix(site, ".ghe.com") {
		return ""
	}
	return (&url.URL{Scheme: "https", Host: "api." + site}).String()
}

// Identify tells which forge is at the address, or returns "". It sends no credential.
func Identify(ctx context.Context, address string, options forge.HTTPOptions) forge.Kind {
	parsed, err := ParseURL(address)
	if err != nil {
		return ""
	}
	if HostedAPI(address) != "" {
		return forge.GitHub
	}
	home := strings.TrimSuffix(parsed.String(), "/api/v1")
	client := &http.Client{Transport: options.Network, Timeout: 10 * time.Second}
	// Gitea tells anyone its version, unless everyone has to sign in.
	if status, answer := ask(ctx, client, home+"/api/v1/version"); status == http.StatusOK && answer.Version != "" {
		return forge.Gitea
	}
	// GitHub refuses these in JSON, and Gitea has no such pages.
	for _, path := range []string{"/api/v3/user", "/user"} {
		if status, answer := ask(ctx, client, home+path); status == http.StatusUnauthorized && answer.Message != "" {
			return forge.GitHub
		}
	}
	return ""
}

type anonymousAnswer struct{ Version, Message string }

// ask returns the status 0 when there is no answer.
func ask(ctx context.Context, client *http.Client, address string) (status int, answer anonymousAnswer) {
	const longest = 1 << 16
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return 0, answer
	}
	response, err := client.Do(request)
	if err != nil {
		return 0, answer
	}
	defer func() { _ = response.Body.Close() }()
	_ = json.NewDecoder(io.LimitReader(response.Body, longest)).Decode(&answer) // any other page leaves it empty
	return response.StatusCode, answer
}
