package k0s

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
	"github.com/kubevet/kubevet/engine/internal/syntax/shell"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

func isK0smotron(h frontend.Header) bool {
	kinds := []string{"K0sControlPlane", "K0smotronControlPlane", "K0sControllerConfig", "K0sWorkerConfig"}
	return h.Group() == "k0smotron.io" && h.Kind == "Cluster" ||
		strings.HasSuffix(h.Group(), "cluster.x-k8s.io") && slices.Contains(kinds, strings.TrimSuffix(h.Kind, "Template"))
}

// readK0smotron reads a control plane or a group of workers. The workers' ClusterConfig is in another object.
func readK0smotron(d *frontend.Documents, object *yaml.Node) bool {
	spec := cmp.Or(object.Get("spec", "template", "spec"), object.Get("spec"))
	settings := cmp.Or(spec.Get("k0sConfigSpec"), spec)
	config := cmp.Or(settings.Get("k0s"), settings.Get("k0sConfig"), yaml.NewUnknown(source.Span{}))
	list := cmp.Or(settings.Get("args"), settings.Get("controlPlaneFlags"))
	var words []source.Text
	for _, item := range list.Elements() {
		words = append(words, shell.Words(item.Text())...)
	}
	if distribution.IsOpen(list) {
		words = append(words, distribution.MoreFlags("args").Text)
	}
	h := newHost(controller, words)
	if strings.HasPrefix(object.Get("kind").String(), "K0sWorker") {
		h.role = worker
	}
	c := newCluster(d, object.Get("metadata", "name").Text(), spec.Get("version").Text(), config)
	h.anchor, h.from = object.Get("kind").Span(), c.upload(d, cmp.Or(settings.Get("files"), &yaml.Node{Raw: object.Raw}))
	c.hosts, c.anchor = []host{h}, c.anchor.Or(h.anchor)
	return c.keep(d)
}
