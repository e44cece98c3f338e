package trail

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"driftbot/internal/system/proc"
)

// This file turns a provider's settings into the child's, or refuses to.

// A route is the provider's block, as far as it decides who asks, and where.
type route struct {
	Region    string `json:"region"`
	STSRegion string `json:"sts_region"`

	AccessKey        string   `json:"access_key"`
	SecretKey        string   `json:"secret_key"`
	Token            string   `json:"token"`
	Profile          string   `json:"profile"`
	ConfigFiles      []string `json:"shared_config_files"`
	CredentialsFiles []string `json:"shared_credentials_files"`
	Roles            []role   `json:"assume_role"`
	WebIdentity      []role   `json:"assume_role_with_web_identity"`

	Endpoints  []map[string]string `json:"endpoints"`
	HTTPProxy  string              `json:"http_proxy"`
	HTTPSProxy string              `json:"https_proxy"`
	NoProxy    string              `json:"no_proxy"`
	CABundle   string              `json:"custom_ca_bundle"`
	Insecure   bool                `json:"insecure"`
	FIPS       bool                `json:"use_fips_endpoint"`
	DualStack  bool                `json:"use_dualstack_endpoint"`

	// SkipMetadata is a text or a switch, by the provider's version.
	SkipMetadata     json.RawMessage `json:"skip_metadata_api_check"`
	MetadataEndpoint string          `json:"ec2_metadata_service_endpoint"`
	MetadataMode     string          `json:"ec2_metadata_service_endpoint_mode"`
}

type role struct {
	ARN            string            `json:"role_arn"`
	Session        string            `json:"session_name"`
	Duration       string            `json:"duration"`
	Policy         string            `json:"policy"`
	PolicyARNs     []string          `json:"policy_arns"`
	ExternalID     string            `json:"external_id"`
	SourceIdentity string            `json:"source_identity"`
	Tags           map[string]string `json:"tags"`
	TransitiveTags []string          `json:"transitive_tag_keys"`
	Token          string            `json:"web_identity_token"`
	TokenFile      string            `json:"web_identity_token_file"`
}

var (
	// idleSettings bear on neither identity nor route.
	idleSettings = []string{
		"allowed_account_ids", "forbidden_account_ids", "default_tags", "ignore_tags", "tag_policy_compliance", "user_agent",
		"max_retries", "retry_mode", "token_bucket_rate_limiter_capacity", "s3_use_path_style", "s3_force_path_style",
		"s3_us_east_1_regional_endpoint", "skip_credentials_validation", "skip_region_validation", "skip_requesting_account_id",
		"skip_get_ec2_platforms",
	}
	// providerVariables bear on them, and only the provider reads them.
	providerVariables = []string{"AWS_METADATA_URL", "AWS_STS_ENDPOINT", "TF_AWS_STS_ENDPOINT", "TF_AWS_WEB_IDENTITY_TOKEN"}
	fileVariables     = []string{"AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE", "AWS_WEB_IDENTITY_TOKEN_FILE", "AWS_CA_BUNDLE"}

	errUnknownSetting = errors.New("the provider has a setting that may bear on its identity or its route, and that driftbot does not know")
	errFileGone       = errors.New("a file with the provider's settings or credentials is not there")
)

// routeOf also returns the child's environment.
func routeOf(l *Log) (route, []string, error) {
	settings := maps.Clone(l.Settings)
	maps.DeleteFunc(settings, func(name string, _ any) bool { return slices.Contains(idleSettings, name) })
	text, err := json.Marshal(withoutUnset(settings))
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	var r route
	if err != nil || l.Settings == nil || decoder.Decode(&r) != nil {
		return route{}, nil, errUnknownSetting
	}
	for _, name := range providerVariables {
		if proc.Getenv(l.Env, name) != "" {
			return route{}, nil, fmt.Errorf("%w: %s", errUnknownSetting, name)
		}
	}
	r.Region = cmp.Or(r.Region, l.Region)
	added := r.variables(l.Env)
	if err := r.findFiles(l, added); err != nil {
		return route{}, nil, err
	}
	maps.DeleteFunc(added, func(_, value string) bool { return value == "" })
	return r, slices.Concat(l.Env, proc.Entries(added)), nil
}

