package trail_test

import (
	"context"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"driftbot/internal/drift"
	"driftbot/internal/drift/assess"
	"driftbot/internal/lab"
	"driftbot/internal/scan/terraform/trail"
)

const lookups = "cloudtrail:LookupEvents"

var (
	accounts atomic.Int32
	noon     = time.Date(2026, 5, 3, 12, 0, 0, 0, time.UTC)
)

// playSTS gives keys that say which role was assumed, and with what proof.
func playSTS(w http.ResponseWriter, r *http.Request) {
	_, signer, _ := strings.Cut(r.Header.Get("Authorization"), "Credential=")
	signer, _, _ = strings.Cut(signer, "/")
	key := signer + r.FormValue("WebIdentityToken") + ">" + path.Base(r.FormValue("RoleArn")) + r.FormValue("ExternalId")
	_, _ = fmt.Fprintf(w, `<%[1]sResponse><%[1]sResult><Credentials><AccessKeyId>%[2]s</AccessKeyId><SecretAccessKey>s</SecretAccessKey>
		<SessionToken>t</SessionToken><Expiration>2999-01-01T00:00:00Z</Expiration></Credentials></%[1]sResult></%[1]sResponse>`,
		r.FormValue("Action"), key)
}

// start returns an account of the test's own. Its proxy keeps a request that goes astray on this machine.
func start(t *testing.T) (*lab.AWSFront, *trail.Log) {
	t.Parallel()
	behind := httptest.NewServer(http.HandlerFunc(playSTS))
	t.Cleanup(behind.Close)
	front := (&lab.AWS{URL: behind.URL}).Front()
	t.Cleanup(front.Stop)
	env := front.Confine([]string{"HTTPS_PROXY=" + front.URL, "PATH=/usr/bin:/bin"})
	account := fmt.Sprint(accounts.Add(1))
	return front, &trail.Log{Account: account, Region: "us-east-1", Settings: map[string]any{}, Env: env, Folder: t.TempDir()}
}

func about(name string) assess.Question {
	return assess.Question{Logged: drift.Logged{Name: name, Shown: name, Service: "s3"}}
}

func call(name, user string, minutes time.Duration) lab.TrailEvent {
	return lab.TrailEvent{
		Name: name, Service: "s3", User: user, At: noon.Add(minutes * time.Minute), Resources: []string{"logs"},
		Parameters: map[string]string{"password": "canary"},
	}
}

func ask(t *testing.T, log *trail.Log, questions ...assess.Question) []drift.ChangedBy {
	t.Helper()
	answers, err := log.Ask(t.Context(), questions)
	if err != nil {
		t.Fatal(err)
	}
	return answers
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if difference := cmp.Diff(want, got); difference != "" {
		t.Errorf("-want +got:\n%s", difference)
	}
}

func TestTheLastCallThatChangedItIsFoundWithinTheRate(t *testing.T) {
	front, log := start(t)
	failed, ofRole := call("DeleteBucket", "mallory", 2), call("CreateRole", "carol", 3)
	failed.Error = "AccessDenied"
	ofRole.Service = "iam"
	front.Record(call("PutBucketAcl", "alice", -1), call("PutBucketPolicy", "oncall", 0), failed, ofRole)
	for range 110 {
		reading := call("ScanBucket", "driftbot", 5)
		reading.ReadOnly = true
		front.Record(reading)
	}
	part := about("logs")
	part.Logged.IsPart = true
	part.Logged.Calls = []string{"*Acl"}
	equal(t, slices.Concat(ask(t, log, about("logs"), about("other")), ask(t, log, part)), []drift.ChangedBy{
		{Who: "oncall", Call: "PutBucketPolicy", At: noon, Earlier: []string{"alice"}},
		{NotFound: true},
		{Who: "alice", Call: "PutBucketAcl", At: noon.Add(-time.Minute), On: "logs"},
	})
	equal(t, len(front.Requests(lookups)), 7) // with none throttled
}

