package terraform

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/hcl"
	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/engine/internal/syntax/skim"
)

// writer emits the files of one turn of a block, or of one local or output.
type writer struct {
	turn
	r *eval.Run
	// id starts the ids of its outputs, and home is the file that it is written in.
	id, home string
	// machine is what its files are installed on.
	machine string
	// isChecked, if set, reports whether a text is checked by another job.
	isChecked func(source.Text) bool
	// emitted holds what the job has emitted, so that equal copies are checked once.
	emitted map[emission]bool
	ids     map[string]int
}

type emission struct{ name, machine, text string }

// mainFile returns the path of the file that most of a text is written in, or "".
func mainFile(text source.Text) (main string) {
	bytes := map[string]int{}
	for span := range text.Sources {
		if bytes[span.File.Path] += span.End - span.Start; bytes[span.File.Path] > bytes[main] {
			main = span.File.Path
		}
	}
	return main
}

// file emits a text under a name or a path, which may be empty. A text that has a file of its own is otherwise named after that.
func (w *writer) file(target string, text source.Text) {
	filter, from := w.tree.Signs(), cmp.Or(mainFile(text), w.home)
	output := template.Output{Template: from, Embedded: isHCL(from), Text: text}
	if !output.Embedded {
		place := filter.PlaceOf(from)
		output.Name, output.Machine, output.Install = place.Name, place.Machine, place.Install
	}
	if name := path.Base(target); target != "" && !strings.HasSuffix(target, "/") && (!source.HasHole(name) || output.Embedded) {
		output.Name, output.Machine, output.Install = name, "", ""
	} else if target != "" {
		target = path.Join(path.Dir(target), output.Name)
	}
	if signs.IsSourceOrProse(output.Name) && !filter.IsCode(output.Name) {
		return
	}
	// What is put anywhere else is likely moved from there, so it joins by its name.
	if place := filter.PlaceOf(target); path.IsAbs(target) && (place.Install == path.Clean(target) || strings.HasPrefix(target, "/etc/")) {
		output.Machine, output.Install = w.machine, path.Clean(target)
	} else if place.Install != "" {
		output.Machine, output.Install = w.machine+place.Machine, place.Install
	}
	if w.isAbout(text) || filter.Mentions(target) || filter.NamesComponent(target) || !output.Embedded && w.tree.Relevant(from) {
		w.emit(output)
	}
}

// isAbout reports whether a text, or any that is encoded in it, may be about a component.
func (w *writer) isAbout(text source.Text) bool { return w.mentions(text.WithOriginals().String()) }

// script emits commands that run on the machine.
func (w *writer) script(commands ...source.Text) {
	if text := w.lines(commands); w.isAbout(text) {
		w.emit(template.Output{Template: w.home, Embedded: true, Name: "terraform.sh", Machine: w.machine, Install: "/tmp/terraform.sh", Text: text})
	}
}

func (w *writer) lines(texts []source.Text) source.Text {
	var b source.Builder
	for _, text := range texts {
		w.r.Append(&b, text)
		b.WritePlain("\n")
	}
	return b.Text()
}

// document emits a value as YAML.
func (w *writer) document(name string, v eval.Value) {
	w.built(name, w.r.Dump(v, eval.Style{Block: true}))
}

// built emits a text that a provider or a module puts together.
func (w *writer) built(name string, text source.Text) {
	if w.isAbout(text) {
		w.emit(template.Output{Template: w.home, Embedded: true, Name: name, Text: text})
	}
}

func (w *writer) emit(output template.Output) {
	key := emission{output.Name + output.Install + string(output.Component), "", output.Text.String()}
	if output.Install != "" {
		key.machine = output.Machine
	}
	if w.emitted[key] || output.Text.Len() == 0 || w.isChecked != nil && w.isChecked(output.Text) {
		return
	}
	w.emitted[key] = true
	output.ID = w.id + " " + output.Template + " " + output.Name
	w.ids[output.ID]++
	output.ID += fmt.Sprint(" ", w.ids[output.ID])
	w.r.Read(w.home)
	if w.survey != nil {
		if w.survey.noteOutput(w.instance, output.Template, output.Text); w.block != nil {
			w.noteTaken(symbol(w.module, w.block.address), output.Text)
		}
	}
	w.r.Emit(output)
}

