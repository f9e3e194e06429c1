package extract

import (
	"cmp"
	"iter"
	"path"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/catalog/naming"
	"github.com/kubevet/kubevet/engine/internal/model"
)

// formatOf goes by the first line that says anything. Names settle only what
// content cannot: a script without "#!", or a drop-in without a section.
func formatOf(file *model.File) model.Format {
	content, extension := file.Text.String(), path.Ext(file.Name)
	if interpreter, _, _ := strings.Cut(content, "\n"); strings.HasPrefix(interpreter, "#!") && strings.Contains(interpreter, "/bin/") {
		if strings.Contains(interpreter, "sh") {
			return model.Script
		}
		return model.Other
	}
	line := firstLine(content)
	if extension == ".sh" || extension == ".bash" || strings.HasPrefix(line, "set -") {
		return model.Script
	}
	// Its first line may be just what is wrong with it.
	format := cmp.Or(formatOfLine(line), laterFormat(file))
	switch {
	case format != model.Flags && extension == "" && holdsEnvFiles(folderOf(file.Place)) && (strings.Contains(line, "--") || strings.Contains(content, "_ARGS=")):
		return model.Env
	case format != model.Documents && namesDocuments(extension) && skim(content).looksOurs(content):
		return model.Documents
	case format == model.Env && (extension == ".conf" || extension == ".config") && !strings.Contains(content, "<<") && skim(content).isConfiguration():
		return model.Documents
	case format == model.Documents && extension == ".env" && strings.Contains(content, "_ARGS="):
		return model.Env
	case isUnitName(file.Place) && strings.Contains(content, "\n[Service]"):
		return model.Unit
	case format == model.Documents && continuesBlock(content):
		return model.Other
	case format == model.Documents || format == model.Flags:
		return format
	case isUnitName(file.Place):
		return model.Unit
	case format == model.Unit && !strings.Contains(content, "[Service]") && !strings.Contains(content, "ExecStart=") && !strings.Contains(content, "Environment"):
		return model.Other
	case format == model.Other && namesDocuments(extension):
		return model.Documents
	case format == model.Other && extension == ".conf" && strings.Contains(content, "\n[Service]"):
		return model.Unit
	case format == model.Other && hasFrontMatter(content):
		return model.Documents
	}
	return format
}

// laterFormat goes by the first line that has a format, in a file whose name says that it is no prose.
func laterFormat(file *model.File) model.Format {
	if !isNamedAsConfiguration(file.Place) || namesDocuments(path.Ext(file.Name)) {
		return model.Other
	}
	for line := range contentLines(file.Text.String()) {
		// Other formats have indented lines that look like any of ours.
		if format := formatOfLine(line); format != model.Other && line == strings.TrimSpace(line) {
			return format
		}
	}
	return model.Other
}

// isNamedAsConfiguration reports whether a file's name is one that a program would read.
func isNamedAsConfiguration(place model.Place) bool {
	switch extension := path.Ext(place.Name); extension {
	case ".conf", ".cfg", ".config", ".env", ".service", ".default", ".sysconfig", ".args", ".flags", ".bu":
		return true
	case "":
		return naming.Program(place.Name) != "" || strings.HasSuffix(place.Name, "config") || holdsEnvFiles(folderOf(place))
	default:
		return namesDocuments(extension)
	}
}

func namesDocuments(extension string) bool {
	return extension == ".yaml" || extension == ".yml" || extension == ".json"
}

func isUnitName(place model.Place) bool {
	return path.Ext(place.Name) == ".service" || strings.HasSuffix(folderOf(place), ".service.d") || strings.HasSuffix(folderOf(place), "/system/service.d")
}

func holdsEnvFiles(folder string) bool { return folder == "/etc/default" || folder == "/etc/sysconfig" }

// continuesBlock reports whether a text is appended to lines that are not known, and indented below them.
func continuesBlock(content string) bool {
	for line := range contentLines(content) {
		return source.StartsWithHole(content) && line[0] == ' '
	}
	return false
}

// hasFrontMatter reports whether a document follows a header that another program takes off.
func hasFrontMatter(content string) bool {
	_, rest, _ := strings.Cut(content, "\n---")
	key, _, _ := keyOf(firstLine(rest))
	return key == "apiVersion" || key == "kind"
}

// folderOf returns the folder that a file lies in, once installed if that is known.
func folderOf(place model.Place) string {
	if place.Embedded || place.Install != "" {
		return path.Dir(place.Install)
	}
	return path.Dir(place.Path)
}

