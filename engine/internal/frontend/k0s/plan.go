package k0s

import (
	"cmp"
	"slices"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// plan joins the command lines of k0s with the ClusterConfigs that stand alone.
func plan(site *frontend.Site) {
	starts := site.Take(k0s)
	if len(starts) == 0 {
		return
	}
	var clusters []*cluster
	var commands []*model.Launch
	byFile, byPath := map[*model.File]*cluster{}, map[string][]*cluster{}
	for _, start := range starts {
		if len(start.Config) == 0 {
			commands = append(commands, start)
		} else {
			document := start.Config[0]
			c := clusterIn(document.File, document.Node.Get("metadata", "name").Text(), document.Node)
			clusters, byFile[start.From], byPath[start.From.Path] = append(clusters, c), c, append(byPath[start.From.Path], c)
		}
	}
	type command struct {
		anchor source.Span
		words  int
	}
	seen := map[command]bool{}
	for _, start := range commands {
		// Two front ends find the commands of a script.
		h, runs := hostOf(start)
		key := command{start.Anchor, len(start.Args)}
		if !runs || seen[key] && start.From.Format == model.Script {
			continue
		}
		seen[key] = true
		var c *cluster
		if own := byPath[start.From.Path]; len(own) == 1 {
			c = own[0]
		} else if h.role&controller != 0 {
			named := cmp.Or(distribution.LastOption(h.words, "-c", "--config").Value.String(), configPath)
			c = byFile[site.Index.Through(start.From, start.Container, named, func(file *model.File) bool { return byFile[file] != nil }).File]
		}
		if c == nil {
			c = clusterIn(start.From, source.Text{}, yaml.NewUnknown(source.Span{}))
			clusters = append(clusters, c)
		}
		if c.hosts = append(c.hosts, h); c.Version.Len() == 0 {
			c.Version = start.Version
		}
	}
	site.Plans = slices.Clip(site.Plans)
	for _, c := range clusters {
		site.Plans = append(site.Plans, c.plans(&site.Set)...)
	}
}

// hostOf reads a command line, and reports whether it starts or installs a node.
func hostOf(start *model.Launch) (h host, runs bool) {
	var words []source.Text
	given := role(0)
	for _, arg := range start.Args {
		switch word := arg.String(); {
		case given == 0 && (word == "controller" || word == "server"):
			given = controller
		case given == 0 && word == "worker":
			given = worker
		case word != "install":
			words = append(words, arg.Text)
		}
	}
	if given == 0 && distribution.LastOption(words, "--kubelet-extra-args", "--labels", "--taints").Words != nil {
		// The role is not known, but these options are a worker's.
		given = worker
	}
	h = newHost(given, words)
	h.anchor, h.from, h.files = start.Anchor, start.From, start.Files
	return h, given != 0 && (!start.Dormant || start.Conditional)
}