func TestAnApplyIsNotTheAuthorOfAnOutsideChange(t *testing.T) {
	front, log := start(t)
	applied := call("PutBucketTagging", "deployer", 0)
	applied.Agent = "APN/1.0 HashiCorp/1.0 Terraform/1.11.5 (+https://www.terraform.io) terraform-provider-aws/6.46.0"
	front.Record(call("CreateBucket", "alice", -1), applied)
	equal(t, ask(t, log, about("logs"))[0], drift.ChangedBy{NotFound: true})

	front.Record(call("PutBucketPolicy", "oncall", 1))
	observed := about("logs")
	observed.IsObserved = true
	answers := ask(t, log, about("logs"), observed)
	equal(t, [][]string{answers[0].Callers(), answers[1].Callers()}, [][]string{{"oncall"}, {"oncall", "alice"}})

	log.NamesApplies = true
	equal(t, ask(t, log, about("logs"))[0].Callers(), []string{"oncall", "deployer", "alice"})
}

func TestAGlobalServiceIsAskedAboutInOneRegion(t *testing.T) {
	front, log := start(t)
	log.Region = "eu-west-1"
	global, placed := about("a"), about("b")
	global.Logged.IsGlobal = true
	placed.Region = "eu-north-1"
	ask(t, log, global, placed, about("c"))
	requests := front.Requests(lookups)
	equal(t, []string{requests[0].Region, requests[1].Region, requests[2].Region}, []string{"us-east-1", "eu-north-1", "eu-west-1"})
}

func TestADenialEndsTheAskingAtOnce(t *testing.T) {
	front, log := start(t)
	front.Deny(lookups)
	answers, err := log.Ask(t.Context(), []assess.Question{about("a"), about("b")})
	if !errors.Is(err, assess.ErrLogRefuses) || strings.Contains(err.Error(), "not authorized") || len(answers) > 0 {
		t.Errorf("got %v and %v, want a refusal without the server's words", answers, err)
	}
	equal(t, len(front.Requests("*")), 1)
}

func TestThrottlingIsWaitedOut(t *testing.T) {
	front, log := start(t)
	front.Record(call("PutBucketPolicy", "oncall", 0))
	var requests atomic.Int32
	busy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1) == 1 {
			http.Error(w, `{"__type": "ThrottlingException"}`, http.StatusBadRequest)
			return
		}
		leadTo(front).ServeHTTP(w, r)
	}))
	defer busy.Close()
	log.Env = append(log.Env, "AWS_ENDPOINT_URL_CLOUDTRAIL="+busy.URL)
	equal(t, ask(t, log, about("logs"))[0].Who, "oncall")
	equal(t, requests.Load(), 2)
}

func TestWhatWasFoundByTheDeadlineIsKept(t *testing.T) {
	lab.Slow(t)
	_, log := start(t)
	ctx, cancel := context.WithTimeout(t.Context(), 4*time.Second)
	defer cancel()
	answers, err := log.Ask(ctx, slices.Repeat([]assess.Question{about("logs")}, 100))
	if err == nil || errors.Is(err, assess.ErrLogRefuses) || len(answers) == 0 || len(answers) > 9 {
		t.Errorf("got %d answers and %v, want a few", len(answers), err)
	}
}

func leadTo(front *lab.AWSFront) http.Handler {
	address, _ := url.Parse(front.URL)
	return httputil.NewSingleHostReverseProxy(address)
}

