package helm

import (
	"testing"

	"go.yaml.in/yaml/v3"

	"driftbot/internal/config"
	. "driftbot/internal/lab/forgelab"
)

func TestANotificationsFiltersReachTheOperatorsFile(t *testing.T) {
	t.Parallel()
	out, err := helm(t, "template", ".", "--values", "ci/fleet-values.yaml", "--show-only", "templates/configmap.yaml")
	if err != nil {
		t.Fatalf("helm template: %v\n%s", err, out)
	}
	var configMap struct{ Data map[string]string }
	Must(t, yaml.Unmarshal([]byte(out), &configMap))
	operator := Try(config.ParseOperator("operator.yaml", []byte(configMap.Data["operator.yaml"]))).Must(t)
	Equal(t, "the second notification", operator.Notifications[1], config.Notification{
		Kind: config.Slack, URLFile: "/run/driftbot/notifications/1",
		Repositories: []string{"acme/*"}, Targets: []string{"stacks/shop*"}, Events: []config.Occasion{config.Reminder},
	})
}
