package pod

import (
	"regexp"
	"slices"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
	"github.com/kubevet/kubevet/engine/internal/syntax/yamlpatch"
)

func podFault(cause string, at *yaml.Node, related ...source.Note) model.Remark {
	return model.Remark{Kind: "podFaults", Cause: cause, Name: at.String(), Span: at.Span(), Related: related}
}

// placeFaults remarks on a workload that lies among the static pods but is not run as one.
// The kubelet reads the first document of a file there, and takes nothing but a Pod.
func (p *pod) placeFaults(workload *yaml.Node) []model.Remark {
	if !p.file.IsManifest() {
		return nil
	}
	at := slices.IndexFunc(p.file.Documents, func(d model.Document) bool { return d.Node == workload })
	switch kind := workload.Get("kind"); {
	case yamlpatch.PodSpecPath(kind.String()) == nil:
		return nil // reported as a wrong kind
	case kind.String() != "Pod":
		return []model.Remark{podFault("other-kind", kind)}
	case at != 0:
		return []model.Remark{podFault("not-first", kind)}
	}
	return nil
}

// volumeFaults remarks on what makes the kubelet refuse a whole static pod.
func (p *pod) volumeFaults() []model.Remark {
	faults := repeats(p.spec.Get("volumes"), "name", "repeated-volume")
	if !p.file.IsManifest() {
		return faults
	}
	for _, volume := range p.spec.Get("volumes").Elements() {
		if slices.ContainsFunc([]string{"configMap", "secret", "persistentVolumeClaim"}, func(key string) bool { return volume.Get(key) != nil }) {
			faults = append(faults, podFault("api-object", volume.Get("name")))
		}
	}
	return faults
}

// mountFaults does the same for one container's mounts.
func (p *pod) mountFaults(spec *yaml.Node) []model.Remark {
	faults := repeats(spec.Get("volumeMounts"), "mountPath", "repeated-path")
	// A pod without any volumes may be a patch.
	if volumes := p.spec.Get("volumes"); p.spec.Open || p.volumesOpen || volumes == nil && !p.whole {
		return faults
	}
	for _, mount := range spec.Get("volumeMounts").Elements() {
		if name := mount.Get("name"); name.Is(yaml.String) && name.Value.Known() && p.volumes[name.String()] == nil {
			faults = append(faults, podFault("no-volume", name))
		}
	}
	return faults
}

func repeats(list *yaml.Node, key, cause string) []model.Remark {
	var faults []model.Remark
	first := map[string]*yaml.Node{}
	for _, item := range list.Elements() {
		value := item.Get(key)
		if earlier := first[value.String()]; earlier != nil {
			faults = append(faults, podFault(cause, value, source.Note{Span: earlier.Span(), Message: "the first one"}))
		} else if value.Is(yaml.String) && value.Value.Known() {
			first[value.String()] = value
		}
	}
	return faults
}

var shellReference = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:^|[^$])(\$\{(\w+)\}|\$(\w+))`) })

// ownReference matches the usual names of what a pod learns of itself. Any other may be for a tool such as kustomize.
var ownReference = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\(((?:NODE|HOST|POD)_(?:NAME|IP))\)`) })

// undefined remarks on each such $(NAME) that the container has no variable for.
func (p *pod) undefined(spec *yaml.Node) (remarks []model.Remark) {
	variables := spec.Get("env")
	if !p.whole || p.patch || spec.Open || spec.Get("envFrom") != nil || variables != nil && (variables.Open || !variables.Is(yaml.List)) {
		return nil
	}
	for _, item := range slices.Concat(spec.Get("command").Elements(), spec.Get("args").Elements()) {
		word := p.Placeholders.Restore(wordOf(item))
		for _, match := range ownReference().FindAllStringSubmatchIndex(word.String(), -1) {
			name, written := word.String()[match[2]:match[3]], word.Slice(match[0], match[1])
			mayBeIt := func(variable *yaml.Node) bool {
				given := variable.Get("name").Text()
				return given.Len() == 0 || !given.Known() || given.String() == name
			}
			if !slices.ContainsFunc(variables.Elements(), mayBeIt) {
				remarks = append(remarks, model.Remark{Kind: "unexpandedVariables", Name: name, Value: written.String(), Cause: "undefined", Span: written.Span()})
			}
		}
	}
	return remarks
}

// unexpanded remarks on each $NAME that only a shell would replace with what the cluster puts in the container's variable.
func (p *pod) unexpanded(spec *yaml.Node) []model.Remark {
	fromCluster := map[string]bool{}
	for _, variable := range spec.Get("env").Elements() {
		fromCluster[p.Placeholders.Restore(variable.Get("name").Text()).String()] = variable.Get("valueFrom") != nil
	}
	items := slices.Concat(spec.Get("command").Elements(), spec.Get("args").Elements())
	if len(fromCluster) == 0 || slices.ContainsFunc(items, func(item *yaml.Node) bool { return takesScript(item.String()) }) {
		return nil
	}
	var remarks []model.Remark
	for _, item := range items {
		word := p.Placeholders.Restore(wordOf(item))
		for _, match := range shellReference().FindAllStringSubmatchIndex(word.String(), -1) {
			name, written := word.String()[max(match[4], match[6]):max(match[5], match[7])], word.Slice(match[2], match[3])
			if fromCluster[name] {
				remarks = append(remarks, model.Remark{Kind: "unexpandedVariables", Name: name, Value: written.String(), Span: written.Span()})
			}
		}
	}
	return remarks
}