// withoutUnset drops what is null or an empty list, since a plan spells out every setting that a provider has.
func withoutUnset(value any) any {
	switch value := value.(type) {
	case map[string]any:
		set := map[string]any{}
		for name, inner := range value {
			if inner = withoutUnset(inner); inner != nil {
				set[name] = inner
			}
		}
		return set
	case []any:
		if len(value) == 0 {
			return nil
		}
		elements := make([]any, len(value))
		for at, element := range value {
			elements[at] = withoutUnset(element)
		}
		return elements
	}
	return value
}

// variables has the settings that AWS's library takes from its environment. An empty one leaves that as it is.
func (r *route) variables(env []string) map[string]string {
	inherited := func(name string) string { return proc.Getenv(env, name) }
	onIf := func(isOn bool) string {
		if isOn {
			return "true"
		}
		return ""
	}
	skip := strings.Trim(string(r.SkipMetadata), `"`)
	added := map[string]string{
		"HTTP_PROXY": r.HTTPProxy,
		// The provider's http_proxy stands in for a missing https_proxy.
		"HTTPS_PROXY":                            cmp.Or(r.HTTPSProxy, inherited("HTTPS_PROXY"), inherited("https_proxy"), r.HTTPProxy),
		"NO_PROXY":                               r.NoProxy,
		"AWS_CA_BUNDLE":                          r.CABundle,
		"AWS_USE_FIPS_ENDPOINT":                  onIf(r.FIPS),
		"AWS_USE_DUALSTACK_ENDPOINT":             onIf(r.DualStack),
		"AWS_EC2_METADATA_DISABLED":              onIf(skip != "" && skip != "false"),
		"AWS_EC2_METADATA_SERVICE_ENDPOINT":      r.MetadataEndpoint,
		"AWS_EC2_METADATA_SERVICE_ENDPOINT_MODE": r.MetadataMode,
	}
	// The library's clients for credentials do not follow AWS_ENDPOINT_URL, so each service gets a variable of its own.
	for _, service := range []string{"CLOUDTRAIL", "STS", "SSO", "SSO_OIDC", "SIGNIN"} {
		name := "AWS_ENDPOINT_URL_" + service
		added[name] = cmp.Or(r.endpoint(strings.ToLower(service)), inherited(name), inherited("AWS_ENDPOINT_URL"))
	}
	return added
}

func (r *route) endpoint(service string) string {
	var address string
	for _, block := range r.Endpoints {
		address = cmp.Or(block[service], address)
	}
	return address
}

// findFiles makes each path absolute. Without one of its files the library would go on to another identity, such as the machine's.
func (r *route) findFiles(l *Log, added map[string]string) error {
	home := proc.Getenv(l.Env, "HOME")
	var missing error
	find := func(path string) string {
		if path == "" {
			return ""
		}
		path = os.Expand(path, func(name string) string { return proc.Getenv(l.Env, name) })
		if rest, isInHome := strings.CutPrefix(path, "~/"); isInHome {
			path = filepath.Join(home, rest)
		}
		if !filepath.IsAbs(path) {
			path = filepath.Join(l.Folder, path)
		}
		if _, err := os.Stat(path); err != nil {
			missing = errFileGone
		}
		return path
	}
	hasOwnKeys := r.AccessKey != "" || r.Profile == "" && proc.Getenv(l.Env, "AWS_ACCESS_KEY_ID") != ""
	for _, name := range fileVariables {
		added[name] = find(cmp.Or(added[name], proc.Getenv(l.Env, name)))
	}
	for _, files := range [][]string{r.ConfigFiles, r.CredentialsFiles} {
		for at := range files {
			files[at] = find(files[at])
		}
	}
	for at := range r.WebIdentity {
		r.WebIdentity[at].TokenFile = cmp.Or(find(r.WebIdentity[at].TokenFile), added["AWS_WEB_IDENTITY_TOKEN_FILE"])
	}
	if !hasOwnKeys && strings.HasPrefix(home, os.TempDir()) { // a wrapper may have made it for one plan
		find(home)
	}
	return missing
}
