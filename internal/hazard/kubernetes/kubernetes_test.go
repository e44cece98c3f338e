package kubernetes_test

import (
	"testing"

	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard/kubernetes"
	"driftbot/internal/kube"
	. "driftbot/internal/lab/forgelab"
)

func parsed(t *testing.T, text string) map[string]any {
	return Try(kube.ParseYAML([]byte(text))).Must(t)
}

// check tests the one field that each text adds to an object.
func check(t *testing.T, test diff.Test, cases map[string]bool) {
	for text, want := range cases {
		leaves := diff.Compare(diff.Input{After: parsed(t, text)})
		Equal(t, "fields in "+text, len(leaves), 1)
		Equal(t, text, test(leaves[0]), want)
	}
}

func TestTheMarkOfARestart(t *testing.T) {
	check(t, kubernetes.MarksRestart, map[string]bool{
		`spec: {template: {metadata: {annotations: {kubectl.kubernetes.io/restartedAt: today}}}}`:       true,
		`spec: [{template: [{metadata: [{annotations: {kubectl.kubernetes.io/restartedAt: today}}]}]}]`: true,
		`spec: {template: {metadata: {annotations: {cattle.io/timestamp: today}}}}`:                     true,
		`spec: {template: {metadata: {annotations: {sidecar.istio.io/inject: "false"}}}}`:               false,
		`spec: {template: {metadata: {labels: {kubectl.kubernetes.io/restartedAt: today}}}}`:            false,
		`metadata: {annotations: {kubectl.kubernetes.io/restartedAt: today}}`:                           false,
	})
}

func TestPowerOverTheNode(t *testing.T) {
	check(t, kubernetes.EscapesPod, map[string]bool{
		`securityContext: {privileged: true}`:                        true,
		`securityContext: {privileged: false}`:                       false,
		`spec: {host_network: true}`:                                 true,
		`securityContext: {runAsUser: 0}`:                            true,
		`securityContext: {runAsUser: 1000}`:                         false,
		`volumes: [{hostPath: {path: /var/run}}]`:                    true,
		`httpGet: {path: /ready}`:                                    false,
		`securityContext: {capabilities: {add: [SYS_ADMIN]}}`:        true,
		`securityContext: {capabilities: {add: [NET_BIND_SERVICE]}}`: false,
		`securityContext: {capabilities: {drop: [ALL]}}`:             false,
	})
}

func TestAPrivateService(t *testing.T) {
	for text, want := range map[string]bool{
		`spec: {type: LoadBalancer}`:                                                                  false,
		`spec: {loadBalancerSourceRanges: [10.0.0.0/8]}`:                                              true,
		`spec: {loadBalancerSourceRanges: [0.0.0.0/0]}`:                                               false,
		`metadata: {annotations: {networking.gke.io/load-balancer-type: Internal}}`:                   true,
		`metadata: {annotations: {service.beta.kubernetes.io/azure-load-balancer-internal: "true"}}`:  true,
		`metadata: {annotations: {service.beta.kubernetes.io/azure-load-balancer-internal: "false"}}`: false,
		`spec: {ports: [{name: internal}]}`:                                                           false,
		`spec: {selector: {tier: internal}}`:                                                          false,
	} {
		Equal(t, text, kubernetes.IsPrivateService(parsed(t, text)), want)
	}
}
