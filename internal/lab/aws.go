package lab

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
)

const (
	awsRegion    = "us-east-1"
	awsAccessKey = "lab"
)

// awsProvider has a proxy because S3 Control puts the account in the host name, which would otherwise be looked up.
const awsProvider = `provider "aws" {
  region                  = %q
  http_proxy              = %q
  s3_use_path_style       = true
  skip_metadata_api_check = true
}
`

// AWS is moto, an emulator that the real AWS provider can plan and apply against.
type AWS struct {
	URL string

	server *process
	// key, if set, signs in place of the usual one.
	key string
}

// StartAWS starts an empty account, and keeps its log in dir.
func StartAWS(dir string) (*AWS, error) {
	dir, err := makeDir(dir)
	if err != nil {
		return nil, err
	}
	ports, err := freePorts(1)
	if err != nil {
		return nil, err
	}
	a := &AWS{URL: fmt.Sprintf("http://127.0.0.1:%d", ports[0])}
	cmd := exec.Command("moto_server", "-H", "127.0.0.1", "-p", strconv.Itoa(ports[0]))
	cmd.Dir = dir
	cmd.Env = append(a.Confine(os.Environ()), "MOTO_IAM_LOAD_MANAGED_POLICIES=true", "MOTO_EC2_LOAD_DEFAULT_AMIS=false")
	if a.server, err = startProcess(cmd); err != nil {
		return nil, err
	}
	err = a.server.await(func() error {
		_, err := a.Do("sts", "GetCallerIdentity", nil)
		return err
	})
	if err != nil {
		return nil, err
	}
	return a, nil
}

// Stop ends the server. It may be called more than once.
func (a *AWS) Stop() { a.server.stop() }

// Confine returns the environment with this server as its only AWS. The developer's own
// settings go, since a profile or one service's endpoint could lead to a real account.
func (a *AWS) Confine(environment []string) []string {
	others := slices.DeleteFunc(slices.Clone(environment), func(entry string) bool { return strings.HasPrefix(entry, "AWS_") })
	return append(others,
		"AWS_ENDPOINT_URL="+a.URL,
		"AWS_EC2_METADATA_DISABLED=true",
		"AWS_ACCESS_KEY_ID="+cmp.Or(a.key, awsAccessKey),
		"AWS_SECRET_ACCESS_KEY=made-up",
		"AWS_REGION="+awsRegion,
		"AWS_CONFIG_FILE="+os.DevNull,
		"AWS_SHARED_CREDENTIALS_FILE="+os.DevNull,
	)
}

// Provider returns the provider block for a stack that runs in a confined environment.
func (a *AWS) Provider() string { return fmt.Sprintf(awsProvider, awsRegion, a.URL) }

// Do makes a change by hand, through a service with a query API such as ec2 or iam, and returns the reply.
func (a *AWS) Do(service, action string, parameters map[string]string) ([]byte, error) {
	form := url.Values{"Action": {action}}
	for name, value := range parameters {
		form.Set(name, value)
	}
	// moto finds the service in the credential's scope, and checks no signature.
	key := cmp.Or(a.key, awsAccessKey)
	authorization := fmt.Sprintf("AWS4-HMAC-SHA256 Credential=%s/20260101/%s/%s/aws4_request, SignedHeaders=host, Signature=0", key, awsRegion, service)
	client := &http.Client{Timeout: requestTimeout}
	return call(client, http.MethodPost, a.URL, authorization, "application/x-www-form-urlencoded", strings.NewReader(form.Encode()))
}
