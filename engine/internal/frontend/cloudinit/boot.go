package cloudinit

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/frontend/script"
	"github.com/kubevet/kubevet/engine/internal/model/step"
	"github.com/kubevet/kubevet/engine/internal/syntax/shell"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
	"github.com/kubevet/kubevet/rules/suggest"
)

// The keys of cloud-config that bear on a machine's files.
const (
	bootKey  = "bootcmd"
	filesKey = "write_files"
	runKey   = "runcmd"
)

// A stage is a time at which cloud-init runs scripts.
type stage uint8

// The stages, in order.
const (
	asHook stage = iota
	perOnce
	perBoot
	perInstance
	asUser
)

// scriptFolder is where cloud-init keeps the scripts of the user data.
const scriptFolder = "/var/lib/cloud/instance/scripts"

// userScript is a part of the user data that is run.
type userScript struct {
	stage stage
	name  string
	text  source.Text
}

// boot is the first start of a machine.
type boot struct {
	*frontend.Machine
	config  *yaml.Node
	scripts []userScript
	// certain says that cloud-init is what reads the configuration.
	certain bool
}

// run does what cloud-init does, in the order of its stock cloud.cfg. runcmd is a script among the user's, which run by name.
func (b *boot) run() {
	slices.SortStableFunc(b.scripts, func(x, y userScript) int {
		if x.stage == asHook && y.stage == asHook {
			return 0
		}
		return cmp.Or(cmp.Compare(x.stage, y.stage), cmp.Compare(x.name, y.name))
	})
	b.runScripts(func(s userScript) bool { return s.stage == asHook })
	b.runCommands(bootKey)
	hidden := slices.Concat(b.writeFiles(false), b.writeFiles(true))
	ReadIgnition(b.Machine, b.config)
	b.runScripts(func(s userScript) bool { return s.stage < asUser || s.name < runKey })
	b.runCommands(runKey)
	b.runScripts(func(userScript) bool { return true })
	b.blur(hidden)
}

// withKeysMeant remarks on the keys that misspell one of the three. CoreOS's own cloud-init takes write-files too.
func (b *boot) withKeysMeant(config *yaml.Node) *yaml.Node {
	for _, entry := range config.Members() {
		switch key := entry.Key.String(); {
		case key == "write-files" && config.Get("coreos") != nil && config.Get(filesKey) == nil:
			config = yaml.WithEntry(config, source.Mapped(filesKey, entry.Key.Span()), entry.Value)
		case b.certain:
			if meant := suggest.Resembles(key, bootKey, filesKey, runKey); meant != "" && meant != key {
				b.lose(entry.Key, meant, entry.Value.Elements(), "unknown-key")
			}
		}
	}
	return config
}

// lose remarks on some items that cloud-init drops, if they are about a component. They stand under a key, or are meant to.
func (b *boot) lose(written source.Text, key string, items []*yaml.Node, cause string) {
	list := &yaml.Node{Kind: yaml.List, Items: items}
	if b.mentionsAny(list) {
		ignored(b.Machine, cause, written.Span(), key, written.String())
	}
	readUnused(b.Machine, func(apart *frontend.Machine) {
		(&boot{Machine: apart, config: yaml.Nest(list, key)}).run()
	})
}

// checkContentKey remarks on an item of write_files that misspells content, and so writes an empty file.
func (b *boot) checkContentKey(file *yaml.Node) {
	for _, entry := range file.Members() {
		if b.certain && file.Get("content") == nil && suggest.Resembles(entry.Key.String(), "content") != "" {
			if b.Mentions(file.Raw.String()) {
				ignored(b.Machine, "unknown-key", entry.Key.Span(), "content", entry.Key.String())
			}
			readUnused(b.Machine, func(apart *frontend.Machine) {
				WriteFile(apart, yaml.WithEntry(file, source.Plain("content"), entry.Value))
			})
		}
	}
}

// runScripts runs the next scripts, for as long as they are due.
func (b *boot) runScripts(isDue func(userScript) bool) {
	for ; len(b.scripts) > 0 && isDue(b.scripts[0]); b.scripts = b.scripts[1:] {
		script.Run(b.Machine, path.Join(scriptFolder, b.scripts[0].name), b.scripts[0].text)
	}
}

func (b *boot) runCommands(key string) {
	list := b.config.Get(key)
	if at := slices.IndexFunc(list.Elements(), isNoCommand); at >= 0 && b.certain && b.mentionsAny(list) {
		line, _, _ := list.Items[at].Raw.Cut("\n")
		b.Broken(line.TrimSpace().Span(), "YAML does not take this command for a string, so cloud-init runs nothing of "+key+". Put it in quotes")
	}
	if b.certain && list.Is(yaml.String) && b.Mentions(list.String()) && !source.StartsWithHole(list.String()) {
		entry, _ := b.config.Entry(key)
		b.Broken(entry.Key.Span(), "the value of "+key+" is a string, so cloud-init runs nothing of it. Write a list of commands")
	}
	script.ReadCommands(b.Machine, path.Join(scriptFolder, key), list)
}

// isNoCommand reports an item that is neither a string nor a list, as one is that has a colon and a space outside quotes.
func isNoCommand(item *yaml.Node) bool {
	return item.Is(yaml.Map) && len(item.Entries) > 0 && !item.Flow || item.Is(yaml.Bool) || item.Is(yaml.Int)
}

// mentionsAny reports whether an item of a list names a component.
func (b *boot) mentionsAny(list *yaml.Node) bool {
	return slices.ContainsFunc(list.Elements(), func(item *yaml.Node) bool { return b.Mentions(item.Raw.String()) })
}

// writeFiles writes the files that are deferred, or the others. It returns the scripts among them that were encoded.
func (b *boot) writeFiles(deferred bool) (hidden []source.Text) {
	for _, file := range b.config.Get(filesKey).Elements() {
		if isTrue(file.Get("defer")) != deferred {
			continue
		}
		b.checkContentKey(file)
		if text := WriteFile(b.Machine, file); strings.HasPrefix(text.String(), "#!") && !text.Slice(0, len("#!")).Literal() && step.MayEdit(text.String()) {
			hidden = append(hidden, text)
		}
	}
	return hidden
}

// blur makes unknown what some scripts may change in the written files. The search of the tree for such edits does not see encoded ones.
func (b *boot) blur(scripts []source.Text) {
	written := map[string]bool{}
	for _, file := range b.config.Get(filesKey).Elements() {
		written[installOf(file)] = true
	}
	for _, text := range scripts {
		for _, s := range step.OnOtherFiles(step.InScript(text)) {
			if written[path.Clean(s.Path.String())] {
				b.Apply(s, shell.Sometimes)
			}
		}
	}
}
