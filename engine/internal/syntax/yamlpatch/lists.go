package yamlpatch

import "strings"

// Lists gives the key by which the items of a list are matched, for each list that a strategic merge patch does not replace.
// A list is named by the keys that lead to it, joined by dots, as in "spec.containers.env". The key of a set of scalars is "".
type Lists map[string]string

// The patchMergeKey tags of k8s.io/api/core/v1 and of ObjectMeta, as of 1.34.
var (
	metadataLists  = [][2]string{{"finalizers", ""}, {"ownerReferences", "uid"}}
	containerLists = [][2]string{{"env", "name"}, {"ports", "containerPort"}, {"volumeDevices", "devicePath"}, {"volumeMounts", "mountPath"}}
	podSpecLists   = [][2]string{
		{"hostAliases", "ip"}, {"imagePullSecrets", "name"}, {"resourceClaims", "name"}, {"schedulingGates", "name"},
		{"topologySpreadConstraints", "topologyKey"}, {"volumes", "name"},
	}
)

// ObjectLists returns the merged lists of an object in which some keys lead to a pod's spec. Without keys it has no pod.
func ObjectLists(specPath ...string) Lists {
	lists := Lists{}
	lists.add("metadata", metadataLists)
	if len(specPath) == 0 {
		return lists
	}
	spec := strings.Join(specPath, ".")
	lists.add(strings.TrimSuffix(spec, "spec")+"metadata", metadataLists)
	lists.add(spec, podSpecLists)
	for _, containers := range []string{"containers", "initContainers", "ephemeralContainers"} {
		lists[below(spec, containers)] = "name"
		lists.add(below(spec, containers), containerLists)
	}
	return lists
}

func (l Lists) add(parent string, keys [][2]string) {
	for _, key := range keys {
		l[below(parent, key[0])] = key[1]
	}
}

func below(parent, key string) string {
	if parent == "" {
		return key
	}
	return parent + "." + key
}

// PodSpecPath leads from an object of one of Kubernetes' kinds of workload to its pod's spec. It is nil for any other kind.
func PodSpecPath(kind string) []string {
	switch kind {
	case "Pod":
		return []string{"spec"}
	case "PodTemplate":
		return []string{"template", "spec"}
	case "DaemonSet", "Deployment", "DeploymentConfig", "Job", "ReplicaSet", "ReplicationController", "StatefulSet":
		return []string{"spec", "template", "spec"}
	case "CronJob":
		return []string{"spec", "jobTemplate", "spec", "template", "spec"}
	}
	return nil
}
