package kubeadm

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/catalog/naming"
	"github.com/kubevet/kubevet/engine/internal/frontend/pod"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
	"github.com/kubevet/kubevet/engine/internal/syntax/yamlpatch"
)

// podPatching applies the patches of one static pod.
type podPatching struct {
	patching
	manifest
	component catalog.Component
	// explained says that a remark accounts for a container that cannot run.
	explained bool
	// shifted says that an operation has changed an item of the command whose index is not known.
	shifted bool
}

// patchPod turns the launch of a static pod into what its patches leave of it.
func (r run) patchPod(launch *model.Launch, section field, volumes []volume, files patchFolder) {
	p := podPatching{manifest: r.manifest(launch, section, volumes), component: launch.Component}
	p.node, p.before, p.after = p.root, p.forgetOrder, p.checkMerged
	p.apply(files)
	launch.Patches = files
	last := startOf(files[len(files)-1].Text)
	patched, faults := pod.ReadPatched(files[0], p.node, launch.Component)
	for _, fault := range faults {
		switch {
		case p.explained && slices.Contains([]string{"missing-key", "no-command", "no-program"}, fault.Cause):
		case fault.Cause == "no-volume" && slices.ContainsFunc(volumes, func(v volume) bool { return v.name == fault.Name && (v.optional || !fault.Span.IsZero()) }):
		case fault.Cause == "no-volume" && fault.Span.IsZero():
			p.refuse("lost-volume", fault.Name, "", p.placeOf(files, last, "spec", "volumes"))
		case fault.Span.IsZero() || files.holds(fault.Span):
			fault.Span = fault.Span.Or(last)
			p.remarks = append(p.remarks, fault)
		}
	}
	if patched != nil {
		p.take(launch, patched, files)
		p.checkMounts(launch, last)
	} else {
		// The component does not run. Its flags are still checked, as they were meant.
		launch.Args = append(launch.Args, p.writtenFlags(files)...)
	}
	if patched == nil || p.unknown || p.shifted {
		launch.Extent, launch.Why, launch.Container.MountsOpen = model.Likely, "kubeadm patches its manifest", true
	}
	for i, remark := range p.remarks {
		if remark.Cause == string(yamlpatch.MissingPath) && strings.HasSuffix(remark.Name, "/env") && launch.Component != catalog.Etcd {
			// kubeadm hands the machine's proxy variables to the pod.
			p.remarks[i].Cause = "missing-env"
		}
	}
	launch.Remarks = append(launch.Remarks, p.remarks...)
}

// forgetOrder opens a list before an operation counts its items, if their order or number is not known.
func (p *podPatching) forgetOrder(operation *yaml.Node) {
	for _, key := range []string{"path", "from"} {
		pointer := operation.Get(key).String()
		for _, at := range []string{"/spec/volumes", "/spec/containers/0/volumeMounts", "/spec/containers/0/command"} {
			rest, below := strings.CutPrefix(pointer, at+"/")
			step, _, deeper := strings.Cut(rest, "/")
			index, err := strconv.Atoi(step)
			inserts := operation.Get("op").String() == "add" && !deeper
			isCommand := strings.HasSuffix(at, "command")
			if !below || err != nil || inserts && (index == 0 || index == 1) || isCommand && (p.ordered || index == 0) {
				continue
			}
			old := yamlpatch.At(p.node, at)
			if !old.Is(yaml.List) || old.Open {
				continue
			}
			opened := &yaml.Node{Kind: yaml.List, Open: true}
			if isCommand {
				opened.Items, p.shifted = old.Items, true
			}
			p.node = yamlpatch.With(p.node, at, opened)
		}
	}
}

