package kustomize

import (
	"slices"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/syntax/yamlpatch"
)

// This file has what kustomize v5.8.1 knows of Kubernetes' kinds: api/internal/konfig/builtinpluginconsts and kyaml/openapi.

const (
	rbac      = "rbac.authorization.k8s.io"
	admission = "admissionregistration.k8s.io"
)

var clusterWideKinds = sync.OnceValue(func() map[string][]string {
	return map[string][]string{
		"":                             {"ComponentStatus", "Namespace", "Node", "NodeProxyOptions", "PersistentVolume"},
		admission:                      {"MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"},
		"apiextensions.k8s.io":         {"CustomResourceDefinition"},
		"apiregistration.k8s.io":       {"APIService"},
		"certificates.k8s.io":          {"CertificateSigningRequest"},
		"flowcontrol.apiserver.k8s.io": {"FlowSchema", "PriorityLevelConfiguration"},
		"networking.k8s.io":            {"IngressClass"},
		"node.k8s.io":                  {"RuntimeClass"},
		"policy":                       {"PodSecurityPolicy"},
		rbac:                           {"ClusterRole", "ClusterRoleBinding"},
		"scheduling.k8s.io":            {"PriorityClass"},
		"storage.k8s.io":               {"CSIDriver", "CSINode", "StorageClass", "VolumeAttachment"},
	}
})

func isClusterWide(k kindID) bool {
	// The schema is that of Kubernetes 1.21, where flow control had no v1.
	isKnown := k.version == "v1beta1" || k.version == "v1" && !strings.HasPrefix(k.group, "flowcontrol.")
	return isKnown && slices.Contains(clusterWideKinds()[k.group], k.kind)
}

// builtinLists returns the lists that a strategic merge patch merges. Those of a custom resource are all replaced.
func builtinLists(k kindID) yamlpatch.Lists {
	switch {
	case k == kindID{"", "v1", "Service"}:
		lists := yamlpatch.ObjectLists()
		lists["spec.ports"] = "port"
		return lists
	case k == kindID{"", "v1", "ServiceAccount"}:
		lists := yamlpatch.ObjectLists()
		lists["secrets"] = "name"
		return lists
	case k.group == admission && isClusterWide(k):
		lists := yamlpatch.ObjectLists()
		lists["webhooks"] = "name"
		return lists
	case k.version == "v1" && slices.Contains([]string{"", "apps", "batch", rbac}, k.group), k == kindID{"batch", "v1beta1", "CronJob"}:
		return yamlpatch.ObjectLists(yamlpatch.PodSpecPath(k.kind)...)
	}
	return nil
}

// specsOf returns a spec for each of some kinds, written as Kind or group/Kind, and each of some paths.
func specsOf(kinds string, create bool, paths ...string) (specs []fieldSpec) {
	for kind := range strings.SplitSeq(kinds, " ") {
		filter := kindID{kind: kind}
		if group, name, found := strings.Cut(kind, "/"); found {
			filter = kindID{group: group, kind: name}
		} else if kind == "Service" || kind == "ReplicationController" {
			// Other projects have kinds of these names.
			filter.version = "v1"
		}
		for _, path := range paths {
			specs = append(specs, fieldSpec{kindID: filter, path: path, create: create})
		}
	}
	return specs
}

// inPods is specsOf for paths that start at the pod's spec of some kinds of workload.
func inPods(kinds string, paths ...string) (specs []fieldSpec) {
	for kind := range strings.FieldsSeq(kinds) {
		for _, path := range paths {
			specs = append(specs, fieldSpec{kindID: kindID{kind: kind}, path: strings.Join(append(yamlpatch.PodSpecPath(kind), path), "/")})
		}
	}
	return specs
}

func inContainers(paths ...string) (all []string) {
	for _, path := range paths {
		all = append(all, "containers/"+path, "initContainers/"+path)
	}
	return all
}

// inMetadata returns the specs of the labels or the annotations of an object and its templates.
func inMetadata(key string) []fieldSpec {
	return slices.Concat(
		specsOf("", true, "metadata/"+key),
		specsOf("ReplicationController Deployment ReplicaSet DaemonSet StatefulSet batch/Job", true, "spec/template/metadata/"+key),
		specsOf("batch/CronJob", true, "spec/jobTemplate/metadata/"+key, "spec/jobTemplate/spec/template/metadata/"+key),
	)
}

func selectorSpecs() []fieldSpec {
	inPod := []string{"spec/template/spec/topologySpreadConstraints/labelSelector/matchLabels"}
	for _, affinity := range []string{"podAffinity", "podAntiAffinity"} {
		for _, term := range []string{"preferredDuringSchedulingIgnoredDuringExecution/podAffinityTerm", "requiredDuringSchedulingIgnoredDuringExecution"} {
			inPod = append(inPod, "spec/template/spec/affinity/"+affinity+"/"+term+"/labelSelector/matchLabels")
		}
	}
	return slices.Concat(
		specsOf("Service ReplicationController", true, "spec/selector"),
		specsOf("Deployment ReplicaSet DaemonSet apps/StatefulSet", true, "spec/selector/matchLabels"),
		specsOf("batch/Job policy/PodDisruptionBudget", false, "spec/selector/matchLabels"),
		specsOf("batch/CronJob", false, "spec/jobTemplate/spec/selector/matchLabels"),
		specsOf("apps/Deployment apps/StatefulSet", false, inPod...),
		specsOf("networking.k8s.io/NetworkPolicy", false, "spec/podSelector/matchLabels", "spec/ingress/from/podSelector/matchLabels", "spec/egress/to/podSelector/matchLabels"),
	)
}

