package trail

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"github.com/aws/aws-sdk-go-v2/service/cloudtrail"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	ststypes "github.com/aws/aws-sdk-go-v2/service/sts/types"
	"github.com/elliotchance/pie/v2"
)

// This file takes on the provider's identity, in the child.

const requestTimeout = 15 * time.Second

var errNoEndpoint = errors.New("the provider has endpoints of its own, and none for CloudTrail")

func (r *route) connect(ctx context.Context) (*cloudtrail.Client, error) {
	cfg, err := config.LoadDefaultConfig(ctx, r.options()...)
	if err != nil {
		return nil, err
	}
	if !r.leadsToTrail(cfg) { // before any request, since those for credentials could go astray too
		return nil, errNoEndpoint
	}
	for _, web := range r.WebIdentity {
		cfg.Credentials = aws.NewCredentialsCache(web.withToken(r.stsClient(cfg)))
	}
	for _, next := range r.Roles {
		if next.ARN != "" { // code often leaves it empty to assume none
			cfg.Credentials = aws.NewCredentialsCache(next.assumed(r.stsClient(cfg)))
		}
	}
	_, err = cfg.Credentials.Retrieve(ctx)
	return cloudtrail.NewFromConfig(cfg), err
}

func (r *route) options() []func(*config.LoadOptions) error {
	client := awshttp.NewBuildableClient().WithTimeout(requestTimeout).WithTransportOptions(func(transport *http.Transport) {
		transport.TLSClientConfig.InsecureSkipVerify = r.Insecure
	})
	options := []func(*config.LoadOptions) error{
		config.WithRegion(r.Region),
		config.WithHTTPClient(client),
		config.WithRetryer(func() aws.Retryer { return aws.NopRetryer{} }),
		config.WithSharedConfigProfile(r.Profile),
		config.WithSharedConfigFiles(r.ConfigFiles),
		config.WithSharedCredentialsFiles(r.CredentialsFiles),
	}
	if r.AccessKey+r.SecretKey+r.Token != "" {
		keys := credentials.NewStaticCredentialsProvider(r.AccessKey, r.SecretKey, r.Token)
		options = append(options, config.WithCredentialsProvider(keys))
	}
	return options
}

// leadsToTrail is false for a provider that sends other services elsewhere. It may work on an emulator, or behind private links.
func (r *route) leadsToTrail(cfg aws.Config) bool {
	address := aws.ToString(cloudtrail.NewFromConfig(cfg).Options().BaseEndpoint)
	if address != "" {
		return true
	}
	for _, block := range r.Endpoints {
		if cmp.Or(slices.Collect(maps.Values(block))...) != "" {
			return false
		}
	}
	for _, source := range cfg.ConfigSources {
		if profile, isProfile := source.(config.SharedConfig); isProfile && profile.ServicesSectionName != "" {
			return false
		}
	}
	return !slices.ContainsFunc(os.Environ(), setsEndpoint)
}

// setsEndpoint knows the provider's older variables too, such as AWS_S3_ENDPOINT.
func setsEndpoint(entry string) bool {
	name, value, _ := strings.Cut(strings.TrimPrefix(entry, "TF_"), "=")
	return strings.HasPrefix(name, "AWS_") && strings.Contains(name, "_ENDPOINT") && !strings.Contains(name, "METADATA") &&
		strings.Contains(value, "://")
}

func (r *route) stsClient(cfg aws.Config) *sts.Client {
	return sts.NewFromConfig(cfg, func(o *sts.Options) { o.Region = cmp.Or(r.STSRegion, o.Region) })
}

func (r role) assumed(client *sts.Client) aws.CredentialsProvider {
	return stscreds.NewAssumeRoleProvider(client, r.ARN, func(o *stscreds.AssumeRoleOptions) {
		o.RoleSessionName = r.Session
		o.Duration = r.duration()
		o.Policy = unlessEmpty(r.Policy)
		o.PolicyARNs = r.policies()
		o.ExternalID = unlessEmpty(r.ExternalID)
		o.SourceIdentity = unlessEmpty(r.SourceIdentity)
		o.TransitiveTagKeys = r.TransitiveTags
		for key, value := range r.Tags {
			o.Tags = append(o.Tags, ststypes.Tag{Key: &key, Value: &value})
		}
	})
}

func (r role) withToken(client *sts.Client) aws.CredentialsProvider {
	arn := cmp.Or(r.ARN, os.Getenv("AWS_ROLE_ARN"))
	return stscreds.NewWebIdentityRoleProvider(client, arn, r, func(o *stscreds.WebIdentityRoleOptions) {
		o.RoleSessionName = cmp.Or(r.Session, os.Getenv("AWS_ROLE_SESSION_NAME"))
		o.Duration = r.duration()
		o.Policy = unlessEmpty(r.Policy)
		o.PolicyARNs = r.policies()
	})
}

// GetIdentityToken implements stscreds.IdentityTokenRetriever.
func (r role) GetIdentityToken() ([]byte, error) {
	if r.Token != "" {
		return []byte(r.Token), nil
	}
	return os.ReadFile(r.TokenFile)
}

func (r role) duration() time.Duration {
	duration, _ := time.ParseDuration(r.Duration) // the provider has checked it, and none means the default
	return duration
}

func (r role) policies() []ststypes.PolicyDescriptorType {
	return pie.Map(r.PolicyARNs, func(arn string) ststypes.PolicyDescriptorType { return ststypes.PolicyDescriptorType{Arn: &arn} })
}

func unlessEmpty(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}
