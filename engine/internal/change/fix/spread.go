package fix

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/change/mention"
	"github.com/kubevet/kubevet/engine/internal/join/effective"
	"github.com/kubevet/kubevet/engine/internal/join/setting"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/shell"
	"github.com/kubevet/kubevet/engine/internal/syntax/systemd"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

var (
	errRewritten   = errors.New("kubeadm writes the configuration file anew with each upgrade")
	errByTasks     = errors.New("tasks, states or resources may install the flag and the file on different nodes")
	errConditional = errors.New("the flag and the file are not sure to be written under the same conditions")
	errVariable    = errors.New("its value comes from a variable, which would no longer count")
	errPerNode     = errors.New("an environment file or an argument that not every node need have may bear on the flag")
)

// rewrittenByKubeadm lists the files that kubeadm makes from the cluster's ConfigMap, or for the node, on join and upgrade.
var rewrittenByKubeadm = []string{"/var/lib/kubelet/config.yaml", "/var/lib/kubelet/instance-config.yaml"}

// spreadRisk is for a change that takes a value from one place to another, or removes
// two different ones. It requires proof that each node which has one place has the other.
func (p *planner) spreadRisk() error {
	if !p.spreads {
		return nil
	}
	config := p.Root.Get(effective.Flags, "config")
	switch {
	case p.Launch.Launcher == model.ByKubeadm:
		return errClusterWide
	case config == nil || p.ConfigFile == nil:
		if len(p.editedHomes()) > 1 {
			return errConditional
		}
		return nil
	case slices.Contains(rewrittenByKubeadm, path.Clean(config.Text)) || slices.Contains(rewrittenByKubeadm, p.ConfigFile.Install):
		return errRewritten
	case p.Caveat() != model.NoCaveat:
		return errConditional
	}
	naming := p.homeOf(config.Key.Span())
	if naming == nil {
		return errConditional
	}
	for _, home := range p.editedHomes() {
		if err := p.together(home, naming); err != nil {
			return err
		}
	}
	return p.sharedFileRisk()
}

func (p *planner) homeOf(place source.Span) *model.File {
	for _, file := range p.Files {
		if file.Text.Uses(place) {
			return file
		}
	}
	return nil
}

// editedHomes lists the component's files that the change touches.
func (p *planner) editedHomes() []*model.File {
	return slices.DeleteFunc(slices.Clone(p.Files), func(file *model.File) bool { return !p.edits(file.Text) })
}

// together says why a file may not be on just the nodes that have the one which gives --config.
func (p *planner) together(file, naming *model.File) error {
	apart := fmt.Errorf("%s and %s may not be installed on the same nodes", file.Path, naming.Path)
	switch project := p.change.Finding.Grounds.Project; {
	case file == naming:
		return nil
	case slices.Contains(p.Launch.Files, file) && (isDropIn(file) || isDropIn(naming)):
		return fmt.Errorf("%s and %s are parts of a unit that a node may have without each other", file.Name, naming.Name)
	case project != nil:
		if file.Embedded || naming.Embedded || !p.survey.mentions.CopiedAlike(project, file.Path, naming.Path) {
			return errByTasks
		}
	case file.Path == naming.Path:
		if !p.writtenAlike(file, naming) {
			return errConditional
		}
	case file.Embedded || naming.Embedded:
		return apart
	case siteOf(file) != siteOf(naming) && (naming.Install == "" || path.Join(naming.Machine, p.namedAs(file)) != file.Path):
		return apart
	case naming.Format == model.Script && !p.alwaysRuns(naming):
		return errConditional
	default:
		return cmp.Or(p.copyRisk(file), p.copyRisk(naming))
	}
	return nil
}

func (p *planner) alwaysRuns(script *model.File) bool {
	block, found := shell.Read(script.Text, nil).BlockOf(p.Launch.Anchor)
	return found && block == shell.FirstBlock
}

// copyRisk requires that nothing installs a file by itself, which it might do on other nodes than the files beside it reach.
func (p *planner) copyRisk(file *model.File) error {
	for _, scope := range mention.Around(p.home()) {
		for _, line := range p.survey.mentions.Copies(scope, path.Base(file.Path)) {
			// A line that names only the path on the machine does not take the file from the tree.
			if file.Install == "" || strings.Count(line.String(), file.Name) > strings.Count(line.String(), " "+file.Install) {
				return fmt.Errorf("%s installs %s by itself, maybe on other nodes", at(line), path.Base(file.Path))
			}
		}
	}
	return nil
}

func isDropIn(file *model.File) bool {
	return file.Format == model.Unit && !strings.HasSuffix(file.Name, ".service")
}

