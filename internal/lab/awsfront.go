package lab

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"sync"
	"time"

	"driftbot/internal/text/glob"
)

// AWSFront stands in front of moto. It counts requests, denies the chosen ones, and keeps the trail that moto lacks.
// Its Confine, Provider and Do lead through it.
type AWSFront struct {
	AWS

	listener *httptest.Server
	behind   *url.URL

	mutex    sync.Mutex
	requests []AWSRequest
	denied   []string
	events   []TrailEvent
	// lookups has the times of the latest lookups, by region.
	lookups map[string][]time.Time
}

// An AWSRequest is one that reached the front.
type AWSRequest struct {
	// Action is as in "iam:ListUsers" or "s3:GetBucketPolicy". Other REST services have their path: "lambda:GET /2015-03-31/functions".
	Action string
	Region string
	// Key is the ID of the access key that signed it.
	Key       string
	Throttled bool
}

// Front starts a front with an empty trail. Stopping it leaves moto running.
func (a *AWS) Front() *AWSFront {
	f := &AWSFront{lookups: map[string][]time.Time{}}
	f.behind, _ = url.Parse(a.URL) // StartAWS made it
	f.listener = httptest.NewServer(http.HandlerFunc(f.serve))
	f.URL = f.listener.URL
	return f
}

// Stop ends the front. It may be called more than once.
func (f *AWSFront) Stop() { f.listener.Close() }

// Deny refuses the actions that match, with * for anything, in place of those that it refused before.
func (f *AWSFront) Deny(actions ...string) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.denied = actions
}

// Requests lists those so far whose action matches, with * for anything. Denied ones count.
func (f *AWSFront) Requests(action string) []AWSRequest {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return slices.DeleteFunc(slices.Clone(f.requests), func(request AWSRequest) bool { return !glob.Match(action, request.Action) })
}

// As returns the same account for an IAM user of this name, whose calls the trail records under it.
func (f *AWSFront) As(user string) *AWS { return &AWS{URL: f.URL, key: user} }

func (f *AWSFront) serve(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil || r.Method == http.MethodConnect { // as a proxy, it leads nowhere but to moto
		http.Error(w, "the lab has no such route", http.StatusBadGateway)
		return
	}
	call := readAWSCall(r, body)
	isDenied, isThrottled := f.admit(call)
	switch {
	case isDenied:
		refuse(w, call)
	case isThrottled:
		writeAWSError(w, "ThrottlingException", "Rate exceeded")
	case call.action() == lookupEvents:
		f.lookUp(w, call.region, body)
	default:
		r.Body = io.NopCloser(bytes.NewReader(body))
		f.forward(w, r, call)
	}
}

func (f *AWSFront) admit(call awsCall) (isDenied, isThrottled bool) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	isDenied = slices.ContainsFunc(f.denied, func(pattern string) bool { return glob.Match(pattern, call.action()) })
	isThrottled = !isDenied && call.action() == lookupEvents && f.isOverRate(call.region)
	f.requests = append(f.requests, AWSRequest{Action: call.action(), Region: call.region, Key: call.key, Throttled: isThrottled})
	return isDenied, isThrottled
}

func (f *AWSFront) forward(w http.ResponseWriter, r *http.Request, call awsCall) {
	proxy := httputil.ReverseProxy{
		Rewrite: func(request *httputil.ProxyRequest) {
			request.SetURL(f.behind)
			request.Out.Host = r.Host // moto finds S3 Control by it
		},
		ModifyResponse: func(response *http.Response) error {
			reply, err := io.ReadAll(response.Body)
			_ = response.Body.Close() // it has been read
			response.Body = io.NopCloser(bytes.NewReader(reply))
			if call.changes() {
				f.Record(call.event(response.StatusCode, reply))
			}
			return err
		},
	}
	proxy.ServeHTTP(w, r)
}

// refuse answers as the service does when a policy denies the call.
func refuse(w http.ResponseWriter, call awsCall) {
	message := "User: " + call.key + " is not authorized to perform: " + call.name
	format := "<ErrorResponse><Error><Type>Sender</Type><Code>AccessDenied</Code><Message>%s</Message></Error></ErrorResponse>"
	switch {
	case call.service == "ec2":
		format = "<Response><Errors><Error><Code>UnauthorizedOperation</Code><Message>%s</Message></Error></Errors></Response>"
	case call.service == "s3":
		format = "<Error><Code>AccessDenied</Code><Message>%s</Message></Error>"
	case !call.isQuery && call.service != "route53" && call.service != "cloudfront":
		writeAWSError(w, "AccessDeniedException", message)
		return
	}
	w.Header().Set("Content-Type", "text/xml")
	w.WriteHeader(http.StatusForbidden)
	_, _ = fmt.Fprintf(w, format, message) // the client may have gone
}

func writeAWSError(w http.ResponseWriter, code, message string) {
	w.Header().Set("Content-Type", awsJSON)
	w.Header().Set("X-Amzn-Errortype", code)
	w.WriteHeader(http.StatusBadRequest)
	_, _ = fmt.Fprintf(w, `{"__type": %q, "message": %q}`, code, message) // the client may have gone
}
