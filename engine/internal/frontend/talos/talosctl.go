package talos

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/frontend/command"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/shell"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// This file reads the commands of talosctl that take patches.
// Source: the help of talosctl 1.12.6, and siderolabs/talos, pkg/machinery/config/configpatcher.

// action is what a command applies its patches to.
type action uint8

const (
	noAction action = iota
	// generates is a configuration that it generates for each role.
	generates
	// patchesFile is the configuration in a file.
	patchesFile
	// patchesMachine is that of a running machine.
	patchesMachine
)

// call is a command line of talosctl.
type call struct {
	action  action
	words   []source.Text
	options map[string][]source.Text
	// open says that an unknown word may stand for more options.
	open bool
}

// switches are the options that take no value.
var switches = []string{"force", "insecure", "i", "dry-run", "persist", "with-docs", "with-examples", "with-kubespan", "with-cluster-discovery"}

func parseCall(args []source.Text) call {
	c := call{options: map[string][]source.Text{}}
	for i := 0; i < len(args); i++ {
		key, value, hasValue := args[i].Cut("=")
		name := strings.TrimLeft(key.String(), "-")
		// -f is the file of apply-config, and forces the others. -p is a patch, but for gen.
		isSwitch := slices.Contains(switches, name) || len(c.words) > 0 && c.words[0].String() == "gen" && (name == "f" || name == "p")
		switch {
		case name == key.String():
			c.words = append(c.words, args[i])
			continue
		case isSwitch:
			continue
		case !hasValue && i+1 < len(args) && !strings.HasPrefix(args[i+1].String(), "--"):
			i++
			value = args[i]
		}
		if slices.Contains([]string{"p", "patch", "patch-file"}, name) {
			name = "config-patch"
		}
		name = strings.NewReplacer("controlplanes", "control-plane", "workers", "worker").Replace(name)
		c.options[name] = append(c.options[name], value)
	}
	c.classify()
	return c
}

// classify sets the action, and leaves of the words those after the subcommand.
func (c *call) classify() {
	for i, word := range c.words {
		next := c.words[min(i+1, len(c.words)-1)].String()
		isConfig := func(word string) bool { return word == "machineconfig" || word == "mc" }
		taken, operands := 2, 0
		switch word := word.String(); {
		case word == "gen" && next == "config", isConfig(word) && next == "gen":
			c.action, operands = generates, 2
		case word == "cluster" && next == "create":
			c.action, operands = generates, 1
		case isConfig(word) && next == "patch":
			c.action, operands = patchesFile, 1
		case word == "apply-config", word == "apply":
			c.action, taken = patchesFile, 1
		case word == "patch" && isConfig(next):
			c.action = patchesMachine
		default:
			continue
		}
		c.words = c.words[i+taken:]
		c.open = slices.ContainsFunc(c.words[min(operands, len(c.words)):], func(word source.Text) bool { return !word.Known() })
		return
	}
}

func (c call) last(names ...string) (value source.Text) {
	for _, name := range names {
		if values := c.options[name]; len(values) > 0 {
			value = values[len(values)-1]
		}
	}
	return value
}

func (c call) operand() source.Text {
	if len(c.words) == 0 {
		return source.Text{}
	}
	return c.words[0]
}

// fileOfPatch returns the path that the value of an option names, if it is no patch itself.
func fileOfPatch(value source.Text) (string, bool) {
	name, isFile := strings.CutPrefix(value.String(), "@")
	return name, isFile || !strings.ContainsAny(name, "\n ") && !strings.HasPrefix(name, "[") && !strings.HasPrefix(name, "{")
}

func readScript(m *frontend.Machine, script shell.Script) (found bool) {
	for _, c := range script.Calls {
		words, _ := command.Unwrap(c.Words, nil)
		if len(words) == 0 || path.Base(words[0].String()) != "talosctl" {
			continue
		}
		parsed := parseCall(words[1:])
		if parsed.action == noAction {
			continue
		}
		for _, value := range slices.Concat(parsed.options["config-patch"], parsed.options["config-patch-control-plane"], parsed.options["config-patch-worker"]) {
			if _, isFile := fileOfPatch(value); !isFile {
				readInline(m, value)
			}
		}
		start := newStart(m.Outer, words[0].Span())
		start.Args, m.Set.Launches = model.Args(words[1:]), append(m.Set.Launches, start)
		found = true
	}
	return found
}

