package helm

import "slices"

// These are the fields of Kubernetes' objects that the tests read.

type metadata struct {
	Name        string
	Annotations map[string]string
}

type pod struct {
	Metadata metadata
	Spec     struct {
		InitContainers, Containers   []container
		Volumes                      []volume
		AutomountServiceAccountToken bool
		SecurityContext              struct{ RunAsUser, RunAsGroup int }
	}
}

// steps lists the containers in the order in which they run.
func (p pod) steps() []container { return slices.Concat(p.Spec.InitContainers, p.Spec.Containers) }

func (p pod) index() string {
	return p.Metadata.Annotations["batch.kubernetes.io/job-completion-index"]
}

func (p pod) volume(name string) volume {
	return p.Spec.Volumes[slices.IndexFunc(p.Spec.Volumes, func(v volume) bool { return v.Name == name })]
}

type container struct {
	Name, WorkingDir string
	Command, Args    []string
	Env              []variable
	EnvFrom          []struct{ SecretRef struct{ Name string } }
	VolumeMounts     []mount
	SecurityContext  struct{ ReadOnlyRootFilesystem bool }
}

type variable struct {
	Name, Value string
	ValueFrom   *struct{ FieldRef struct{ FieldPath string } }
}

type mount struct {
	Name, MountPath string
	ReadOnly        bool
}

type volume struct {
	Name string
	files
	EmptyDir, PersistentVolumeClaim *struct{}
	Projected                       struct{ Sources []files }
}

// sources lists where the volume's files come from.
func (v volume) sources() []files { return append(slices.Clone(v.Projected.Sources), v.files) }

type files struct{ ConfigMap, Secret *selection }

type selection struct {
	Name, SecretName string
	Items            []struct{ Key, Path string }
}
