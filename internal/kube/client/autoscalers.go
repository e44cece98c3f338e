package client

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"driftbot/internal/kube"
)

// readAutoscalers looks beyond the releases only in a namespace where some number of replicas needs explaining.
func (r *reading) readAutoscalers(ctx context.Context) error {
	for _, object := range r.out.Objects {
		if object.Get("spec", "scaleTargetRef") != nil {
			r.out.Autoscalers = append(r.out.Autoscalers, object)
		}
	}
	rescaled := map[string]bool{}
	for _, release := range r.installed() {
		for _, manifest := range release.Objects {
			ref := manifest.Ref()
			replicas := r.out.Objects[ref].Text("spec", "replicas")
			isExplained := replicas != "0" && len(r.out.OwnersOf(release, ref).Autoscalers) > 0
			if replicas != "" && replicas != cmp.Or(manifest.Text("spec", "replicas"), "1") && !isExplained {
				rescaled[ref.Namespace] = true
			}
		}
	}
	for _, namespace := range slices.Sorted(maps.Keys(rescaled)) {
		if err := r.tolerate(r.listAutoscalers(ctx, "autoscaling/v2", kube.PodAutoscaler, namespace)); err != nil {
			return err
		}
		// KEDA's own object says more, but the autoscaler that it makes is enough for a role that may not read it.
		if err := r.listAutoscalers(ctx, "keda.sh/v1alpha1", kube.ScaledObject, namespace); err != nil && !isDenial(err) {
			return err
		}
	}
	return nil
}

func (r *reading) listAutoscalers(ctx context.Context, apiVersion, kind, namespace string) error {
	found, err := r.resourceOf(ctx, apiVersion, kind)
	if errors.Is(err, errNotFound) {
		return nil
	}
	if err != nil {
		return err
	}
	keep := func(object kube.Object) { r.out.Autoscalers = append(r.out.Autoscalers, object) }
	return r.list(ctx, collection{found, namespace}, map[string]string{}, keep)
}
