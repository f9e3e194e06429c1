package kubespray

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/template"
)

// sections are the places of the components in kubeadm's ClusterConfiguration.
var sections = []struct {
	component catalog.Component
	path      string
}{
	{catalog.APIServer, "apiServer"}, {catalog.ControllerManager, "controllerManager"}, {catalog.Scheduler, "scheduler"}, {catalog.Etcd, "etcd.local"},
}

// firstPatchList is the release from which an inventory holds kubeadm's patches as data.
const firstPatchList Release = 27

// Write emits the files that kubespray installs on a host. The run's language must be Jinja's.
func Write(r *eval.Run, h Host) {
	if !h.in(allNodes) {
		return
	}
	s := &scope{Host: h, r: r, values: map[string]eval.Value{}}
	version := r.Version(h.Version).Text
	s.minor = catalog.MinorIn(version.String())
	s.release = s.choose()

	var files []template.Output
	for _, d := range documents() {
		if !s.holds(d.when) {
			continue
		}
		install, text := s.text(s.expand(d.path, d.name)).String(), s.document(d, version)
		if last := len(files) - 1; last >= 0 && files[last].Install == install {
			files[last].Text = r.Concat(files[last].Text, source.Plain("---\n"), text)
		} else {
			files = append(files, template.Output{ID: d.name, Install: install, Text: text})
		}
	}
	for _, file := range slices.Concat(files, s.kubeletService(), s.etcdService(), s.patches()) {
		file.ID, file.Template, file.Machine = h.Machine+":"+file.ID, h.Path, h.Machine
		file.Name, file.Install = path.Base(file.Install), path.Clean(file.Install)
		r.Emit(file)
	}
}

func (s *scope) document(d document, version source.Text) source.Text {
	root := &node{}
	s.bare(root.field("apiVersion"), s.expand(d.apiVersion, "apiVersion"))
	root.field("kind").set(source.Mapped(d.kind, s.cause(d.when)))
	if d.name == "cluster" {
		s.cluster(root, version)
	}
	s.fill(root, d.name, false)
	return s.r.Capture(func() { root.writeYAML(s.r, "") })
}

// cluster writes the version, the components' flags and kubespray's own mounts.
func (s *scope) cluster(root *node, version source.Text) {
	if number := strings.TrimPrefix(version.String(), "v"); strings.Count(number, ".") == 2 {
		root.field("kubernetesVersion").set(source.Concat(source.Plain("v"), version.From(version.Len()-len(number))))
	}
	listsArguments := s.lookup("kubeadm_api").String() == "v1beta4"
	for _, section := range sections {
		flags := &node{repeats: listsArguments}
		if section.component == catalog.Etcd && !s.stacksEtcd() {
			continue
		}
		if s.fill(flags, string(section.component), true); listsArguments {
			flags = flags.asArguments()
		}
		if len(flags.members) > 0 {
			root.field(section.path + ".extraArgs").members = flags.members
		}
		for _, m := range mounts() {
			if m.component == section.component && s.holds(m.when) {
				text := func(column string) source.Text { return s.text(s.expand(column, "volume")) }
				addMount(root.field(section.path+".extraVolumes"), text(m.name), text(m.host), text(m.path))
			}
		}
	}
}

// fill writes the flags, or else the fields, of a target.
func (s *scope) fill(root *node, target string, flags bool) {
	for _, row := range settings()[target] {
		if row.isFlag() != flags {
			continue
		}
		v, form := s.expand(row.value, row.name), forms[row.form]
		if v.Kind == eval.Undefined || !form.always && s.r.Truth(v.Bare()) == eval.No && !s.r.Doubtful(v) || !s.holds(row.when) {
			continue
		}
		n := root
		if !flags {
			n = root.at(s.text(s.expand(row.name, "key")))
		} else if row.name != commandLine {
			n = root.put(&node{key: source.Plain(strings.TrimPrefix(row.name, commandLine))})
		}
		// A collection is where the inventory writes it, and what a switch brings is where that is turned on.
		if form.write(s, n, v); n.text.Span().IsZero() && n.key.Len() > 0 {
			n.key = source.Mapped(n.key.String(), v.Span().Or(s.cause(row.when)))
		}
	}
}

// kubeletService returns a unit, and the env file through which the kubelet's flags pass.
func (s *scope) kubeletService() []template.Output {
	flags := &node{repeats: true}
	s.fill(flags, string(catalog.Kubelet), true)
	env := s.text(s.expand("${kube_config_dir}/kubelet.env", "env")).String()
	return []template.Output{
		{ID: "env", Install: env, Text: s.r.Concat(source.Plain(`KUBELET_ARGS="`), flags.asWords(s.r), source.Plain("\"\n"))},
		{ID: "unit", Install: "/etc/systemd/system/kubelet.service", Text: source.Plain("[Service]\nEnvironmentFile=" + env + "\nExecStart=/usr/local/bin/kubelet $KUBELET_ARGS\n")},
	}
}

// stacksEtcd reports whether kubeadm runs etcd, and not a unit of kubespray's.
func (s *scope) stacksEtcd() bool { return s.holds(conditionOf(source.Plain("stacked_etcd"))) }

// etcdService returns a unit and its env file, if the inventory sets any of their variables. etcd_extra_vars holds variables then, and no flags.
func (s *scope) etcdService() []template.Output {
	if !s.in(etcdHosts) || s.stacksEtcd() {
		return nil
	}
	flags := &node{repeats: true}
	s.fill(flags, string(catalog.Etcd), true)
	var lines []source.Text
	for _, flag := range flags.members {
		name := flag.key
		if slices.ContainsFunc(settings()[string(catalog.Etcd)], func(row setting) bool { return row.name == commandLine+name.String() }) {
			name = source.Mapped(catalog.Etcd.Variable(name.String()), name.Span())
		}
		lines = append(lines, name, source.Plain("="), flag.text, source.Plain("\n"))
	}
	env := s.r.Concat(lines...)
	if !slices.ContainsFunc(lines, func(text source.Text) bool { return !text.Span().IsZero() }) {
		return nil
	}
	return []template.Output{
		{ID: "etcd-env", Install: "/etc/etcd.env", Text: env},
		{ID: "etcd-unit", Install: "/etc/systemd/system/etcd.service", Text: source.Plain(
			"[Service]\nEnvironmentFile=/etc/etcd.env\nEnvironmentFile=/etc/etcd-member.env\nExecStart=/usr/local/bin/etcd\n")},
	}
}

func (s *scope) patches() (files []template.Output) {
	if s.release < firstPatchList || !s.in(controlPlanes) {
		return nil
	}
	for i, item := range s.lookup("kubeadm_patches").Items() {
		target, _ := item.Map.Get("target")
		patch, given := item.Map.Get("patch")
		kind, typed := item.Map.Get("type")
		if !typed {
			kind = eval.Plain("strategic")
		}
		if name := target.String() + strconv.Itoa(i) + "+" + kind.String() + ".yaml"; given {
			files = append(files, template.Output{
				ID: name, Install: s.lookup("kubeadm_patches_dir").String() + "/" + name, Text: s.r.Dump(patch, eval.Style{Block: true}),
			})
		}
	}
	return files
}