// namedAs returns the path on the machine at which the component looks for a file of its configuration.
func (p *planner) namedAs(file *model.File) string {
	if file == p.ConfigFile {
		return p.Root.Get(effective.Flags, "config").String()
	}
	return path.Join(p.Root.Get(effective.Flags, "config-dir").String(), file.Name)
}

// writtenAlike reports whether a file inside another is written whenever the command line is written or run.
func (p *planner) writtenAlike(file, naming *model.File) bool {
	start, flag := startOf(file), p.Root.Get(effective.Flags, "config").Key.Span()
	if start.IsZero() || start.File != flag.File || naming.Embedded && file.Machine != naming.Machine {
		return false
	}
	script := start.File.Text()
	if documents, err := yaml.Parse(script); err == nil && len(documents) > 0 && documents[0].Is(yaml.Map) {
		first, second := scalarAt(documents, start), scalarAt(documents, flag)
		if first != second {
			// Each is all of a value, as in cloud-init's write_files.
			return first != nil && second != nil && first.Value.Slice(0, 1).Uses(start) && second.Value.Slice(0, 1).Uses(startOf(naming))
		}
		script = first.Text()
	}
	read := shell.Read(script, nil)
	first, found := read.BlockOf(start)
	second, alsoFound := read.BlockOf(flag)
	return found && alsoFound && first == second
}

func startOf(file *model.File) source.Span {
	return file.Text.Slice(0, min(1, file.Text.Len())).Span()
}

func scalarAt(nodes []*yaml.Node, place source.Span) *yaml.Node {
	for _, node := range nodes {
		if node.Value.Len() > 0 && node.Value.Uses(place) {
			return node
		}
		inner := slices.Clip(node.Items)
		for _, entry := range node.Entries {
			inner = append(inner, entry.Value)
		}
		if found := scalarAt(inner, place); found != nil {
			return found
		}
	}
	return nil
}

// sharedFileRisk requires that no other command line could stand in for this one on some node, and read the same file.
func (p *planner) sharedFileRisk() error {
	homes := p.editedHomes()
	if p.survey.shares(p.Component) {
		return errShared
	}
	candidates := slices.Clip(p.survey.unconfiguredInOrder(p.Name))
	for _, other := range p.sharers() {
		candidates = append(candidates, other.reader)
	}
	for _, other := range candidates {
		if other.Anchor == p.Launch.Anchor && other.config == configOf(p.Component) {
			continue
		}
		isLike := func(file *model.File) bool {
			return siteOf(file) == siteOf(p.Launch.From) || slices.ContainsFunc(homes, func(home *model.File) bool { return home.Name == file.Name })
		}
		if slices.ContainsFunc(other.Files, isLike) {
			return fmt.Errorf("some nodes may have %s, and the same configuration file", other.Files[len(other.Files)-1].Path)
		}
	}
	return nil
}

// checkFixed notes a risk unless every node has a use of a flag with just the value that it has here.
func (p *planner) checkFixed(u use, value *setting.Setting) {
	last := u[len(u)-1]
	first, end := u[0].Slice(0, 1).Span(), last.From(max(0, last.Len()-1)).Span()
	if first.IsZero() || first.File != end.File || end.End < first.Start {
		p.mayHarm(errVariable)
		return
	}
	written := source.Span{File: first.File, Start: first.Start, End: end.End}
	inVariable := false
	for _, variable := range p.Launch.Env {
		inVariable = inVariable || variable.Uses(first)
	}
	// The flag overrides what comes before it, and a list may be added to.
	anchor := p.Launch.Anchor
	followsVariable := anchor.File != first.File || anchor.End > first.Start || strings.Contains(first.File.Content[anchor.End:first.Start], "$")
	switch {
	case strings.Contains(written.String(), "$"):
		p.mayHarm(errVariable)
	case p.variesByNode() && (inVariable || followsVariable || value.Kind == setting.List || value.Kind == setting.Map):
		p.mayHarm(errPerNode)
	}
}

// variesByNode reports whether a node may have a command line that differs from the one in the tree.
func (p *planner) variesByNode() bool {
	var service systemd.Service
	for _, file := range p.Launch.Files {
		if file.Format == model.Unit {
			service.Read(file.Text)
		}
	}
	return p.Launch.Extent == model.Part ||
		slices.ContainsFunc(service.EnvironmentFiles, func(file systemd.EnvironmentFile) bool { return file.Optional }) ||
		slices.ContainsFunc(p.Launch.Args, func(arg model.Arg) bool { return source.StartsWithHole(arg.String()) })
}