// The keys under which resources and documents give a file's path and its content, and a list of commands.
var (
	pathKeys    = []string{"destination", "path", "filename", "file_name", "key", "name"}
	contentKeys = []string{"content", "contents", "content_base64", "sensitive_content", "data"}
	commandKeys = []string{"inline", "command", "commands", "pre_commands"}
)

// search emits the files, scripts and objects that a value holds, and returns the rest of it.
func (w *writer) search(key string, v eval.Value) (rest eval.Value, taken bool) {
	defer w.r.Enter(v.Span())()
	switch {
	case v.Kind == eval.String:
		return v, w.text(key, hcl.Decoded(w.r, v))
	case v.Kind == eval.List && slices.Contains(commandKeys, key) && slices.ContainsFunc(v.Items(), isCommandLine):
		w.script(w.texts(v)...)
		return v, true
	case v.Kind == eval.List:
		rest = eval.NewList(nil, v.Span())
		for _, item := range v.Items() {
			if item, taken := w.search(key, item); !taken {
				rest.List.Values = append(rest.List.Values, item)
			}
		}
		return rest, false
	case v.Kind != eval.Map:
		return v, false
	case member(v, "apiVersion").Kind == eval.String && member(v, "kind").Kind == eval.String:
		w.document("object.yaml", v)
		return v, true
	}
	return w.searchMap(v), false
}

func (w *writer) searchMap(v eval.Value) eval.Value {
	var target eval.Value
	if at := slices.IndexFunc(pathKeys, func(key string) bool { return member(v, key).Kind == eval.String }); at >= 0 {
		target = member(v, pathKeys[at])
	}
	rest := eval.NewMap(v.Span())
	for _, entry := range v.Map.Entries() {
		key := entry.Key.String()
		content := entry.Value
		if inner := member(content, key); inner.Kind == eval.String {
			// Ignition's provider has the content in a block of that name.
			content = inner
		}
		if content.Kind == eval.String && slices.Contains(contentKeys, key) && strings.ContainsAny(target.String(), "./") {
			w.file(target.String(), hcl.Decoded(w.r, content))
		} else if left, taken := w.search(key, entry.Value); !taken {
			rest.Map.Set(entry.Key, left)
		}
	}
	return rest
}

func isCommandLine(v eval.Value) bool {
	return strings.Contains(v.String(), " ") && !strings.HasPrefix(v.String(), "-")
}

// text emits a string of which only its key is known, if it says by itself what it is.
func (w *writer) text(key string, text source.Text) bool {
	filter, content, from := w.tree.Signs(), text.String(), mainFile(text)
	switch hasFile := from != "" && !isHCL(from) && strings.Contains(content, "\n"); {
	case hasFile && w.tree.Relevant(from):
	case !w.isAbout(text):
		return false
	case strings.HasPrefix(content, "#!"), strings.HasPrefix(content, "#cloud-config"), strings.HasPrefix(content, "{"), strings.HasPrefix(content, "[{"):
	case slices.Contains(commandKeys, key), strings.Contains(content, "\n") && filter.ShowsCommand(content) && !startsAsData(content):
		w.script(text)
		return true
	case !strings.Contains(content, "\n") || !filter.MayConfigure(strings.ReplaceAll(content, `"`, "")) && !signs.ShowsLaunch(content):
		return false
	}
	if !strings.ContainsAny(key, "./") {
		key = ""
	}
	w.file(key, text)
	return true
}

// startsAsData reports whether a text starts as YAML, a unit or MIME parts do.
func startsAsData(content string) bool {
	first := skim.FirstLine(content)
	_, _, isKey := skim.KeyOf(first)
	return isKey || strings.HasPrefix(first, "-") || strings.HasPrefix(first, "[")
}

// texts returns a string, or the items of a list.
func (w *writer) texts(v eval.Value) (texts []source.Text) {
	for _, item := range itemsOf(v) {
		if item.Kind != eval.Null {
			texts = append(texts, w.r.Format(item))
		}
	}
	return texts
}
