package lab

import (
	"encoding/json"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
)

// This file reads a request in any of AWS's protocols.

type awsCall struct {
	service, name, region, key, agent string
	isQuery                           bool
	parameters                        map[string]string
}

var (
	credentialScope = regexp.MustCompile(`Credential=([^/]+)/\d+/([^/]+)/([^/]+)/`)
	readingName     = regexp.MustCompile(`^(Get|List|Describe|Head|Lookup|BatchGet|AssumeRole|GET |HEAD )`)
	namesResource   = regexp.MustCompile(`^[A-Za-z]*(Name|Id|Arn|Identifier|Url)(\.\d+)?$`)
	madeResource    = regexp.MustCompile(`<(?:\w+Id|Arn)>([^<]+)<`)

	// bucketParts names the calls about a bucket by their query.
	bucketParts = map[string]string{
		"policy": "Policy", "acl": "Acl", "tagging": "Tagging", "versioning": "Versioning", "publicAccessBlock": "PublicAccessBlock",
		"encryption": "Encryption", "lifecycle": "Lifecycle", "logging": "Logging", "cors": "Cors", "website": "Website",
		"replication": "Replication", "notification": "Notification", "ownershipControls": "OwnershipControls",
	}
)

func readAWSCall(r *http.Request, body []byte) awsCall {
	call := awsCall{agent: r.UserAgent(), parameters: map[string]string{}}
	if scope := credentialScope.FindStringSubmatch(r.Header.Get("Authorization")); scope != nil {
		call.key, call.region, call.service = scope[1], scope[2], scope[3]
	}
	form, _ := url.ParseQuery(string(body)) // another protocol's body has no Action
	target := r.Header.Get("X-Amz-Target")
	switch {
	case form.Has("Action"):
		call.isQuery = true
		call.name = form.Get("Action")
		for name := range form {
			call.parameters[name] = form.Get(name)
		}
	case target != "":
		call.name = target[strings.LastIndex(target, ".")+1:]
		_ = json.Unmarshal(body, &call.parameters) // it keeps the texts, which is enough
	case call.service == "s3":
		call.readS3(r)
		call.parameters["body"] = string(body)
	case r.Header.Get("Smithy-Protocol") != "":
		call.name = path.Base(r.URL.Path)
	default:
		call.name = r.Method + " " + r.URL.Path
	}
	return call
}

func (c *awsCall) readS3(r *http.Request) {
	bucket, object, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	verb := r.Method[:1] + strings.ToLower(r.Method[1:])
	switch {
	case bucket == "":
		c.name = "ListBuckets"
		return
	case object != "":
		c.name = r.Method + " " + r.URL.Path
		return
	case r.Method == http.MethodPut && r.URL.RawQuery == "":
		c.name = "CreateBucket"
	default:
		c.name = verb + "Bucket"
	}
	c.parameters["bucketName"] = bucket
	for query := range r.URL.Query() {
		c.name += bucketParts[query]
	}
}

func (c awsCall) action() string { return c.service + ":" + c.name }

func (c awsCall) changes() bool { return !readingName.MatchString(c.name) }

// event is what CloudTrail would keep of the call.
func (c awsCall) event(status int, reply []byte) TrailEvent {
	event := TrailEvent{Name: c.name, Service: c.service, Region: c.region, User: c.key, Agent: c.agent, Parameters: c.parameters}
	if slices.Contains([]string{"iam", "route53", "cloudfront"}, c.service) {
		event.Region = awsRegion
	}
	if status >= http.StatusBadRequest {
		event.Error = "Client.Error"
	}
	for name, value := range c.parameters {
		if namesResource.MatchString(name) {
			event.Resources = append(event.Resources, value)
		}
	}
	for _, made := range madeResource.FindAllSubmatch(reply, -1) {
		event.Resources = append(event.Resources, string(made[1]))
	}
	return event
}