func formatOfLine(line string) model.Format {
	name, _, assigns := strings.Cut(strings.TrimPrefix(line, "export "), "=")
	switch name = strings.TrimSpace(name); {
	case line == "":
		return model.Other
	case strings.HasPrefix(line, "[Unit]"), strings.HasPrefix(line, "[Service]"), strings.HasPrefix(line, "[Install]"),
		assigns && (name == "ExecStart" || name == "Environment" || name == "EnvironmentFile"):
		return model.Unit
	case assigns && isIdentifier(name):
		return model.Env
	case strings.HasPrefix(line, "---"), strings.HasPrefix(line, "- "), strings.HasPrefix(line, "%YAML"), line[0] == '{':
		return model.Documents
	case strings.HasPrefix(strings.TrimLeft(line, `"'`), "--"):
		return model.Flags
	}
	if key, _, ok := keyOf(line); ok && !strings.Contains(key, " ") {
		return model.Documents
	}
	return model.Other
}

// contentLines yields the lines that are not blank, a comment, or a template's.
func contentLines(content string) iter.Seq[string] {
	return func(yield func(string) bool) {
		// systemd also takes a lone CR for a line end.
		for line := range strings.FieldsFuncSeq(content, func(r rune) bool { return r == '\n' || r == '\r' }) {
			trimmed := strings.TrimSpace(line)
			if trimmed == "" || trimmed[0] == '#' || trimmed[0] == ';' || source.StartsWithHole(trimmed) || startsWithAny(trimmed, "{{", "{%", "{#", "%{", "${", "<%") {
				continue
			}
			if !yield(strings.TrimRight(line, " \t")) {
				return
			}
		}
	}
}

func firstLine(content string) string {
	for line := range contentLines(strings.TrimPrefix(content, string(source.UTF8))) {
		return strings.TrimSpace(line)
	}
	return ""
}

// noBreakSpace comes with text that is copied from a web page.
const noBreakSpace = "\u00a0"

// keyOf splits a line of YAML or JSON such as "kind: Pod".
func keyOf(line string) (key, value string, ok bool) {
	key, value, ok = strings.Cut(strings.ReplaceAll(line, noBreakSpace, " "), ":")
	if !ok || value != "" && value[0] != ' ' && value[0] != '\t' && !strings.HasSuffix(key, `"`) {
		return "", "", false
	}
	value, _, _ = strings.Cut(value, " #")
	return strings.Trim(key, " \t\"'"), strings.Trim(value, " \t\"',"), true
}

func isIdentifier(s string) bool {
	return s != "" && !strings.ContainsFunc(s, func(r rune) bool {
		return r != '_' && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9')
	})
}

func startsWithAny(s string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(s, prefix) {
			return true
		}
	}
	return false
}

// quotesUnit reports whether a file of no known format has a unit's lines that start a component.
func quotesUnit(file *model.File) bool {
	_, service, ok := strings.Cut(file.Text.String(), "\n[Service]")
	return ok && path.Ext(file.Name) != ".txt" && showsLaunch(service)
}

// startsComponent guesses whether a unit, env or flag file that cannot be read is a component's.
func startsComponent(file *model.File) bool {
	name, _, _ := strings.Cut(file.Name, ".")
	return isKubernetes(naming.Program(name)) || showsLaunch(file.Text.String())
}

// showsLaunch guesses whether a text that cannot be parsed starts a component.
func showsLaunch(content string) bool { return shownLaunch(content) != "" }

// shownLaunch returns the component whose name a text has where a command
// stands, or whose image or variables it has.
func shownLaunch(content string) catalog.Component {
	for line := range contentLines(content) {
		line = strings.TrimSpace(line)
		var component catalog.Component
		switch key, value, isKey := keyOf(strings.TrimPrefix(line, "- ")); {
		case strings.Contains(line, "KUBELET_") && strings.Contains(line, "_ARGS="):
			component = catalog.Kubelet
		case isKey && key == "image":
			component, _, _ = naming.Image(source.Plain(value))
		case isKey && (key == "command" || key == "args"):
			component = naming.Program(firstWord(value))
		case !isKey:
			component = naming.Program(firstWord(line))
		}
		if isKubernetes(component) {
			return component
		}
	}
	return ""
}

func firstWord(line string) string {
	line = strings.TrimLeft(strings.TrimPrefix(line, "ExecStart="), `-["' `)
	for _, wrapper := range []string{"exec ", "sudo ", "nohup "} {
		line = strings.TrimPrefix(line, wrapper)
	}
	if end := strings.IndexAny(line, `]"', `); end >= 0 {
		return line[:end]
	}
	return line
}

// isKubernetes leaves out etcd, which many charts run for programs of their own.
func isKubernetes(component catalog.Component) bool {
	return component != "" && component != catalog.Etcd
}