func TestTheProvidersIdentityAndRouteAreFollowedOrNobodyIsAsked(t *testing.T) {
	t.Setenv("AWS_PROFILE", "driftbots-own")
	const role = `"role_arn": "arn:aws:iam::123456789012:role/`
	const noDefault = "AWS_ENDPOINT_URL="
	for name, c := range map[string]struct {
		settings string
		env      []string
		// key is "" when no request may be made.
		key string
	}{
		"its environment":  {`{"profile": null, "endpoints": [], "default_tags": [{}], "newer": null}`, nil, "lab"},
		"its own keys":     {`{"access_key": "own", "secret_key": "s", "skip_metadata_api_check": "true"}`, nil, "own"},
		"a profile":        {`{"profile": "base", "shared_config_files": ["config"]}`, nil, "filed"},
		"a profile's role": {`{"profile": "reader"}`, []string{"AWS_CONFIG_FILE=config"}, "filed>reader"},
		"a command":        {`{"profile": "command", "shared_config_files": ["config"]}`, []string{"WHO=wrapped"}, "wrapped"},
		"a chain of roles": {`{"assume_role": [{` + role + `a", "external_id": "-proof"}, {"role_arn": ""}, {` + role + `b"}]}`, nil, "lab>a-proof>b"},
		"a web identity":   {`{"assume_role_with_web_identity": [{` + role + `web", "web_identity_token_file": "token"}]}`, nil, "jwt>web"},
		"one in variables": {`{}`, []string{"AWS_ACCESS_KEY_ID=", "AWS_WEB_IDENTITY_TOKEN_FILE=token", "AWS_ROLE_ARN=arn:aws:iam::1:role/pod"}, "jwt>pod"},
		"its endpoint":     {`{"endpoints": [{"cloudtrail": "FRONT", "s3": null}]}`, []string{noDefault}, "lab"},
		"its proxy":        {`{"endpoints": [{"cloudtrail": "http://trail.invalid"}], "http_proxy": "FRONT"}`, []string{noDefault}, "lab"},
		"its authority":    {`{"endpoints": [{"cloudtrail": "SECURE"}], "custom_ca_bundle": "ca.pem"}`, nil, "lab"},
		"any authority":    {`{"endpoints": [{"cloudtrail": "SECURE"}], "insecure": true}`, nil, "lab"},

		"an unknown authority":     {`{"endpoints": [{"cloudtrail": "SECURE"}]}`, nil, ""},
		"endpoints for others":     {`{"endpoints": [{"sts": "FRONT"}], "assume_role": [{` + role + `a"}]}`, []string{noDefault}, ""},
		"a variable for another":   {`{}`, []string{noDefault, "AWS_ENDPOINT_URL_S3=http://127.0.0.1:1"}, ""},
		"an unknown setting":       {`{"newer": "x"}`, nil, ""},
		"one of a role":            {`{"assume_role": [{` + role + `a", "newer": "x"}]}`, nil, ""},
		"an older variable":        {`{}`, []string{"TF_AWS_STS_ENDPOINT=http://127.0.0.1:1"}, ""},
		"a file that is gone":      {`{"shared_credentials_files": ["gone"]}`, nil, ""},
		"a profile that is not":    {`{"profile": "gone"}`, nil, ""},
		"no credentials, and none": {`{"skip_metadata_api_check": true, "ec2_metadata_service_endpoint": "FRONT"}`, []string{"AWS_ACCESS_KEY_ID=", "AWS_EC2_METADATA_DISABLED="}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			front, log := start(t)
			secure := httptest.NewTLSServer(leadTo(front))
			defer secure.Close()
			lab.WriteFiles(t, log.Folder, map[string]string{
				"token":  "jwt",
				"ca.pem": string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: secure.Certificate().Raw})),
				"keys":   "#!/bin/sh\necho '{\"Version\": 1, \"SecretAccessKey\": \"s\", \"AccessKeyId\": \"'$WHO'\"}'\n",
				"config": "[profile base]\naws_access_key_id = filed\naws_secret_access_key = s\n" +
					"[profile reader]\nsource_profile = base\nrole_arn = arn:aws:iam::123456789012:role/reader\n" +
					"[profile command]\ncredential_process = " + log.Folder + "/keys\n",
			})
			settings := strings.NewReplacer("FRONT", front.URL, "SECURE", secure.URL).Replace(c.settings)
			if err := json.Unmarshal([]byte(settings), &log.Settings); err != nil {
				t.Fatal(err)
			}
			log.Env = append(log.Env, c.env...)
			_, err := log.Ask(t.Context(), []assess.Question{about("logs")})
			if c.key == "" {
				equal(t, err == nil, false)
				equal(t, len(front.Requests("*")), 0)
				return
			}
			if err != nil {
				t.Fatal(err)
			}
			equal(t, front.Requests(lookups)[0].Key, c.key)
		})
	}
}