// checkMerged explains the usual ways in which a merge leaves the pod without its program.
func (p *podPatching) checkMerged(patchType string, patch, old *yaml.Node) {
	name := string(p.component)
	for _, container := range patch.Get("spec", "containers").Elements() {
		written, command := container.Get("name"), container.Get("command")
		isThere := slices.ContainsFunc(old.Get("spec", "containers").Elements(), func(c *yaml.Node) bool { return c.Get("name").String() == written.String() })
		key, _ := patch.Get("spec").Entry("containers")
		switch lacksImage := container.Is(yaml.Map) && container.Get("image") == nil && !container.Open && container.Get("$patch") == nil; {
		case lacksImage && patchType == mergeType:
			p.refuse("lost-container", name, "", key.Key.Span())
		case lacksImage && written != nil && written.Value.Known() && !isThere && !p.unknown:
			p.refuse("other-container", written.String(), name, written.Span())
		case written.String() == name && len(command.Elements()) > 0 && strings.HasPrefix(command.Items[0].String(), "-"):
			p.refuse("lost-command", name, command.Items[0].String(), command.Items[0].Span())
		default:
			continue
		}
		p.explained = true
	}
}

// placeOf returns the key at which a patch has written a member of the pod.
func (p *podPatching) placeOf(files patchFolder, fallback source.Span, keys ...string) source.Span {
	entry, _ := p.node.Get(keys[:len(keys)-1]...).Entry(keys[len(keys)-1])
	if files.holds(entry.Key.Span()) {
		return entry.Key.Span()
	}
	return fallback
}

// take gives a launch the command line, the variables and the mounts of its patched container.
func (p *podPatching) take(launch, patched *model.Launch, files patchFolder) {
	type word struct {
		text string
		at   source.Span
	}
	generated := map[word]bool{}
	for _, arg := range p.args {
		generated[word{arg.String(), arg.Span()}] = arg.Generated
	}
	launch.Args, launch.Env = patched.Args, patched.Env
	for i, arg := range launch.Args {
		launch.Args[i].Generated = generated[word{arg.String(), arg.Span()}]
		launch.Traits.AddsDashes = launch.Traits.AddsDashes && !files.holds(arg.Span())
	}
	if files.holds(patched.Anchor) {
		launch.Anchor = patched.Anchor
	}
	if patched.Extent != model.Whole {
		launch.Extent, launch.Why = patched.Extent, patched.Why
	}
	container := launch.Container
	container.Mounts, container.MountsOpen = patched.Container.Mounts, container.MountsOpen || patched.Container.MountsOpen
	for _, v := range p.volumes {
		if v.optional {
			container.Mounts = append(container.Mounts, v.Mount)
		}
	}
	if image := patched.Container.Image; files.holds(image.Span()) {
		container.Image, container.Stock, launch.Traits.StockBinary = image, patched.Container.Stock, patched.Container.Stock
		if launch.Component == catalog.Etcd {
			_, _, launch.Version = naming.SplitImage(image)
		}
	}
}

// checkMounts remarks on each of kubeadm's own mounts that is gone while a generated flag names a file in it.
func (p *podPatching) checkMounts(launch *model.Launch, fallback source.Span) {
	for _, container := range p.containers() {
		entry, _ := container.Entry("volumeMounts")
		if container.Get("name").String() != string(p.component) || container.Open || entry.Value != nil && (entry.Value.Open || entry.Value.Kind != yaml.List) {
			continue
		}
		for _, v := range p.volumes {
			dir := v.Path.String()
			covers := func(m model.Mount) bool {
				return !m.Path.Known() || strings.HasPrefix(dir+"/", strings.TrimSuffix(m.Path.String(), "/")+"/") || strings.HasPrefix(m.Path.String(), dir+"/")
			}
			names := func(arg model.Arg) bool { return arg.Generated && strings.Contains(arg.String(), "="+dir) }
			if !v.optional && v.Path.Known() && !slices.ContainsFunc(launch.Container.Mounts, covers) && slices.ContainsFunc(launch.Args, names) {
				p.refuse("lost-mount", dir, "", entry.Key.Span().Or(fallback))
			}
		}
	}
}

func (p *podPatching) containers() []*yaml.Node { return p.node.Get("spec", "containers").Elements() }

// writtenFlags returns the flags that the patches give the component's container.
func (p *podPatching) writtenFlags(files patchFolder) (args []model.Arg) {
	for _, container := range p.containers() {
		if container.Get("name").String() != string(p.component) {
			continue
		}
		for _, item := range slices.Concat(container.Get("command").Elements(), container.Get("args").Elements()) {
			if strings.HasPrefix(item.String(), "--") && files.holds(item.Span()) {
				args = append(args, model.Arg{Text: item.Value})
			}
		}
	}
	return args
}
