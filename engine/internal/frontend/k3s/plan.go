package k3s

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// plan turns each start into a plan, and then each configuration file that no start reads.
func plan(site *frontend.Site) {
	starts := site.Take(k3s, rke2)
	p := planner{Site: site, read: map[*model.File]bool{}, servers: map[string]bool{}, items: map[string]int{}}
	for _, start := range starts {
		p.servers[start.From.Machine] = p.servers[start.From.Machine] || len(start.Args) > 0 && roleOf(start.Args[0].String()) == server
	}
	for _, start := range distinct(append(starts, startsInEnvFiles(site.Files)...)) {
		p.planStart(start)
	}
	var mains, dropIns []*model.File
	for _, file := range site.Files {
		switch {
		case !holdsConfig(file):
		case isDropIn(file):
			dropIns = append(dropIns, file)
		default:
			mains = append(mains, file)
		}
	}
	// A main file comes first, as it takes its drop-ins along.
	for _, file := range append(mains, dropIns...) {
		if !p.read[file] && !site.Claimed(file) {
			p.planFile(file)
		}
	}
}

// distinct leaves out the starts that were found twice: a script's command by two front ends, or a role's variable as a map of options too.
func distinct(starts []*model.Launch) []*model.Launch {
	type command struct {
		anchor source.Span
		words  string
	}
	commands, documents := map[command]bool{}, map[*yaml.Node]bool{}
	return slices.DeleteFunc(starts, func(start *model.Launch) bool {
		if len(start.Config) == 1 && start.Config[0].Foreign {
			return documents[start.Config[0].Node]
		}
		for _, document := range start.Config {
			documents[document.Node] = true
		}
		var words strings.Builder
		for _, arg := range start.Args {
			words.WriteString(arg.String() + " ")
		}
		key := command{start.Anchor, words.String()}
		repeated := commands[key] && start.Launcher == model.Unlaunched && start.Node == nil && len(start.Config) == 0
		commands[key] = true
		return repeated
	})
}

// maxFileItems bounds the values of all the nodes that one file starts.
const maxFileItems = 10_000

type planner struct {
	*frontend.Site
	// read holds the configuration files that a plan has taken.
	read map[*model.File]bool
	// servers holds the machines on which a server may be started.
	servers map[string]bool
	// items counts the values that the nodes of each file of the tree have so far.
	items map[string]int
}

func isDropIn(file *model.File) bool { return strings.HasSuffix(file.Folder(), ".yaml.d") }

// sharesMachine reports whether a template tool installs a file. All that one project installs
// is taken to be on one machine, though the hosts of one role may not get the files of another.
func sharesMachine(file *model.File) bool {
	return file.Machine != "" && !file.Embedded && path.Join(file.Machine, path.Dir(file.Install)) != path.Dir(file.Path)
}

// planStart joins a start with the configuration that it brings, or else with the files that it would read.
func (p planner) planStart(start *model.Launch) {
	if p.items[start.From.Path] > maxFileItems {
		return
	}
	n := newNode(start)
	if len(start.Config) == 0 && start.Extent != model.Part {
		first := n.settingsWith(nil)
		n.files = p.filesOf(start, cmp.Or(first.last("config").String(), configPath(start.Component)))
		if len(n.files) > 0 && !p.certainlyReads(start, n.files[0]) && n.settingsWith(n.files).conflicts() {
			// The files are likely those of another node.
			n.files = nil
		}
		if len(n.files) == 0 && start.Extent == model.Whole && start.Provider == model.NoProvider {
			n.extent, n.why = model.Likely, "its config.yaml is not in the tree"
		}
	}
	p.add(n)
}

// filesOf finds the configuration file at a path, and its drop-ins in order.
func (p planner) filesOf(start *model.Launch, install string) (files []*model.File) {
	fits := func(file *model.File) bool {
		return holdsConfig(file) && (len(file.Documents) == 0 || cmp.Or(guessProduct(file, file.Documents[0].Node), start.Component) == start.Component)
	}
	// A script may write the files itself, or run beside a tree that has them.
	for _, from := range []*model.File{start.From, start.Files[len(start.Files)-1]} {
		if main := p.Index.Through(from, start.Container, install, fits).File; main != nil {
			return append([]*model.File{main}, p.dropInsOf(main)...)
		}
		if from.Machine != "" && start.Container == nil {
			if files = dropInsAmong(p.Index.Under(from, install+".d"), from.Machine); len(files) > 0 {
				return files
			}
		}
	}
	return nil
}

func (p planner) dropInsOf(main *model.File) []*model.File {
	if main.Install != "" {
		return dropInsAmong(p.Index.Under(main, main.Install+".d"), main.Machine)
	}
	return p.dropInsIn(main, path.Join(path.Dir(main.Path), main.Name+".d"))
}