func referenceSpecs() (all []fieldSpec) {
	const (
		withVolumes  = "Pod PodTemplate Deployment ReplicaSet DaemonSet StatefulSet Job CronJob"
		withAccounts = "Pod Deployment ReplicationController DaemonSet StatefulSet Job CronJob"
		bindings     = rbac + "/RoleBinding " + rbac + "/ClusterRoleBinding"
	)
	refer := func(referent kindID, specs ...[]fieldSpec) {
		for _, spec := range slices.Concat(specs...) {
			spec.referent = referent
			all = append(all, spec)
		}
	}
	core := func(kind string) kindID { return kindID{version: "v1", kind: kind} }
	inRules := specsOf("Role ClusterRole", false, "rules/resourceNames")
	refer(core("ConfigMap"), inRules, inPods(withVolumes, "volumes/configMap/name", "volumes/projected/sources/configMap/name"),
		inPods(withVolumes, inContainers("env/valueFrom/configMapKeyRef/name", "envFrom/configMapRef/name")...))
	refer(core("Secret"), inRules, inPods(withVolumes, "volumes/secret/secretName", "volumes/projected/sources/secret/name", "imagePullSecrets/name"),
		inPods(withVolumes, inContainers("env/valueFrom/secretKeyRef/name", "envFrom/secretRef/name")...),
		specsOf("Ingress", false, "spec/tls/secretName"), specsOf("ServiceAccount", false, "imagePullSecrets/name"))
	refer(core("Service"), specsOf("apps/StatefulSet", false, "spec/serviceName"), specsOf("APIService", false, "spec/service/name"),
		specsOf("Ingress", false, "spec/rules/http/paths/backend/service/name", "spec/defaultBackend/service/name"),
		specsOf("ValidatingWebhookConfiguration MutatingWebhookConfiguration", false, "webhooks/clientConfig/service"))
	refer(core("ServiceAccount"), specsOf(bindings, false, "subjects"), inPods(withAccounts, "serviceAccountName"))
	refer(core("PersistentVolumeClaim"), inPods(withAccounts, "volumes/persistentVolumeClaim/claimName"))
	refer(core("PersistentVolume"), specsOf("PersistentVolumeClaim", false, "spec/volumeName"))
	refer(core("PriorityClass"), inPods(withAccounts, "priorityClassName"))
	refer(core("StorageClass"), specsOf("PersistentVolume PersistentVolumeClaim", false, "spec/storageClassName"),
		specsOf("StatefulSet", false, "spec/volumeClaimTemplates/spec/storageClassName"))
	refer(kindID{group: rbac, kind: "Role"}, specsOf(rbac+"/RoleBinding", false, "roleRef/name"))
	refer(kindID{group: rbac, kind: "ClusterRole"}, specsOf(bindings, false, "roleRef/name"))
	for _, kind := range []string{"Deployment", "ReplicationController", "ReplicaSet", "StatefulSet"} {
		refer(kindID{kind: kind}, specsOf("HorizontalPodAutoscaler", false, "spec/scaleTargetRef/name"))
	}
	return all
}

var builtinSpecs = sync.OnceValue(func() fieldSpecs {
	labels := append(inMetadata("labels"), specsOf("apps/StatefulSet", true, "spec/volumeClaimTemplates[]/metadata/labels")...)
	var images []string
	for _, pod := range []string{"spec/", "spec/template/spec/"} {
		images = append(images, pod+"containers[]/image", pod+"initContainers[]/image", pod+"volumes[]/image/reference")
	}
	return fieldSpecs{
		"namePrefix": specsOf("", false, "metadata/name"),
		"nameSuffix": specsOf("", false, "metadata/name"),
		"namespace": slices.Concat(specsOf("Namespace", true, "metadata/name"), specsOf("APIService", true, "spec/service/namespace"),
			specsOf("CustomResourceDefinition", false, "spec/conversion/webhook/clientConfig/service/namespace")),
		"commonLabels":      append(selectorSpecs(), labels...),
		templateLabels:      labels,
		"commonAnnotations": inMetadata("annotations"),
		"images":            specsOf("", false, images...),
		"replicas":          specsOf("Deployment ReplicationController ReplicaSet StatefulSet", true, "spec/replicas"),
		nameReference:       referenceSpecs(),
		varReference: slices.Concat(specsOf("", false, "metadata/labels", "metadata/annotations"),
			specsOf("Deployment", false, "spec/template/metadata/annotations"), specsOf("Ingress", false, "spec/rules/host", "spec/tls/hosts"),
			inPods("Pod Deployment ReplicaSet DaemonSet StatefulSet Job CronJob", inContainers("args", "command", "env/value", "volumeMounts/mountPath")...)),
	}
})

// rankOf places a kind in the output. Most have rank zero.
func rankOf(kind string) int {
	first := []string{
		"Namespace", "ResourceQuota", "StorageClass", "CustomResourceDefinition", "ServiceAccount", "PodSecurityPolicy", "Role", "ClusterRole",
		"RoleBinding", "ClusterRoleBinding", "ConfigMap", "Secret", "Endpoints", "Service", "LimitRange", "PriorityClass", "PersistentVolume",
		"PersistentVolumeClaim", "Deployment", "StatefulSet", "CronJob", "PodDisruptionBudget",
	}
	if at := slices.Index(first, kind); at >= 0 {
		return at - len(first)
	}
	return 1 + slices.Index([]string{"MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"}, kind)
}

func kustomizationKeys() []string {
	return strings.Fields(`apiVersion kind metadata openapi namePrefix nameSuffix namespace commonLabels labels commonAnnotations
		patchesStrategicMerge patchesJson6902 patches images imageTags replacements replicas vars sortOptions resources components crds bases
		configMapGenerator secretGenerator helmGlobals helmCharts helmChartInflationGenerator generatorOptions configurations generators
		transformers validators buildMetadata`)
}
