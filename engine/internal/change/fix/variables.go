package fix

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/change/mention"
	"github.com/kubevet/kubevet/engine/internal/frontend/command"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/shell"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// variableRisk returns an error if the edited text is in a variable of a shell, a unit or a pod, and anything but a
// component reads that variable.
func (p *planner) variableRisk() error {
	assigned, err := p.scriptVariables()
	if err := cmp.Or(err, p.environmentRisk()); err != nil {
		return err
	}
	seen := map[string]bool{}
	for names := slices.Concat(p.holdingVariables(), assigned); len(names) > 0; names = names[1:] {
		if seen[names[0]] {
			continue
		}
		seen[names[0]] = true
		copies, err := p.followVariable(names[0])
		if err != nil {
			return err
		}
		names = append(names, copies...)
	}
	return nil
}

// scriptVariables lists the variables to which a script assigns the edited text. It fails if one is exported and not
// named after the component, since any program may then read it.
func (p *planner) scriptVariables() (names []string, err error) {
	for _, place := range p.places() {
		extension := path.Ext(place.File.Path)
		if extension == ".pp" {
			// Puppet's variables only look like a shell's.
			continue
		}
		// This finds an assignment in a script that is inside another file.
		defined := p.survey.mentions.Definitions(place)
		names = append(names, defined[:min(1, len(defined))]...)
		if isYAML(place.File.Path) {
			continue
		}
		script := p.survey.script(place.File)
		for _, a := range script.Assignments {
			name := a.Name.String()
			if !p.edits(a.Value) {
				continue
			}
			if names = append(names, name); slices.Contains(script.Exported, name) && !p.ownsVariable(name) {
				return nil, fmt.Errorf("%s is exported, so any program that the script runs may read it", name)
			}
		}
	}
	return names, nil
}

// followVariable lists the variables that a variable is copied to. It fails if the variable is used for anything but
// those copies and the components' command lines.
func (p *planner) followVariable(name string) (copies []string, err error) {
	for _, file := range p.inReachOf(name) {
		for _, reference := range p.survey.mentions.References(file, name) {
			other, copied := mention.CopiedTo(reference)
			switch {
			case file.Content[reference.Start-1] == '{' && strings.HasPrefix(file.Content[reference.End:], ":"):
				return nil, fmt.Errorf("%s has another value for when %s is empty", at(reference), name)
			case copied:
				copies = append(copies, other)
			case !p.isForComponent(reference):
				return nil, fmt.Errorf("%s reads %s too", at(reference), name)
			}
		}
	}
	return copies, nil
}

func isYAML(name string) bool { return path.Ext(name) == ".yaml" || path.Ext(name) == ".yml" }

// holdingVariables lists the variables of the component's environment that hold the edited text.
func (p *planner) holdingVariables() []string {
	var names []string
	for name, value := range p.Launch.Env {
		if p.edits(value) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// ownsVariable reports whether a variable is named after the component, as KUBELET_EXTRA_ARGS is.
func (p *planner) ownsVariable(name string) bool {
	own := strings.ReplaceAll(strings.TrimPrefix(string(p.Name), "kube-"), "-", "_")
	return strings.Contains(strings.ToLower(name), own)
}

func (p *planner) editedFiles() []*source.File {
	files := make([]*source.File, len(p.change.Splices))
	for i, splice := range p.change.Splices {
		files[i] = splice.Span.File
	}
	return slices.Compact(files)
}

// inReachOf lists the files that may read a variable: the component's own, those that take in an edited one, and the scripts that any of these run.
func (p *planner) inReachOf(name string) []*source.File {
	files := p.editedFiles()
	for _, file := range p.Launch.Files {
		if whole, err := p.survey.tree.Read(file.Path); err == nil && !slices.Contains(files, whole) {
			files = append(files, whole)
		}
	}
	for _, include := range p.includes(name) {
		if !slices.Contains(files, include.File) {
			files = append(files, include.File)
		}
		// A unit's drop-ins share its environment.
		files = append(files, p.survey.mentions.Holding(mention.Below(include.File.Path+".d"), name)...)
	}
	callers := slices.Clip(files)
	for _, script := range p.survey.scriptsWith(p.nearby(), name) {
		runs := func(file *source.File) bool {
			return file != script && strings.Contains(file.Content, "/"+path.Base(script.Path))
		}
		if slices.ContainsFunc(callers, runs) {
			files = append(files, script)
		}
	}
	return files
}

// includes finds the lines that take in an edited file of variables, other than those of the components' own units.
func (p *planner) includes(variable string) []source.Span {
	var found []source.Span
	for _, file := range p.Launch.Files {
		if file.Format != model.Env && file.Format != model.Script || !p.edits(file.Text) {
			continue
		}
		scope := p.nearby()
		if file.Install == "" && !p.ownsVariable(variable) {
			scope = mention.Below(".")
		}
		found = append(found, p.survey.foreignIncludes(scope, strings.TrimSuffix(file.Name, path.Ext(file.Name)))...)
	}
	return found
}

// environmentRisk returns an error if another unit or container takes its environment from the edited file, since its
// program may read the variable directly.
func (p *planner) environmentRisk() error {
	for _, name := range p.holdingVariables() {
		for _, include := range p.includes(name) {
			if !p.ownsVariable(name) && mention.GivesEnvironment(include) {
				return fmt.Errorf("%s gives %s to another program too", at(include), name)
			}
		}
	}
	return nil
}

// commandLead matches what stands before a command's program in a unit, a list or a compound command.
var commandLead = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*(?:ExecStart\s*=[\s@:+!-]*|(?:(?:-|then|else|do|\{|\()\s+)*["']?)`)
})

// isForComponent reports whether a reference to a variable is a part of a component's command line.
func (p *planner) isForComponent(reference source.Span) bool {
	if c := p.Launch.Container; c != nil && c.Spec != nil {
		uses := func(node *yaml.Node) bool { return node != nil && node.Raw.Uses(reference) }
		isWord := func(item *yaml.Node) bool { return uses(item) && !strings.ContainsAny(item.String(), " \n") }
		// Each container has variables of its own.
		if !uses(c.Spec) || uses(c.Spec.Get("env")) || slices.ContainsFunc(slices.Concat(c.Spec.Get("command").Elements(), c.Spec.Get("args").Elements()), isWord) {
			return true
		}
	}
	line := mention.Command(reference)
	if line.Overlaps(p.Launch.Anchor) {
		return true
	}
	text := strings.NewReplacer(`"`, "", "'", "").Replace(commandLead().ReplaceAllString(line.String(), ""))
	return len(command.Recognise(shell.Words(source.Plain(text)), nil)) > 0
}
