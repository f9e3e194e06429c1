package systemd

import (
	"cmp"
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/catalog/naming"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/syntax/placeholder"
	"github.com/kubevet/kubevet/engine/internal/syntax/skim"
)

// readAdded checks what a step adds to a component's unit, drop-in or environment file. Whole settings are read as
// the file's own. Of the other lines, which are parts of settings, it takes the flags.
func readAdded(r *frontend.Reader, file *model.File) bool {
	var component catalog.Component
	if component, file.Format = addedTo(file); component == "" {
		return false
	}
	var whole, args []source.Text
	start, end := 0, 0
	for physical := range strings.Lines(file.Text.String()) {
		if end += len(physical); strings.HasSuffix(physical, "\\\n") && end < file.Text.Len() {
			continue
		}
		line := file.Text.Slice(start, end).TrimSpace()
		start = end
		if isSetting(line.String(), file.Format) {
			whole = append(whole, line, source.Plain("\n"))
		} else {
			args = append(args, flagsIn(component, r.Placeholders.Replace(line, placeholder.Data))...)
		}
	}
	if len(whole)+len(args) == 0 {
		return true
	}
	if file.Text = frontend.AmongOtherLines(source.Concat(whole...)); file.Format == model.Unit {
		file.Text = source.Concat(source.Plain("[Service]\n"), file.Text)
	}
	if len(args) > 0 {
		l := loneLaunch(file, component, args[0])
		l.Args, l.Extent, l.Why = model.Args(args), model.Part, "the tree has only what a step adds to "+file.Name
		r.Set.Launches = append(r.Set.Launches, l)
	}
	return readFile(r, file)
}

// addedTo returns the component that a file is for, going by its place, with the file's format.
func addedTo(file *model.File) (catalog.Component, model.Format) {
	unit := strings.TrimSuffix(path.Base(file.Folder()), ".d")
	if path.Ext(file.Name) == ".service" {
		unit = file.Name
	}
	switch {
	case path.Ext(unit) == ".service":
		return daemon(naming.Program(stem(unit))), model.Unit
	case strings.HasSuffix(file.Name, "-kubeadm.conf"):
		return catalog.Kubelet, model.Unit
	case file.Name == kubeadmFlagsFile:
		return catalog.Kubelet, model.Env
	case signs.HoldsEnvFiles(file.Folder()) || path.Ext(file.Name) == ".env":
		return daemon(cmp.Or(naming.Program(stem(file.Name)), file.Component)), model.Env
	}
	return "", model.Other
}

// daemon leaves out the distributions, whose variables hold no flags of their own.
func daemon(component catalog.Component) catalog.Component {
	if component.Descriptor().IsDaemon() {
		return component
	}
	return ""
}

// isSetting reports whether an added line is all of a setting or a section's header.
func isSetting(line string, format model.Format) bool {
	line = strings.TrimSpace(line)
	name, _, assigns := strings.Cut(strings.TrimPrefix(line, "export "), "=")
	if name = strings.TrimSpace(name); format == model.Unit && strings.HasPrefix(line, "[") {
		return strings.HasSuffix(line, "]")
	}
	// In which section any other setting of a unit lands is not known.
	ofService := format != model.Unit || strings.HasPrefix(name, "Environment") || name == "ExecStart" || namesFlags(name)
	return assigns && ofService && skim.IsIdentifier(name) && strings.Count(line, `"`)%2 == 0 && !strings.HasSuffix(line, `\`)
}

// firstFlag matches where the flags start in a part of a setting.
var firstFlag = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:^|[\s"']|[A-Z]=|[^\x00-\x7f])(--[A-Za-z])`) })

// flagsIn returns the flags in a part of a setting, each with a hole after it for what may follow.
func flagsIn(component catalog.Component, line source.Text) (args []source.Text) {
	line, _ = frontend.AfterHoles(line)
	at := firstFlag().FindStringSubmatchIndex(line.String())
	if at == nil || strings.ContainsAny(line.String()[:at[2]], "#;") || strings.Contains(line.String()[:at[2]], "ExecSt") && !strings.Contains(line.String(), "ExecStart=") {
		return nil
	}
	flags := line.From(at[2])
	if end := strings.IndexAny(flags.String(), `"'`); end > 0 {
		// The quote ends the setting, or starts a value.
		if flags = flags.Slice(0, end); strings.HasSuffix(strings.TrimSuffix(flags.String(), `\`), "=") {
			flags = source.Concat(flags, source.Hole("value", source.Span{}))
		}
	}
	words := fieldsOf(evaluated(flags))
	for i, word := range words {
		if !frontend.IsAddedFlag(component, word) {
			continue
		}
		if args = append(args, word); !strings.Contains(word.String(), "=") && i+1 < len(words) && !isFlag(words[i+1]) {
			args = append(args, words[i+1])
		}
		args = append(args, source.Hole("other_flags", source.Span{}))
	}
	return args
}

// fieldsOf splits a text at blanks and at the ends of continued lines.
func fieldsOf(text source.Text) (words []source.Text) {
	at := 0
	for word := range strings.FieldsFuncSeq(text.String(), func(c rune) bool { return c <= ' ' || c == '\\' }) {
		start := at + strings.Index(text.String()[at:], word)
		at = start + len(word)
		words = append(words, text.Slice(start, at))
	}
	return words
}