// commands makes recipes of the commands of one file, each of which may go on from what an earlier one has written.
type commands struct {
	*planner
	recipes []*recipe
	// written holds the recipe of each file that a command has written, by its base name.
	written map[string]*recipe
	// patched holds those that a later command has added to, and applied those that one has used as they are.
	patched, applied map[*recipe]bool
}

func (p *planner) recipesOfCommands(starts []*model.Launch) (recipes []*recipe) {
	for len(starts) > 0 {
		from := starts[0].From.Path
		c := commands{planner: p, written: map[string]*recipe{}, patched: map[*recipe]bool{}, applied: map[*recipe]bool{}}
		for len(starts) > 0 && starts[0].From.Path == from {
			c.follow(starts[0])
			starts = starts[1:]
		}
		recipes = append(recipes, slices.DeleteFunc(c.recipes, func(r *recipe) bool {
			return c.patched[r] && !c.applied[r] || !slices.ContainsFunc(r.layers, func(l *layer) bool { return len(l.nodes) > 0 && l.file != nil })
		})...)
	}
	return recipes
}

func (c *commands) follow(start *model.Launch) {
	var args []source.Text
	for _, arg := range start.Args {
		args = append(args, arg.Text)
	}
	line := parseCall(args)
	patches := func(option string) (layers []*layer) {
		for _, value := range line.options[option] {
			layers = append(layers, c.patch(start.From, value))
		}
		return layers
	}
	shared := patches("config-patch")
	if line.open {
		shared = append(shared, c.take(nil))
	}
	if line.action != generates {
		c.patchExisting(start, line, shared)
		return
	}
	cluster := model.NewCluster(line.operand(), start.From.Path)
	cluster.Version = line.last("kubernetes-version")
	contract := releaseIn(line.last("talos-version"))
	var domain *yaml.Node
	if given := line.last("dns-domain"); given.Len() > 0 {
		domain = yaml.NewString(given)
	}
	for _, r := range []role{controlPlane, worker} {
		types := line.last("t", "output-types")
		if types.Len() > 0 && types.Known() && !strings.Contains(types.String(), string(r)) {
			continue
		}
		own := patches("config-patch-" + map[role]string{controlPlane: "control-plane", worker: "worker"}[r])
		made := &recipe{
			cluster: cluster, name: string(r), role: r, from: start.From, anchor: start.Anchor, base: generatedBase, contract: contract,
			layers: slices.Concat([]*layer{networkPatch(contract, nil, nil, domain)}, shared, own),
		}
		c.recipes, c.written[string(r)+".yaml"] = append(c.recipes, made), made
		if types.String() == string(r) {
			c.written[path.Base(line.last("o", "output").String())] = made
		}
	}
}

// patchExisting follows a command that patches a file or a machine.
func (c *commands) patchExisting(start *model.Launch, line call, patches []*layer) {
	made := &recipe{name: start.From.Path, from: start.From}
	name := cmp.Or(line.last("f", "file").String(), line.operand().String())
	earlier := c.written[path.Base(name)]
	switch {
	case line.action == patchesMachine:
	case earlier != nil && len(patches) == 0:
		c.applied[earlier] = true
	case earlier != nil:
		*made, c.patched[earlier] = *earlier, true
	case len(patches) > 0:
		if file := c.Index.Find(start.From, name, nil).File; file != nil && layerOf(file).isWhole() && !slices.ContainsFunc(patches, func(l *layer) bool { return l.file == nil }) {
			made.name, made.base, made.layers = file.Path, noBase, []*layer{c.take(file)}
		}
	}
	if len(patches) == 0 {
		return
	}
	made.anchor = start.Anchor
	c.stack(made, made.layers, patches)
	c.recipes = append(c.recipes, made)
	if output := line.last("o", "output"); output.Len() > 0 {
		c.written[path.Base(output.String())] = made
	}
}

func (c *commands) patch(from *model.File, value source.Text) *layer {
	name, isFile := fileOfPatch(value)
	if !isFile {
		return c.takeInline(value)
	}
	if source.HasHole(path.Base(name)) {
		return c.take(nil)
	}
	return c.take(c.Index.Find(from, name, nil).File)
}