// dropInsIn lists the drop-ins in a folder of the tree.
func (p planner) dropInsIn(from *model.File, folder string) []*model.File {
	return slices.DeleteFunc(dropInsAmong(p.Index.Under(from, path.Base(folder)), ""), func(file *model.File) bool { return path.Dir(file.Path) != folder })
}

func dropInsAmong(entries []model.Entry, machine string) (files []*model.File) {
	for _, entry := range entries {
		if isDropInName(entry.Rel) && entry.File.Machine == machine {
			files = append(files, entry.File)
		}
	}
	return files
}

// certainlyReads reports whether the tree shows that a file lies on the host of a start.
// A script may serve both roles, and an image may have a unit for each.
func (p planner) certainlyReads(start *model.Launch, file *model.File) bool {
	inScript := start.Files[len(start.Files)-1].Format == model.Script
	return file.Machine != "" && file.Machine == start.From.Machine && !sharesMachine(file) && !inScript && !p.servers[file.Machine]
}

// conflicts reports whether a file has an option that is only for the other role.
func (s *settings) conflicts() bool {
	return slices.ContainsFunc(s.uses, func(u use) bool { return u.inFile && u.option != nil && u.option.role == server && s.role == agent })
}

// planFile plans the node of a configuration file whose command line is not in the tree.
func (p planner) planFile(file *model.File) {
	files := []*model.File{file}
	switch {
	case !isDropIn(file):
		files = append(files, p.dropInsOf(file)...)
	case !isDropInName(file.Name):
	case sharesMachine(file):
	case file.Install != "":
		files = dropInsAmong(p.Index.Under(file, file.Folder()), file.Machine)
	default:
		files = p.dropInsIn(file, file.Folder())
	}
	if !slices.Contains(files, file) {
		files = []*model.File{file}
	}
	var config *yaml.Node
	anchor := file.Text.Slice(0, 0).Span()
	if len(file.Documents) > 0 && len(file.Documents[0].Node.Members()) > 0 {
		config = file.Documents[0].Node
		anchor = config.Entries[0].Key.Span()
	}
	product := guessProduct(file, config)
	if product == "" {
		product = nearestProduct(p.Index.Versions, file.Path)
	}
	start := newStart(product, file, anchor, anyRole)
	// RKE2's units give no options, and its installer has no way to add any.
	if file.Install != configPath(rke2) || sharesMachine(file) {
		inPart(start, "its command line and other drop-ins are not in the tree")
	}
	n := newNode(start)
	n.files, n.either = files, productAt(file.Place) == ""
	if isDropIn(file) && !isDropInName(file.Name) {
		start.Dormant, start.Remarks = true, []model.Remark{{Kind: "skippedOptionFiles", Cause: "name", Span: anchor, Name: file.Name}}
	}
	p.add(n)
}

func (p planner) add(n *node) {
	n.settings = n.settingsWith(n.files)
	for _, file := range n.files {
		p.read[file] = p.read[file] || file == n.start.From || !slices.Contains(n.settings.replacedFiles, file)
	}
	if n.start.Launcher == model.Unlaunched && len(n.files)+len(n.settings.uses)+len(n.settings.remarks) == 0 {
		// An installer that is told nothing has nothing to check.
		return
	}
	for _, values := range n.settings.values {
		p.items[n.start.From.Path] += len(values)
	}
	if p.items[n.start.From.Path] > maxFileItems {
		p.Unchecked = append(slices.Clip(p.Unchecked), source.Note{Span: n.start.Anchor, Message: fmt.Sprintf("its nodes have more than %d values, and only the first were read", maxFileItems)})
		return
	}
	n.Node = p.identify(n)
	p.Plans = append(p.Plans, &model.Plan{Node: n.Node, OwnVersion: true, From: n.from(), Launches: n.launches})
	// The file that started this plan may have lost its list to a drop-in that is for other hosts.
	if main := n.start.From; slices.Contains(n.settings.replacedFiles, main) && len(n.files) > 1 {
		alone := newNode(n.start)
		alone.files, alone.either = []*model.File{main}, n.either
		p.add(alone)
	}
}

// identify names a node and its cluster, and finds the cluster's version.
func (p planner) identify(n *node) *model.Node {
	if n.start.Node != nil {
		return n.start.Node
	}
	from := n.from()
	node := &model.Node{Name: cmp.Or(model.NameIn(n.settings.last("node-name")), from.Path), Version: n.start.Version}
	if node.Name == from.Path && from.Machine != "." && from.Machine != "" && !from.Embedded && !sharesMachine(from) {
		node.Name = from.Machine
	}
	node.Cluster = clusterAround(p.Index.Versions, from.Path, n.start.Component)
	return node
}
