package signs

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog/naming"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/encoded"
)

// Relevant reports cheaply whether a file may be about a component, judging by
// its path and a block of its bytes. It errs towards yes.
func (f *Filter) Relevant(name string, head []byte) bool {
	if IsSourceOrProse(name) {
		return false
	}
	start := string(head)
	if encoded.IsGzip(start) {
		// Most packed files are archives, and only user data is read from one.
		return ContainsAny(strings.ToLower(path.Base(name)), []string{"user", "cloud", ".ign"})
	}
	if strings.Contains(start, "\x00") && !source.IsSealed(start) {
		// Only a text file with stray NULs, or in a wide encoding, is worth a finding.
		if start = strings.ReplaceAll(start, "\x00", ""); !IsNamedAsConfiguration(f.PlaceOf(name)) || strings.ContainsFunc(start, isBinary) {
			return false
		}
	}
	return f.Mentions(name) || ContainsAny("/"+name, f.all.Paths) || f.MayMention(start)
}

// IsCode reports whether a file is source that a front end reads all the same. A library that the tree has fetched is not.
func (f *Filter) IsCode(name string) bool {
	isListed := slices.Contains(f.all.Code, strings.ToLower(path.Ext(name))) || slices.Contains(f.all.Code, path.Base(name))
	return isListed && !ContainsAny("/"+name, []string{"/cue.mod/", "/vendor/"})
}

// RelevantCode is [Filter.Relevant] for such a file.
func (f *Filter) RelevantCode(block []byte) bool {
	content := string(block)
	return !strings.Contains(content, "\x00") && (f.Mentions(content) || ContainsAny(content, f.all.CodeWords))
}

func isBinary(r rune) bool { return r < ' ' && !unicode.IsSpace(r) }

// IsSourceOrProse reports whether a path alone shows that a file is not [Filter.Relevant].
func IsSourceOrProse(name string) bool {
	if _, isBackup := BackupOf(name); isBackup {
		return true
	}
	name = path.Base(name)
	switch strings.ToLower(path.Ext(name)) {
	case ".go", ".py", ".rb", ".rs", ".c", ".h", ".cc", ".cpp", ".cs", ".java", ".kt", ".scala", ".groovy", ".php", ".pl", ".lua",
		".js", ".jsx", ".mjs", ".ts", ".tsx", ".vue", ".css", ".proto", ".sql", ".ps1", ".psm1", ".bat", ".bats",
		".tf", ".tfvars", ".tfstate", ".hcl", ".nix", ".cue", ".jsonnet", ".libsonnet", ".rego", ".bzl", ".bazel", ".mk", ".toml", ".spec",
		".md", ".mdx", ".markdown", ".rst", ".adoc", ".org", ".tex", ".html", ".htm", ".xml", ".svg", ".csv", ".tsv", ".ipynb", ".po",
		".pem", ".crt", ".csr", ".key", ".pub",
		".log", ".lock", ".sum", ".mod", ".diff", ".txtar", ".sarif", ".snap", ".rej":
		return true
	}
	stem, _, _ := strings.Cut(name, ".")
	switch stem {
	case "Makefile", "Dockerfile", "dockerfile", "Containerfile", "Vagrantfile", "Jenkinsfile", "Tiltfile", "BUILD", "README", "CHANGELOG", "OWNERS":
		return true
	}
	return false
}

// PlaceOf says where a file of the tree is installed, if its path ends in a
// place where components keep their files.
func (f *Filter) PlaceOf(name string) model.Place {
	folder, base := path.Split(name)
	place := model.Place{Path: name, Name: installedName(base)}
	rooted := "/" + folder
	at := -1
	for _, install := range f.all.Folders {
		if at = strings.LastIndex(rooted, install); at >= 0 {
			break
		}
	}
	if at >= 0 {
		place.Machine, place.Install = cmp.Or(folder[:max(at-1, 0)], "."), rooted[at:]+place.Name
	}
	return place
}

// installedName drops the suffix that marks a file with placeholders.
func installedName(name string) string {
	switch extension := path.Ext(name); extension {
	case ".tpl", ".tmpl", ".tftpl", ".template", ".in", ".envsubst", ".gotmpl", ".j2", ".jinja", ".erb", ".epp":
		if extension != name {
			return strings.TrimSuffix(name, extension)
		}
	}
	return name
}

// IsNamedAsConfiguration reports whether a file's name is one that a program would read.
func IsNamedAsConfiguration(place model.Place) bool {
	switch extension := path.Ext(place.Name); extension {
	case ".conf", ".cfg", ".config", ".env", ".service", ".default", ".sysconfig", ".args", ".flags", ".bu":
		return true
	case "":
		return naming.Program(place.Name) != "" || strings.HasSuffix(place.Name, "config") || HoldsEnvFiles(place.Folder())
	default:
		return NamesDocuments(extension)
	}
}

// NamesDocuments reports whether an extension is that of YAML or JSON.
func NamesDocuments(extension string) bool {
	return extension == ".yaml" || extension == ".yml" || extension == ".json"
}

// HoldsEnvFiles reports whether a folder is where packages keep the variables of their services.
func HoldsEnvFiles(folder string) bool { return folder == "/etc/default" || folder == "/etc/sysconfig" }
