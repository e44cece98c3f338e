package probe

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"

	"driftbot/internal/config"
	"driftbot/internal/drift/redact"
	"driftbot/internal/system/paths"
	"driftbot/internal/system/proc"
	"driftbot/internal/system/textfile"
	"driftbot/internal/text/prose"
)

func (p *prober) request(ctx context.Context, probe config.Probe) (answer, error) {
	if p.target.NoHTTP {
		return answer{}, errors.New("this driftbot's operator allows no requests in a repository's file; ask them to, or remove it")
	}
	request, err := p.newRequest(ctx, probe)
	if err != nil {
		return answer{}, err
	}
	transport, err := p.newTransport(probe.CAFile)
	if err != nil {
		return answer{}, err
	}
	// No redirect is followed: one could carry the headers to another server, or pass on the 200 of a sign-in page.
	response, err := transport.RoundTrip(request)
	if err != nil {
		return answer{}, noAnswer(ctx, err)
	}
	defer func() { _ = response.Body.Close() }()

	got := answer{failure: wrongStatus(response.StatusCode, probe.Status)}
	judgesBody := probe.Expect != nil || len(probe.Contains) > 0 || probe.Matches != ""
	if got.failure == "" && !judgesBody {
		return got, nil // the body may be a stream that never ends
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, maxOutput+1))
	switch {
	case err == nil && len(body) <= maxOutput:
		got.output = string(body)
	case got.failure != "": // the status has settled it
	case err != nil:
		return answer{}, noAnswer(ctx, err)
	default:
		return answer{}, fmt.Errorf("the response is larger than %d MiB; ask for less", maxOutput>>20)
	}
	return got, nil
}

func wrongStatus(code int, wanted []int) prose.Text {
	if slices.Contains(wanted, code) || len(wanted) == 0 && code/100 == 2 {
		return ""
	}
	text := prose.Text(strings.TrimSpace(fmt.Sprintf("answers %d %s", code, http.StatusText(code))))
	if code/100 == 3 {
		text += ", and a check follows no redirect"
	}
	return text
}

// newRequest also learns the request's secrets, which a server may echo.
func (p *prober) newRequest(ctx context.Context, probe config.Probe) (*http.Request, error) {
	secrets := &p.secrets
	address, err := p.expand(probe.HTTP)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil || request.URL.Host == "" { // the error would quote the URL
		return nil, errors.New("its `http` is not a valid URL; percent-encode any special character in it")
	}
	for name, values := range request.URL.Query() {
		if redact.SecretName(name) || name == "key" {
			secrets.Add(values[0])
		}
	}
	if user := request.URL.User; user != nil {
		password, _ := user.Password()
		secrets.Add(password)
		request.SetBasicAuth(user.Username(), password)
	}
	request.Header.Set("User-Agent", "driftbot")
	for name, value := range probe.Headers {
		value, err = p.expand(value)
		if err != nil {
			return nil, err
		}
		if words := strings.Fields(value); len(words) > 0 && (redact.SecretName(name) || strings.HasSuffix(strings.ToLower(name), "-key")) {
			secrets.Add(words[len(words)-1]) // what follows a scheme such as Bearer
		}
		request.Header.Set(name, value)
		if strings.EqualFold(name, "Host") {
			request.Host = value
		}
	}
	return request, nil
}

// expand reads ${NAME} from what children get, which holds none of driftbot's credentials.
func (p *prober) expand(text string) (string, error) {
	return config.Expand(text, func(name string) (string, bool) {
		value, set := proc.LookupEnv(p.target.Env, name)
		p.secrets.Add(value)
		return strings.TrimSpace(value), set // a value that came from a file often ends in a line break
	})
}

func (p *prober) newTransport(caFile string) (*http.Transport, error) {
	transport := &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true, ForceAttemptHTTP2: true}
	if caFile == "" {
		return transport, nil
	}
	certificates, err := textfile.Read(paths.From(p.target.Dir(), caFile), textfile.MaxSettings)
	if err != nil {
		return nil, fmt.Errorf("cannot read its `ca_file`: %w", err)
	}
	transport.TLSClientConfig = &tls.Config{RootCAs: x509.NewCertPool()}
	if !transport.TLSClientConfig.RootCAs.AppendCertsFromPEM(certificates) {
		return nil, errors.New("its `ca_file` holds no PEM certificate")
	}
	return transport, nil
}

// noAnswer words a network error without the addresses in it, which may be secret and differ between runs.
func noAnswer(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if _, is := errors.AsType[x509.UnknownAuthorityError](err); is {
		return errors.New("the server's certificate is from an unknown authority; name that authority in `ca_file`")
	}
	if _, is := errors.AsType[x509.HostnameError](err); is {
		return errors.New("the server's certificate is for another name")
	}
	if failed, is := errors.AsType[*net.DNSError](err); is {
		if failed.IsNotFound {
			return errors.New("the server's name does not resolve")
		}
		return errors.New("the server's name could not be looked up")
	}
	if failed, is := errors.AsType[*net.OpError](err); is {
		err = failed.Err
	}
	return fmt.Errorf("the server gave no answer (%w)", err)
}
