package k3s

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog/naming"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// k3d runs each node of a k3s cluster in a container.
const k3d model.Provider = "k3d"

// maxK3dNodes is how many nodes of each role are told apart.
const maxK3dNodes = 16

// filtered is an argument or a volume, with the filters that pick its nodes.
type filtered struct {
	source.Text
	filters []string
	// item says how an argument is removed.
	item model.Item
}

// k3dCluster is what k3d's file or command line says.
type k3dCluster struct {
	model.Cluster
	anchor        source.Span
	counts        map[role]string
	args, volumes []filtered
	// files holds the destination of each file, and contents what is written there or the path of the original.
	files    []filtered
	contents []source.Text
}

func isK3d(h frontend.Header) bool { return h.Group() == "k3d.io" }

func readK3d(d *frontend.Documents, config *yaml.Node) bool {
	c := k3dCluster{anchor: config.Get("kind").Span(), counts: map[role]string{server: config.Get("servers").String(), agent: config.Get("agents").String()}}
	c.identify(cmp.Or(config.Get("metadata", "name"), config.Get("name")).Text(), config.Get("image").Text(), d.File.Path)
	items := func(list *yaml.Node, key string) (all []filtered) {
		for _, item := range list.Elements() {
			entry, _ := item.Entry(key)
			f := filtered{Text: entry.Value.Text(), item: model.Item{Key: entry.Key, InMap: true}}
			for _, filter := range item.Get("nodeFilters").Elements() {
				f.filters = append(f.filters, filter.String())
			}
			all = append(all, f)
		}
		if list != nil && list.Open {
			all = append(all, filtered{Text: source.Hole(key, list.Span())})
		}
		return all
	}
	own := config.Get("options", "k3s")
	c.args, c.volumes, c.files = items(own.Get("extraArgs"), "arg"), items(config.Get("volumes"), "volume"), items(config.Get("files"), "destination")
	for _, file := range config.Get("files").Elements() {
		c.contents = append(c.contents, file.Get("source").Text())
	}
	// Before v1alpha3 each role had a list of its own.
	for _, list := range [][2]string{{"extraServerArgs", "server:*"}, {"extraAgentArgs", "agent:*"}} {
		for _, item := range own.Get(list[0]).Elements() {
			c.args = append(c.args, filtered{Text: item.Text(), filters: []string{list[1]}})
		}
	}
	keep(d.Reader, c.starts(d.Reader, d.File)...)
	return true
}

// k3dCommand reads k3d cluster create.
func k3dCommand(m *frontend.Machine, words []source.Text) []*model.Launch {
	args := words[3:]
	last := func(names ...string) source.Text {
		if values := optionValues(args, names...); len(values) > 0 {
			return values[len(values)-1]
		}
		return source.Text{}
	}
	c := k3dCluster{anchor: words[0].Span(), counts: map[role]string{server: last("--servers", "-s").String(), agent: last("--agents", "-a").String()}}
	var name source.Text
	if len(args) > 0 && !strings.HasPrefix(args[0].String(), "-") {
		name = args[0]
	}
	c.identify(name, last("--image", "-i"), m.Outer.Path)
	items := func(fallback string, names ...string) (all []filtered) {
		for _, text := range optionValues(args, names...) {
			at := strings.LastIndexByte(text.String(), '@')
			if at < 0 || fallback != "" {
				all = append(all, filtered{Text: text, filters: strings.Fields(fallback)})
			} else {
				all = append(all, filtered{Text: text.Slice(0, at), filters: strings.Split(text.String()[at+1:], ";")})
			}
		}
		return all
	}
	c.args = slices.Concat(items("", "--k3s-arg"), items("server:*", "--k3s-server-arg"), items("agent:*", "--k3s-agent-arg"))
	c.volumes = items("", "--volume", "-v")
	starts := c.starts(m.Reader, m.Outer)
	for _, start := range starts {
		inPart(start, "k3d may be given a configuration file too")
	}
	return starts
}

func (c *k3dCluster) identify(name, image source.Text, path string) {
	c.Name, c.Path = cmp.Or(model.NameIn(name), "k3s-default"), path
	_, _, tag := naming.SplitImage(image)
	c.Version = naming.VersionIn(tag)
}

// starts returns one for each node that differs from those of its role before it.
func (c *k3dCluster) starts(r *frontend.Reader, outer *model.File) (starts []*model.Launch) {
	seen := map[string]bool{}
	for _, role := range []role{server, agent} {
		count, err := strconv.Atoi(c.counts[role])
		if err != nil && (role == server || c.counts[role] != "") {
			count = 1
		}
		for index := range min(count, maxK3dNodes) {
			picked := []byte(role)
			for _, item := range slices.Concat(c.args, c.volumes, c.files) {
				picked = strconv.AppendBool(picked, item.picks(role, index))
			}
			if !seen[string(picked)] {
				seen[string(picked)], starts = true, append(starts, c.start(r.NewMachine(outer), role, index))
			}
		}
	}
	return starts
}

func (c *k3dCluster) start(m *frontend.Machine, role role, index int) *model.Launch {
	start := newStart(k3s, m.File("/bin/k3s"), c.anchor, role)
	for _, arg := range c.args {
		if arg.picks(role, index) {
			start.Args = append(start.Args, model.Arg{Text: arg.Text, Item: &arg.item})
		}
	}
	for _, volume := range c.volumes {
		if parts := volume.Split(":"); volume.picks(role, index) && len(parts) > 1 {
			m.Set.Binds = append(m.Set.Binds, model.Bind{Machine: m.Name, Install: parts[1].String(), Path: parts[0].String()})
		}
	}
	for i, content := range c.contents {
		switch destination := c.files[i]; {
		case !destination.picks(role, index):
		case strings.Contains(content.String(), "\n"):
			m.Add(destination.String(), content)
		default:
			m.Set.Binds = append(m.Set.Binds, model.Bind{Machine: m.Name, Install: destination.String(), Path: content.String()})
		}
	}
	m.Found = true
	m.Finish()
	start.Provider, start.Node = k3d, &model.Node{Cluster: &c.Cluster, Name: fmt.Sprintf("%s-%d", role, index)}
	return start
}

// picks reports whether a node gets the item. A filter is all, or a role with indexes: server:*, agent:0,2 or agent:1-3.
func (f filtered) picks(role role, index int) bool {
	return len(f.filters) == 0 || slices.ContainsFunc(f.filters, func(filter string) bool {
		// k3d 4 wrote server[0].
		group, indexes, _ := strings.Cut(strings.NewReplacer("[", ":", "]", "").Replace(filter), ":")
		if group == "all" || strings.TrimSuffix(group, "s") != string(role) {
			return group == "all"
		}
		indexes, _, _ = strings.Cut(indexes, ":")
		return indexes == "*" || source.HasHole(indexes) || slices.ContainsFunc(strings.Split(indexes, ","), func(part string) bool {
			from, to, isRange := strings.Cut(part, "-")
			first, _ := strconv.Atoi(from)
			last, unbounded := strconv.Atoi(to)
			return index == first || isRange && index > first && (unbounded != nil || index <= last)
		})
	})
}
