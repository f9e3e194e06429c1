package clusterapi

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// This file has what Cluster API's webhooks refuse in an object, and what its controllers pass over.
// Source: bootstrap/kubeadm/webhooks/admission and controlplane/kubeadm/webhooks/admission of Cluster API 1.14.

// requirement returns a remark whose subject and problem make a clause. The rule cluster-api-requirement words it.
func requirement(outcome distribution.Outcome, at source.Span, subject, problem, remedy string) model.Remark {
	return model.Remark{Kind: "unmetRequirements", By: product, Cause: string(outcome), Span: at, Name: subject, Value: problem, Suggestion: remedy}
}

func (c *checker) unmet(at source.Span, subject, problem, remedy string) {
	c.Add(requirement(distribution.Refused, at, subject, problem, remedy))
}

func (c *checker) checkRequirements() {
	for _, file := range c.spec.Get("files").Elements() {
		if from, given := file.Entry("contentFrom"); given && from.Value.Is(yaml.Map) && hasLiteral(file.Get("content")) {
			c.unmet(from.Key.Span(), "The file", "has both content and contentFrom", "Keep one.")
		}
	}
	for _, install := range repeated(c.spec.Get("files"), "path") {
		c.unmet(install.Span(), "files", "has "+install.String()+" twice", "Join the two, even if one only appends.")
	}
	c.checkFormat()
	switch c.kind {
	case configTemplateKind:
		c.checkWorker()
	case controlKind:
		c.checkControlPlane()
		fallthrough
	case controlTemplateKind:
		c.checkTimeouts()
	}
}

// hasLiteral reports whether a string is surely not empty.
func hasLiteral(value *yaml.Node) bool {
	return strings.Join(source.Literals(value.String()), "") != ""
}

func (c *checker) checkFormat() {
	format := c.spec.Get("format")
	if format.String() != "ignition" {
		isOther := format.String() == "cloud-config" || format == nil && c.whole && !c.open && !distribution.IsOpen(c.spec)
		if ignition, given := c.spec.Entry("ignition"); given && len(ignition.Value.Entries) > 0 && isOther {
			c.unmet(ignition.Key.Span(), "ignition", "is set, but the format is cloud-config", "Add format: ignition.")
		}
		return
	}
	for _, file := range c.spec.Get("files").Elements() {
		if encoding := file.Get("encoding"); strings.HasPrefix(encoding.String(), "gzip") {
			c.unmet(encoding.Span(), "encoding", "cannot be "+encoding.String()+" with the format ignition", "Use base64.")
		}
	}
	if commands, given := c.spec.Entry("bootCommands"); given && commands.Value.Is(yaml.List) {
		c.unmet(commands.Key.Span(), "bootCommands", "cannot be set with the format ignition", "Move them to preKubeadmCommands.")
	}
}

// checkWorker remarks on the arguments that workers never get, since they only join.
func (c *checker) checkWorker() {
	args, given := c.spec.Get(initKey, "nodeRegistration").Entry("kubeletExtraArgs")
	joining := c.spec.Get(joinKey, "nodeRegistration", "kubeletExtraArgs")
	if !given || distribution.IsOpen(joining) || mayHide(c.spec, joinKey, "nodeRegistration", "kubeletExtraArgs") {
		return
	}
	has := argumentNames(joining)
	if lost := slices.DeleteFunc(argumentNames(args.Value), func(name string) bool { return slices.Contains(has, name) }); len(lost) > 0 && !c.open {
		c.Add(requirement(distribution.Dropped, args.Key.Span(), "initConfiguration", "gives "+lost[0]+" to workers, which only join", "Move it to joinConfiguration."))
	}
}

func argumentNames(args *yaml.Node) (names []string) {
	for _, entry := range args.Members() {
		names = append(names, entry.Key.String())
	}
	for _, item := range args.Elements() {
		names = append(names, item.Get("name").String())
	}
	return names
}

var wholeVersion = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^v?\d+\.\d+\.\d+([-+].*)?$`) })

func (c *checker) checkControlPlane() {
	spec := c.object.Get("spec")
	if version := spec.Get("version"); version.Text().Known() && catalog.MinorIn(version.String()) != 0 && !wholeVersion().MatchString(version.String()) {
		c.unmet(version.Span(), "version", "is no semantic version", "Give its patch too, as in v1.34.0.")
	}
	stacked := c.whole && !c.spec.Get(clusterKey, "etcd", "external").Is(yaml.Map) && !mayHide(c.spec, clusterKey, "etcd", "external")
	if count, err := strconv.Atoi(spec.Get("replicas").String()); err == nil && count%2 == 0 && count > 0 && stacked {
		c.unmet(spec.Get("replicas").Span(), "replicas", "is even, and etcd runs on these machines", "Give an odd number.")
	}
}

func (c *checker) checkTimeouts() {
	const name = "controlPlaneComponentHealthCheckSeconds"
	first, joining := c.spec.Get(initKey, "timeouts", name), c.spec.Get(joinKey, "timeouts", name)
	if joining == nil {
		first, joining = joining, first
	}
	if joining.Is(yaml.Int) && (first == nil && c.whole && !mayHide(c.spec, initKey, "timeouts", name) && !mayHide(c.spec, joinKey, "timeouts", name) || first.Is(yaml.Int) && first.String() != joining.String()) {
		c.unmet(joining.Span(), name, "differs between initConfiguration and joinConfiguration", "Give both the same value.")
	}
}

// mayHide reports whether a placeholder may stand for what lies at some keys.
func mayHide(node *yaml.Node, keys ...string) bool {
	for _, key := range keys {
		if node.Get(key) == nil {
			return distribution.IsOpen(node)
		}
		node = node.Get(key)
	}
	return node.Is(yaml.Unknown)
}
