package trail

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudtrail/types"

	"driftbot/internal/drift"
	"driftbot/internal/text/glob"
	"driftbot/internal/text/lazy"
)

// This file says what one event proves. It decodes no parameter, source address or key.

type event struct {
	Name        string    `json:"eventName"`
	Source      string    `json:"eventSource"`
	At          time.Time `json:"eventTime"`
	ReadOnly    bool      `json:"readOnly"`
	Error       string    `json:"errorCode"`
	Agent       string    `json:"userAgent"`
	FromConsole string    `json:"sessionCredentialFromConsole"`
	Identity    identity  `json:"userIdentity"`

	resources []types.Resource
}

type identity struct {
	Type, ARN, UserName, AccountID, InvokedBy string
	SessionContext                            struct {
		SessionIssuer       struct{ ARN string }
		WebIDFederationData struct{ FederatedProvider string }
	}
}

const serviceSuffix = ".amazonaws.com"

var (
	isCallName = lazy.Match(`^[A-Za-z][\w.]{0,79}$`)
	// onlyReads is for the services that leave readOnly out.
	onlyReads = lazy.Match(`^(Get|List|Describe|Head|AssumeRole)`)
	isTool    = lazy.Match(`(?i)\b(terraform|opentofu)/\d`)
	isName    = lazy.Match(`^[\w+=,.@/-]{1,140}$`)
	// issuesToPipelines is an issuer whose tokens only jobs get.
	issuesToPipelines = lazy.Match(`:oidc-provider/(token\.actions\.githubusercontent\.com|gitlab\.com|oidc\.circleci\.com` +
		`|agent\.buildkite\.com|api\.bitbucket\.org|vstoken\.dev\.azure\.com|app\.terraform\.io)(/|$)`)
	linkedService = lazy.Regexp(`^arn:[\w-]+:iam::\d+:role/aws-service-role/([\w.-]+)/`)
	centerRole    = lazy.Match(`^arn:[\w-]+:iam::\d+:role/aws-reserved/sso\.amazonaws\.com/`)
)

func eventOf(listed types.Event) event {
	e := event{resources: listed.Resources}
	_ = json.Unmarshal([]byte(aws.ToString(listed.CloudTrailEvent)), &e) // a field of another type stays empty, and proves nothing
	return e
}

// changes reports whether the call succeeded, and is one of those that change the object.
func (e event) changes(object drift.Logged) bool {
	if e.ReadOnly || e.Error != "" || !isCallName(e.Name) || onlyReads(e.Name) || e.Source != object.Service+serviceSuffix {
		return false
	}
	isCall := func(pattern string) bool { return glob.Match(pattern, e.Name) }
	isWith := func(resource types.Resource) bool { return aws.ToString(resource.ResourceName) == object.With }
	return (len(object.Calls) == 0 || slices.ContainsFunc(object.Calls, isCall)) &&
		(object.With == "" || slices.ContainsFunc(e.resources, isWith))
}

// isApply goes by what the caller says of itself, so it may only keep a name from being shown.
func (e event) isApply() bool { return isTool(e.Agent) }

// caller names a user, a role with its session, or a service. Keys and plain roles serve people and programs alike, and get no kind.
func (e event) caller() (who string, kind drift.CallerKind) {
	id := e.Identity
	issuer := id.SessionContext.SessionIssuer.ARN
	if linked := linkedService().FindStringSubmatch(issuer); linked != nil {
		return linked[1], drift.Service
	}
	if (id.Type == "AWSService" || id.Type == "") && isName(id.InvokedBy) {
		return id.InvokedBy, drift.Service
	}
	switch {
	case id.InvokedBy != "": // a service acts in the caller's name, perhaps much later
	case e.FromConsole == "true", centerRole(issuer):
		kind = drift.Person
	case issuesToPipelines(id.SessionContext.WebIDFederationData.FederatedProvider):
		kind = drift.Pipeline
	}
	return id.name(), kind
}

// name has a space where no real one can, so that no user or session can pass for a service or for root.
func (id identity) name() string {
	_, session, _ := strings.Cut(id.ARN, ":assumed-role/")
	_, federated, _ := strings.Cut(id.ARN, ":federated-user/")
	name := cmp.Or(session, federated, id.UserName)
	switch {
	case id.Type == "Root":
		return "root user"
	case id.Type == "AWSAccount" && isName(id.AccountID):
		return "account " + id.AccountID
	case !isName(name):
		return "unknown caller"
	case strings.HasSuffix(strings.ToLower(name), serviceSuffix):
		return name + " (no service)"
	case federated != "":
		return "federated " + name
	}
	return name
}
