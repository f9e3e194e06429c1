package pod

import (
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// A podObject is one of the objects that make up a pod or a workload.
type podObject struct {
	// noun is what a message calls it.
	noun     string
	fields   map[string]podField
	required []string
}

// A podField has the kind yaml.Unknown if its type is not checked here.
type podField struct {
	kind yaml.Kind
	// object describes a map, or each item of a list. It may be nil.
	object *podObject
}

func newPodObject(noun string, required ...string) *podObject {
	return &podObject{noun: noun, fields: map[string]podField{}, required: required}
}

// with adds fields, whose names are separated by spaces.
func (o *podObject) with(kind yaml.Kind, object *podObject, names string) *podObject {
	for name := range strings.FieldsSeq(names) {
		o.fields[name] = podField{kind: kind, object: object}
	}
	return o
}

// podSchema holds the objects that others are found from.
type podSchema struct{ pod, spec, container, volume, mount *podObject }

// podObjects has the fields of core/v1 as of 1.34, from Kubernetes' API reference.
// A later field does no harm, since a key is at fault only if it frontend.Resembles one of these.
var podObjects = sync.OnceValue(func() podSchema {
	probe := newPodObject("a probe").
		with(yaml.Map, nil, "exec grpc httpGet tcpSocket").
		with(yaml.Int, nil, "failureThreshold initialDelaySeconds periodSeconds successThreshold terminationGracePeriodSeconds timeoutSeconds")
	port := newPodObject("a port", "containerPort").
		with(yaml.Int, nil, "containerPort hostPort").
		with(yaml.String, nil, "hostIP name protocol")
	variable := newPodObject("a variable", "name").
		with(yaml.Unknown, nil, "name value").
		with(yaml.Map, nil, "valueFrom")
	mount := newPodObject("a mount", "name", "mountPath").
		with(yaml.String, nil, "mountPath mountPropagation name recursiveReadOnly subPath subPathExpr").
		with(yaml.Bool, nil, "readOnly")
	resources := newPodObject("resources").with(yaml.Map, nil, "limits requests").with(yaml.List, nil, "claims")
	// Its own keys are not checked, but those of a container that have slipped into it are found.
	security := newPodObject("securityContext")
	container := newPodObject("a container", "name", "image").
		with(yaml.String, nil, "image imagePullPolicy name restartPolicy terminationMessagePath terminationMessagePolicy workingDir").
		with(yaml.Bool, nil, "stdin stdinOnce tty").
		with(yaml.Unknown, nil, "args command").
		with(yaml.List, nil, "envFrom resizePolicy restartPolicyRules volumeDevices").
		with(yaml.Map, nil, "lifecycle").
		with(yaml.Map, probe, "livenessProbe readinessProbe startupProbe").
		with(yaml.Map, resources, "resources").
		with(yaml.Map, security, "securityContext").
		with(yaml.List, port, "ports").
		with(yaml.List, variable, "env").
		with(yaml.List, mount, "volumeMounts")
	volume := newPodObject("a volume", "name").
		with(yaml.String, nil, "name").
		with(yaml.Map, newPodObject("hostPath", "path").with(yaml.String, nil, "path type"), "hostPath").
		with(yaml.Map, nil, "awsElasticBlockStore azureDisk azureFile cephfs cinder configMap csi downwardAPI emptyDir ephemeral fc "+
			"flexVolume flocker gcePersistentDisk gitRepo glusterfs image iscsi nfs persistentVolumeClaim photonPersistentDisk "+
			"portworxVolume projected quobyte rbd scaleIO secret storageos vsphereVolume")
	spec := newPodObject("spec", "containers").
		with(yaml.String, nil, "dnsPolicy hostname hostnameOverride nodeName preemptionPolicy priorityClassName restartPolicy "+
			"runtimeClassName schedulerName serviceAccount serviceAccountName subdomain").
		with(yaml.Bool, nil, "automountServiceAccountToken enableServiceLinks hostIPC hostNetwork hostPID hostUsers setHostnameAsFQDN shareProcessNamespace").
		with(yaml.Int, nil, "activeDeadlineSeconds priority terminationGracePeriodSeconds").
		with(yaml.List, nil, "ephemeralContainers hostAliases imagePullSecrets readinessGates resourceClaims schedulingGates tolerations topologySpreadConstraints").
		with(yaml.Map, nil, "affinity dnsConfig nodeSelector os overhead").
		with(yaml.Map, resources, "resources").
		with(yaml.Map, security, "securityContext").
		with(yaml.List, container, "containers initContainers").
		with(yaml.List, volume, "volumes")
	pod := newPodObject("the top level", "spec").
		with(yaml.Map, metadataObject(), "metadata").
		with(yaml.Map, spec, "spec")
	return podSchema{pod: pod, spec: spec, container: container, volume: volume, mount: mount}
})

func metadataObject(required ...string) *podObject {
	return newPodObject("metadata", required...).
		with(yaml.String, nil, "generateName name namespace").
		with(yaml.Map, nil, "annotations labels")
}

// workloadObject describes a document in which some keys lead to a pod's spec.
func workloadObject(specPath []string, static bool) *podObject {
	object := newPodObject("", "spec").with(yaml.Map, metadataObject(), "metadata").with(yaml.Map, podObjects().spec, "spec")
	for i := len(specPath) - 2; i >= 0; i-- {
		object.noun = strings.Join(specPath[:i+1], ".")
		object = newPodObject("", specPath[i]).with(yaml.Map, object, specPath[i])
	}
	object.noun = podObjects().pod.noun
	if static {
		// The API server can make up a name, and the kubelet cannot.
		object.required = append(object.required, "metadata")
		return object.with(yaml.Map, metadataObject("name"), "metadata")
	}
	return object.with(yaml.Map, metadataObject(), "metadata")
}
