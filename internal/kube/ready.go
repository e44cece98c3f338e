package kube

import (
	"fmt"
	"strconv"
)

// IsWorkload reports whether it keeps pods running.
func (r Ref) IsWorkload() bool {
	return r.Group() == "apps" && (r.Kind == "Deployment" || r.Kind == "StatefulSet" || r.Kind == "DaemonSet")
}

// Unready says why a workload is not ready, and is "" for one that is.
func (o Object) Unready() string {
	count := func(keys ...string) int {
		n, _ := strconv.Atoi(o.Text(keys...))
		return n
	}
	wanted, ready, updated, all := count("spec", "replicas"), count("status", "readyReplicas"), count("status", "updatedReplicas"), count("status", "replicas")
	if o.Text("kind") == "DaemonSet" {
		wanted, ready, updated = count("status", "desiredNumberScheduled"), count("status", "numberReady"), count("status", "updatedNumberScheduled")
	}
	// Such a set keeps old pods on purpose.
	rollsByHand := o.Text("spec", "updateStrategy", "type") == "OnDelete" || count("spec", "updateStrategy", "rollingUpdate", "partition") > 0
	observed := count("status", "observedGeneration")
	switch {
	case ready < wanted:
		return fmt.Sprintf("has %d of %d pods ready", ready, wanted)
	case observed == 0:
		return ""
	case observed < count("metadata", "generation"):
		return "has not started to roll out its latest change"
	case !rollsByHand && (updated < wanted || updated < all):
		return fmt.Sprintf("has updated %d of %d pods", updated, max(wanted, all))
	}
	return ""
}
