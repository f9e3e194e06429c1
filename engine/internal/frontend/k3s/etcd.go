package k3s

import (
	"strconv"
	"strings"
	"time"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// etcdFile returns the part of etcd's configuration file that the distribution makes of the items of etcd-arg.
func etcdFile(args []model.Arg) model.Document {
	node := &yaml.Node{Kind: yaml.Map}
	for _, arg := range args {
		if key, value, found := arg.Cut("="); found {
			key = key.From(key.Len() - len(strings.TrimLeft(key.String(), "-")))
			node = yaml.WithEntry(node, key, etcdValue(strings.ToLower(key.String()), value))
		}
	}
	return model.Document{Kind: model.EtcdConfiguration, Node: node, Partial: true, Foreign: true}
}

// etcdValue gives a value the type that its text looks like, whatever type etcd wants.
// Source: ToConfigFile in pkg/daemons/executor of k3s-io/k3s.
func etcdValue(key string, value source.Text) *yaml.Node {
	text, node := value.String(), yaml.NewString(value)
	_, notNumber := strconv.Atoi(text)
	_, notDuration := time.ParseDuration(text)
	switch {
	case !value.Known():
		node.Kind = yaml.Unknown
	case text == "":
		node.Kind = yaml.Null
	case notNumber == nil:
		node.Kind = yaml.Int
	case notDuration == nil && signs.ContainsAny(key, []string{"time", "duration", "interval"}):
		// How a duration is written depends on the library of YAML that the release has.
		return yaml.NewUnknown(value.Span())
	case strings.EqualFold(text, "true"), strings.EqualFold(text, "false"):
		node.Kind, node.Value = yaml.Bool, source.Mapped(strings.ToLower(text), value.Span())
	default:
		if list, _ := yaml.Component.ParseDocument(value); list.Is(yaml.List) {
			return list
		}
	}
	return node
}
