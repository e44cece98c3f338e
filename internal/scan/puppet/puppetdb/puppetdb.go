// Package puppetdb reads nodes, facts, catalogs and reports from PuppetDB, and runs the queries of Puppet code.
//
// It only queries. It follows no redirect and sends a token only over TLS or
// to loopback, so a credential reaches the configured server alone.
package puppetdb

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/system/textfile"
	"driftbot/internal/text/prose"
)

const (
	// PageSize is how many rows one request asks for.
	PageSize       = 500
	maxRows        = 1_000_000
	requestTimeout = 2 * time.Minute
)

// ErrNotFound means that PuppetDB has nothing of that kind for the node.
var ErrNotFound = errors.New("PuppetDB has none")

// Settings is a server and the way to sign in. CA, Cert and Key are paths of PEM files.
type Settings struct{ URL, CA, Cert, Key, Token string }

// Client queries one server. It may be used side by side.
type Client struct {
	base, token string
	http        *http.Client
}

// New checks the settings and makes no request.
func New(s Settings) (*Client, error) {
	address, err := url.Parse(s.URL)
	if err != nil {
		return nil, errors.New("the url of puppetdb is not valid")
	}
	if host := address.Hostname(); s.Token != "" && address.Scheme != "https" && host != "localhost" && !net.ParseIP(host).IsLoopback() {
		return nil, errors.New("the token would travel to PuppetDB in clear; use its https address")
	}
	secure := &tls.Config{MinVersion: tls.VersionTLS12}
	if s.CA != "" {
		authority, err := os.ReadFile(s.CA)
		secure.RootCAs = x509.NewCertPool()
		if err != nil || !secure.RootCAs.AppendCertsFromPEM(authority) {
			return nil, fmt.Errorf("the `ca` of puppetdb, %s, is not a readable PEM certificate", s.CA)
		}
	}
	if s.Cert != "" {
		pair, err := tls.LoadX509KeyPair(s.Cert, s.Key)
		if err != nil {
			return nil, fmt.Errorf("cannot load the `cert` and `key` of puppetdb: %w", err)
		}
		secure.Certificates = []tls.Certificate{pair}
	}
	const queries = "/pdb/query/v4"
	return &Client{
		base: strings.TrimSuffix(strings.TrimRight(s.URL, "/"), queries) + queries + "/", token: s.Token,
		http: &http.Client{
			Transport: &http.Transport{TLSClientConfig: secure, Proxy: http.ProxyFromEnvironment}, Timeout: requestTimeout,
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
	}, nil
}

// Close drops the idle connections.
func (c *Client) Close() { c.http.CloseIdleConnections() }

// Nodes lists the active nodes.
func (c *Client) Nodes(ctx context.Context) ([]string, error) {
	var names []string
	err := c.pages(ctx, "nodes", []any{"extract", []string{"certname"}}, []string{"certname"}, func(r row) { names = append(names, r.Certname) })
	return names, err
}

// Query runs a query in PQL or as a tree, and returns its rows. The endpoint that it asks cannot store anything.
func (c *Client) Query(ctx context.Context, query json.RawMessage) (json.RawMessage, error) {
	body := strings.NewReader(encode(map[string]any{"query": query}))
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, strings.TrimSuffix(c.base, "/"), body)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	var rows []json.RawMessage
	err = c.send(request, "the Puppet code", &rows)
	return json.RawMessage(encode(rows)), err
}

// Facts returns a node's fact set.
func (c *Client) Facts(ctx context.Context, node string) ([]byte, error) {
	return c.latest(ctx, "factsets", []any{"=", "certname", node})
}

// Catalog returns a node's latest catalog.
func (c *Client) Catalog(ctx context.Context, node string) ([]byte, error) {
	return c.latest(ctx, "catalogs", []any{"=", "certname", node})
}

// Report returns a node's latest report.
func (c *Client) Report(ctx context.Context, node string) ([]byte, error) {
	return c.latest(ctx, "reports", []any{"and", []any{"=", "certname", node}, []any{"=", "latest_report?", true}})
}

func (c *Client) latest(ctx context.Context, entity string, query []any) ([]byte, error) {
	var rows []json.RawMessage
	if err := c.get(ctx, entity, url.Values{"query": {encode(query)}}, &rows); err != nil {
		return nil, err
	}
	if len(rows) == 0 {
		return nil, ErrNotFound
	}
	return rows[0], nil
}

type row struct{ Certname string }

func (c *Client) pages(ctx context.Context, entity string, query []any, orderBy []string, visit func(row)) error {
	order := pie.Map(orderBy, func(field string) map[string]string { return map[string]string{"field": field} })
	for offset := 0; offset < maxRows; offset += PageSize {
		var rows []row
		page := url.Values{"query": {encode(query)}, "order_by": {encode(order)}, "limit": {strconv.Itoa(PageSize)}, "offset": {strconv.Itoa(offset)}}
		if err := c.get(ctx, entity, page, &rows); err != nil {
			return err
		}
		pie.Each(rows, visit)
		if len(rows) < PageSize {
			return nil
		}
	}
	return fmt.Errorf("PuppetDB lists more than %d %s", maxRows, entity)
}

func encode(value any) string {
	text, _ := json.Marshal(value) // it is strings, flags or valid JSON
	return string(text)
}

func (c *Client) get(ctx context.Context, entity string, parameters url.Values, rows any) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, c.base+entity+"?"+parameters.Encode(), nil)
	if err != nil {
		return err
	}
	return c.send(request, entity, rows)
}

func (c *Client) send(request *http.Request, entity string, rows any) error {
	request.Header.Set("Accept", "application/json")
	if c.token != "" {
		request.Header.Set("X-Authentication", c.token)
	}
	response, err := c.http.Do(request)
	if err != nil {
		// The whole address names the node, and would make one outage read as many errors.
		return fmt.Errorf("cannot reach PuppetDB: %w; check its `url`, `ca` and `cert`", errors.Unwrap(err))
	}
	defer func() { _ = response.Body.Close() }()
	body, err := textfile.ReadAll(response.Body, textfile.MaxOutput)
	switch status := response.StatusCode; {
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return fmt.Errorf("PuppetDB refused the query for %s (%d); put the certificate on its allowlist, or check the token", entity, status)
	case status != http.StatusOK:
		first, _, _ := strings.Cut(strings.TrimSpace(string(body)), "\n")
		return fmt.Errorf("PuppetDB answered %d to the query for %s: %s", status, entity, prose.Clip(first, 200))
	case err != nil || json.Unmarshal(body, rows) != nil:
		return fmt.Errorf("PuppetDB's answer to the query for %s is cut short or is not JSON; check that `url` is PuppetDB's", entity)
	}
	return nil
}
