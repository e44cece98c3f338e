package trail

import (
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/cloudtrail/types"
)

func TestACallerIsNoMoreThanTheEventProves(t *testing.T) {
	session := func(role, name, context string) string {
		last := role[strings.LastIndex(role, "/")+1:]
		return `{"type": "AssumedRole", "arn": "arn:aws:sts::1:assumed-role/` + last + "/" + name + `",
			"sessionContext": {"sessionIssuer": {"arn": "arn:aws:iam::1:role/` + role + `"}` + context + `}}`
	}
	issuedBy := func(host string) string {
		return `, "webIdFederationData": {"federatedProvider": "arn:aws:iam::1:oidc-provider/` + host + `"}`
	}
	const console = `, "sessionCredentialFromConsole": "true"`
	for want, identity := range map[string]string{
		"oncall:":                           `{"type": "IAMUser", "userName": "oncall"}`,
		"alice:person":                      `{"type": "IAMUser", "userName": "alice"}` + console,
		"bob:":                              `{"type": "IAMUser", "userName": "bob", "invokedBy": "cloudformation.amazonaws.com"}` + console,
		"root user:person":                  `{"type": "Root"}` + console,
		"AWSReservedSSO_Admin_1/eve:person": session("aws-reserved/sso.amazonaws.com/AWSReservedSSO_Admin_1", "eve", ""),
		"deploy/run:pipeline":               session("deploy", "run", issuedBy("token.actions.githubusercontent.com")),
		"deploy/other:":                     session("deploy", "other", issuedBy("gitlab.com.example.test")),
		"deploy/GitHubActions:":             session("deploy", "GitHubActions", ""),
		"autoscaling.amazonaws.com:service": session("aws-service-role/autoscaling.amazonaws.com/AWSServiceRoleForAutoScaling", "a", ""),
		"ecs.amazonaws.com:service":         `{"type": "AWSService", "invokedBy": "ecs.amazonaws.com"}`,
		"ecs.amazonaws.com (no service):":   `{"type": "IAMUser", "userName": "ecs.amazonaws.com"}`,
		"federated oncall:":                 `{"type": "FederatedUser", "arn": "arn:aws:sts::1:federated-user/oncall"}`,
		"account 210987654321:":             `{"type": "AWSAccount", "accountId": "210987654321"}`,
		"unknown caller:":                   `{"type": "Unknown", "userName": "a` + "`" + `b", "principalId": "AIDAEXAMPLE"}`,
	} {
		who, kind := eventOf(types.Event{CloudTrailEvent: new(`{"userIdentity": ` + identity + `}`)}).caller()
		if got := who + ":" + string(kind); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
