package rest

import (
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"syscall"
	"unicode"

	"driftbot/internal/forge"
)

const maxMessageRunes = 300

// StatusError is a reply that is not the API's "yes": a status other than 2xx, or a web page.
type StatusError struct {
	Status int
	Header http.Header
	// Message is the server's own words: one short line, without the request's credential.
	Message string
	// FromAPI is false when something else spoke, such as a proxy or a sign-in page.
	FromAPI bool

	host, fix string
	movedTo   *url.URL // set for a redirect within the server
}

func newStatusError(request *http.Request, response *http.Response, body []byte) *StatusError {
	e := &StatusError{Status: response.StatusCode, Header: response.Header, host: request.URL.Host, FromAPI: json.Valid(body)}
	switch location, err := request.URL.Parse(response.Header.Get("Location")); {
	case err != nil || response.Header.Get("Location") == "" || e.Status/100 != 3:
		e.Message = serverMessage(body)
	case location.Scheme == request.URL.Scheme && location.Host == request.URL.Host:
		e.movedTo, e.Message = location, "a redirect to "+location.Path
		e.fix = "if the repository was renamed just now, run again"
	default:
		e.Message = "a redirect to " + location.Scheme + "://" + location.Host
		e.fix = "the credential is not sent on to another address; if that one is the forge, give it as --forge-url"
	}
	// Some versions of Gitea quote a token that they refuse.
	if _, credential, _ := strings.Cut(request.Header.Get("Authorization"), " "); credential != "" {
		e.Message = strings.ReplaceAll(e.Message, credential, "[credential]")
	}
	words := strings.FieldsFunc(e.Message, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsPrint(r) })
	e.Message = shorten(strings.Join(words, " "), maxMessageRunes)
	return e
}

func serverMessage(body []byte) string {
	if isWebPage(body) {
		return "an HTML page"
	}
	var reply struct {
		Message string
		Errors  []struct{ Field, Code, Message string }
	}
	// Gitea's "errors" has another shape, which leaves Message decoded all the same.
	if err := json.Unmarshal(body, &reply); err != nil && reply.Message == "" {
		return string(body)
	}
	for _, detail := range reply.Errors {
		if text := strings.TrimSpace(detail.Field + " " + detail.Code + " " + detail.Message); text != "" {
			reply.Message += ", " + text
		}
	}
	return reply.Message
}

// Answer says what the server answered, without the fix.
func (e *StatusError) Answer() string {
	answer := fmt.Sprintf("%s answered %d %s", e.host, e.Status, http.StatusText(e.Status))
	if e.Message != "" && e.Message != http.StatusText(e.Status) {
		answer += " (" + e.Message + ")"
	}
	return answer
}

func (e *StatusError) Error() string {
	text := e.Answer()
	if e.Status == http.StatusUnauthorized {
		text = forge.ErrUnauthorized.Error() + ": " + text
	}
	if e.fix != "" {
		text += "; " + e.fix
	}
	return text
}

// Is matches the errors that callers act on.
func (e *StatusError) Is(target error) bool {
	switch e.Status {
	case http.StatusUnauthorized:
		return target == forge.ErrUnauthorized
	case http.StatusPreconditionFailed:
		return target == forge.ErrBlocked
	case http.StatusBadRequest, http.StatusConflict: // Gitea, by its version
		return target == forge.ErrChanged && strings.Contains(e.Message, "already changed")
	}
	return false
}

// HasStatus reports whether err is a reply with one of the statuses.
func HasStatus(err error, statuses ...int) bool {
	refusal, ok := errors.AsType[*StatusError](err)
	return ok && slices.Contains(statuses, refusal.Status)
}

// Withheld reports whether the forge refused to show something. Both hide things behind 404 as well as 403.
func Withheld(err error) bool { return HasStatus(err, http.StatusForbidden, http.StatusNotFound) }

// Wrap says what was being done when err came, in place of the method and URL that net/http adds. Nil stays nil.
func Wrap(err error, format string, args ...any) error {
	if err == nil {
		return nil
	}
	if request, ok := err.(*url.Error); ok { //nolint:errorlint // only an outermost one can be dropped
		err = request.Err
	}
	return fmt.Errorf("%s: %w", fmt.Sprintf(format, args...), err)
}

// transient is a failure that another attempt may not meet.
type transient struct{ error }

func (t transient) Unwrap() error { return t.error }

// explainNetwork names the cause and the fix of a failure below HTTP.
func explainNetwork(host string, err error) error {
	if untrusted, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return fmt.Errorf("the TLS certificate of %s is not trusted (%w); check --forge-url, or name its authority's certificate in SSL_CERT_FILE",
			host, untrusted.Err)
	}
	if _, ok := errors.AsType[tls.RecordHeaderError](err); ok {
		return fmt.Errorf("%s does not speak TLS; check the port in --forge-url, or begin it with http://", host)
	}
	if lookup, ok := errors.AsType[*net.DNSError](err); ok && lookup.IsNotFound {
		return fmt.Errorf("there is no host named %s; check --forge-url", lookup.Name)
	}
	if errors.Is(err, syscall.ECONNREFUSED) {
		return transient{fmt.Errorf("%s refused the connection; check --forge-url, and that the server is running", host)}
	}
	return transient{fmt.Errorf("the connection to %s failed: %w", host, err)}
}

// WrongAddress judges the outcome of a client's first request, whose reply did or did not name an
// account. When something other than the expected API answered, it says what.
func WrongAddress(err error, named bool) (answer string, wrong bool) {
	if _, misshapen := errors.AsType[*json.UnmarshalTypeError](err); misshapen || (err == nil && !named) {
		return "another API answered", true
	}
	refusal, ok := errors.AsType[*StatusError](err)
	switch {
	case !ok || refusal.Status >= http.StatusInternalServerError:
		return "", false
	case refusal.Status == http.StatusUnauthorized, refusal.Status == http.StatusForbidden && refusal.FromAPI:
		return "", false
	}
	return refusal.Answer(), true
}

// CodeWrite wraps the outcome of a write to a branch or a pull request. needs is the access that the token may lack.
func CodeWrite(err error, doing, needs string) error {
	if refusal, ok := errors.AsType[*StatusError](err); ok && Withheld(err) && refusal.FromAPI {
		return fmt.Errorf("%s: %w", doing, &forge.Refusal{Answer: refusal.Answer(), Needs: needs})
	}
	return Wrap(err, "%s", doing)
}

// Dispatched wraps the outcome of starting a workflow.
func Dispatched(err error, workflow, needs string) error {
	refusal, isRefusal := errors.AsType[*StatusError](err)
	switch {
	case err == nil:
		return nil
	case !isRefusal || refusal.Status >= http.StatusInternalServerError:
		return fmt.Errorf("%w; it may have started all the same, so look at its runs before you ask again", Wrap(err, "start the workflow %s", workflow))
	case refusal.Status == http.StatusForbidden:
		return fmt.Errorf("start the workflow %s: %s; the token needs %s", workflow, refusal.Answer(), needs)
	}
	return fmt.Errorf("start the workflow %s: %s; check that the branch has it, with `workflow_dispatch` and the inputs `issue` and `digest`, and that Actions are on",
		workflow, refusal.Answer())
}
