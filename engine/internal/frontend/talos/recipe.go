package talos

import (
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
	"github.com/kubevet/kubevet/engine/internal/syntax/yamlpatch"
)

// role is a machine's type.
type role string

const (
	controlPlane role = "controlplane"
	worker       role = "worker"
	// anyRole is that of a machine whose type the tree does not give.
	anyRole role = ""
)

func roleOf(word string) role {
	switch word {
	case "controlplane", "init":
		return controlPlane
	case "worker", "join":
		return worker
	}
	return anyRole
}

// base is what the first patch is applied to.
type base uint8

const (
	// unknownBase is a configuration that is not in the tree.
	unknownBase base = iota
	// noBase is for a recipe whose first layer is a whole configuration.
	noBase
	// generatedBase is what Talos's own generator gives.
	generatedBase
	// amendedBase is that, with additions by another tool that are not known.
	amendedBase
)

// recipe is how the configuration of some machines comes about.
type recipe struct {
	cluster *model.Cluster
	name    string
	role    role
	// from is the file that says so, at the anchor.
	from   *model.File
	anchor source.Span
	base   base
	layers []*layer
	// release is the one that the machines run, and contract the one that their configuration is generated for.
	release, contract release
	// expands says that the tool expands variables in its patches, and isWhole that nothing else patches its result.
	expands, isWhole bool
	// mayLag says that the generator may be older than the machines, as a provider of Terraform often is.
	mayLag  bool
	remarks []model.Remark
}

// layer is a patch or a whole configuration. It has no nodes if it is not known.
type layer struct {
	// file is nil for a patch that a tool makes from its own settings.
	file  *model.File
	nodes []*yaml.Node
	// unknown says that it, or a part of it, could not be read.
	unknown bool
}

func layerOf(file *model.File) *layer {
	if file == nil {
		return &layer{unknown: true}
	}
	l := &layer{file: file, unknown: file.Broken != nil || file.Opaque || file.Caveat == model.Templated}
	for _, d := range file.Documents {
		l.nodes, l.unknown = append(l.nodes, d.Node), l.unknown || d.Node.Is(yaml.Unknown)
	}
	isBroken := file.Damage != nil || file.Broken != nil && file.Broken.IsFault() && file.Name == path.Base(file.Path)
	if l.unknown && !file.Ours && file.Text.Len() > 0 && !isBroken && !looksLikeFirstKind(frontend.Header{}, file.Text.String()) {
		// Whatever it is, it says nothing of a component.
		return &layer{file: file}
	}
	return l
}

// isWhole reports whether the layer is a whole configuration.
func (l *layer) isWhole() bool {
	return slices.ContainsFunc(l.nodes, func(node *yaml.Node) bool {
		return node.Get("version").String() == apiVersion && node.Get("machine") != nil
	})
}

// cost bounds the work of applying the layers, as a number of bytes. Each document and each operation
// may copy what the earlier ones have made, which is much quicker than reading it.
func (r *recipe) cost() int {
	const copiesPerReading = 100
	bytes, steps := 0, 0
	for _, l := range r.layers {
		for _, node := range l.nodes {
			bytes, steps = bytes+node.Raw.Len(), steps+max(1, len(node.Items))
		}
	}
	return bytes * max(1, steps/copiesPerReading)
}

func (r *recipe) hasUnknownLayer() bool {
	return slices.ContainsFunc(r.layers, func(l *layer) bool { return l.unknown })
}

func (r *recipe) usesKind(kind string) bool {
	return slices.ContainsFunc(r.layers, func(l *layer) bool {
		return slices.ContainsFunc(l.nodes, func(node *yaml.Node) bool { return node.Get("kind").String() == kind })
	})
}

// cook applies the layers in order.
func (r *recipe) cook() *config {
	c := &config{remarks: distribution.Remarks{By: "Talos", List: slices.Clone(r.remarks)}, exact: r.base == generatedBase || r.base == noBase}
	if r.base >= generatedBase {
		c.documents = generate(r.role, func(kind string) bool {
			return r.contract.minor >= kindsSince || r.contract.minor == 0 && r.usesKind(kind)
		})
	}
	if r.base == generatedBase && r.contract.minor >= severalDocumentsSince {
		c.documents = append(c.documents, document{kind: "HostnameConfig", node: &yaml.Node{Kind: yaml.Map}})
	}
	for _, l := range r.layers {
		c.exact = c.exact && !l.unknown
		r.checkRepeatedDocuments(c, l)
		for _, node := range l.nodes {
			if yamlpatch.IsOperations(node) {
				c.operate(node, r.base != unknownBase)
			} else if node.Is(yaml.Map) {
				r.checkDirectives(c, node)
				c.merge(node)
			}
		}
	}
	return c
}

// checkRepeatedDocuments remarks on a file that has one document twice. Other tools than Talos's own may take its documents one by one.
func (r *recipe) checkRepeatedDocuments(c *config, l *layer) {
	if r.base != generatedBase && r.base != noBase || l.file == nil || hasHiddenBranches(l.file.Text.Span()) {
		return
	}
	first := map[document]source.Span{}
	for _, node := range l.nodes {
		id := documentOf(node)
		if id.node = nil; !node.Is(yaml.Map) || isDeletion(node) || id.kind != "" && !isKind(id.kind) {
			continue
		}
		if earlier, repeated := first[id]; repeated {
			c.remarks.Add(model.Remark{Kind: "failedPatches", Cause: "twice", Span: head(node), Related: []source.Note{{Span: earlier, Message: "the first one"}}})
		}
		first[id] = head(node)
	}
}

// hasHiddenBranches reports whether a place lies in a template whose statements are comments to YAML, as makejinja's often are.
// The text then has all its branches at once.
func hasHiddenBranches(at source.Span) bool {
	return !at.IsZero() && strings.Contains(at.File.Content, "#%")
}

// checkDirectives remarks on a $patch that the tool takes for a variable, and on a $$patch that nothing expands.
func (r *recipe) checkDirectives(c *config, node *yaml.Node) {
	for _, entry := range node.Members() {
		at := entry.Key.Span()
		if entry.Key.String() != directive || at.IsZero() {
			r.checkDirectives(c, entry.Value)
			continue
		}
		switch escaped := strings.Contains(at.String(), "$$"); {
		case r.expands && !escaped:
			c.remarks.Add(model.Remark{Kind: "failedPatches", Cause: "unescaped", Span: at})
		case !r.expands && escaped && r.base == generatedBase && at.File.Path != r.from.Path:
			c.remarks.Add(model.Remark{Kind: "failedPatches", Cause: "escaped", Span: at})
		}
	}
	for _, item := range node.Elements() {
		r.checkDirectives(c, item)
	}
}

// networkPatch returns the patch that a tool's own settings for the network amount to. Each may be nil.
func networkPatch(contract release, podSubnets, serviceSubnets, dnsDomain *yaml.Node) *layer {
	network := &yaml.Node{Kind: yaml.Map}
	for i, value := range []*yaml.Node{podSubnets, serviceSubnets, dnsDomain} {
		if value != nil {
			network = yaml.WithEntry(network, source.Plain([]string{"podSubnets", "serviceSubnets", "dnsDomain"}[i]), value)
		}
	}
	if contract.minor >= kindsSince {
		return &layer{nodes: []*yaml.Node{yaml.WithEntry(network, source.Plain("kind"), yaml.NewString(source.Plain("KubeNetworkConfig")))}}
	}
	return &layer{nodes: []*yaml.Node{yaml.Nest(network, "cluster", "network")}}
}
