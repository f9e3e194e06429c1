package frontend

import (
	"cmp"
	"path"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/syntax/encoded"
	"github.com/kubevet/kubevet/engine/internal/syntax/skim"
)

// formatOf goes by the first line that says anything. Names settle only what
// content cannot: a script without "#!", or a drop-in without a section.
func (l *List) formatOf(file *model.File) model.Format {
	content, extension := file.Text.String(), path.Ext(file.Name)
	if l.IsCode(file.Name) {
		return model.Code
	}
	if isOneBase64(content) {
		return model.Other
	}
	if interpreter, _, _ := strings.Cut(content, "\n"); strings.HasPrefix(interpreter, "#!") && strings.Contains(interpreter, "/bin/") {
		if strings.Contains(interpreter, "sh") {
			return model.Script
		}
		return model.Other
	}
	line := skim.FirstLine(content)
	if extension == ".sh" || extension == ".bash" || strings.HasPrefix(line, "set -") {
		return model.Script
	}
	// Its first line may be just what is wrong with it.
	format := cmp.Or(FormatOfLine(line), laterFormat(file))
	switch {
	case format != model.Flags && extension == "" && signs.HoldsEnvFiles(file.Folder()) && (strings.Contains(line, "--") || strings.Contains(content, "_ARGS=")):
		return model.Env
	case format != model.Documents && signs.NamesDocuments(extension) && l.looksOurs(Skim(content), content):
		return model.Documents
	case format == model.Env && (extension == ".conf" || extension == ".config") && !strings.Contains(content, "<<") && Skim(content).ConfigurationGroup() != "":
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
	case format == model.Other && signs.NamesDocuments(extension):
		return model.Documents
	case format == model.Other && extension == ".conf" && strings.Contains(content, "\n[Service]"):
		return model.Unit
	case format == model.Other && hasFrontMatter(content):
		return model.Documents
	}
	return format
}

// isOneBase64 tells base64 from assignments, which its padding makes it look like.
func isOneBase64(content string) bool {
	const shortest = 32
	digits := strings.TrimRight(content, "= \r\n")
	return len(digits) >= shortest && encoded.IsBase64(digits) && !strings.Contains(digits, "=")
}

// laterFormat goes by the first line that has a format, in a file whose name says that it is no prose.
func laterFormat(file *model.File) model.Format {
	if !signs.IsNamedAsConfiguration(file.Place) || signs.NamesDocuments(path.Ext(file.Name)) {
		return model.Other
	}
	for line := range skim.ContentLines(file.Text.String()) {
		// Other formats have indented lines that look like any of ours.
		if format := FormatOfLine(line); format != model.Other && line == strings.TrimSpace(line) {
			return format
		}
	}
	return model.Other
}

func isUnitName(place model.Place) bool {
	return path.Ext(place.Name) == ".service" || strings.HasSuffix(place.Folder(), ".service.d") || strings.HasSuffix(place.Folder(), "/system/service.d")
}

// continuesBlock reports whether a text is appended to lines that are not known, and indented below them.
func continuesBlock(content string) bool {
	for line := range skim.ContentLines(content) {
		return source.StartsWithHole(content) && line[0] == ' '
	}
	return false
}

// hasFrontMatter reports whether a document follows a header that another program takes off.
func hasFrontMatter(content string) bool {
	_, rest, _ := strings.Cut(content, "\n---")
	key, _, _ := skim.KeyOf(skim.FirstLine(rest))
	return key == "apiVersion" || key == "kind"
}

// FormatOfLine returns the format that a line is typical of.
func FormatOfLine(line string) model.Format {
	name, _, assigns := strings.Cut(strings.TrimPrefix(line, "export "), "=")
	switch name = strings.TrimSpace(name); {
	case line == "":
		return model.Other
	case strings.HasPrefix(line, "[Unit]"), strings.HasPrefix(line, "[Service]"), strings.HasPrefix(line, "[Install]"),
		assigns && (name == "ExecStart" || name == "Environment" || name == "EnvironmentFile"):
		return model.Unit
	case assigns && skim.IsIdentifier(name):
		return model.Env
	case strings.HasPrefix(line, "---"), strings.HasPrefix(line, "- "), strings.HasPrefix(line, "%YAML"), line[0] == '{':
		return model.Documents
	case strings.HasPrefix(strings.TrimLeft(line, `"'`), "--"):
		return model.Flags
	}
	if key, _, ok := skim.KeyOf(line); ok && !strings.Contains(key, " ") {
		return model.Documents
	}
	return model.Other
}

// quotesUnit reports whether a file of no known format has a unit's lines that start a component.
func quotesUnit(file *model.File) bool {
	_, service, ok := strings.Cut(file.Text.String(), "\n[Service]")
	return ok && path.Ext(file.Name) != ".txt" && signs.ShowsLaunch(service)
}
