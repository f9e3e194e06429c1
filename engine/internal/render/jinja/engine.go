package jinja

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/render/template"
)

// Engine is the program that runs a template.
type Engine uint8

// The engines. The releases of Ansible differ in the type that they give to a templated value: see [Library.Native].
const (
	// Jinja2 is the plain library, as Salt runs it.
	Jinja2 Engine = iota
	// AnyAnsible may be ClassicAnsible or ModernAnsible.
	AnyAnsible
	// ClassicAnsible is ansible-core before 2.19.
	ClassicAnsible
	// NativeAnsible is ansible-core before 2.19 with the setting jinja2_native.
	NativeAnsible
	// AnyNativeAnsible may be NativeAnsible or ModernAnsible.
	AnyNativeAnsible
	// ModernAnsible is ansible-core from 2.19 on.
	ModernAnsible
)

func (e Engine) isAnsible() bool { return e != Jinja2 }

// firstModern is the minor of ansible-core 2 that rewrote templating.
const firstModern = 19

// requirementFiles are the files in which a project asks for Python packages or tools.
var requirementFiles = []string{"requirements.txt", "requirements.in", "constraints.txt", "pyproject.toml", "Pipfile", ".tool-versions", "mise.toml", ".mise.toml"}

var (
	// requirement matches a line that asks for Ansible, and captures the releases that it allows.
	requirement = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?im)^(?:[^#\n]*[\s"':\[])?ansible(?:[-_]core|-base)?["']?[ \t]*(?:=[ \t]*["'])?([<>=~^!\d][<>=~^!\w.*, ]*)`)
	})
	// minimum matches the same in the metadata of a role or a collection.
	minimum = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^[ \t]*(min_ansible_version|requires_ansible)[ \t]*:[ \t]*["']?([<>=~!\w.*, ]+)`)
	})
	clause        = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([<>=~^!]*) *(\d+)(?:\.(\d+))?(?:\.([\d*]+))?`) })
	nativeSetting = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?im)^jinja2_native[ \t]*[=:][ \t]*(true|yes|on|1|y|t)\b`)
	})
)

// AnsibleOf tells from a project's files which Ansible runs it: from the requirements in its folder and in those above
// it, the min_ansible_version of its roles, a collection's requires_ansible, and jinja2_native in its ansible.cfg.
func AnsibleOf(tree template.Tree, dir string) Engine {
	content := func(name string) string {
		if !template.Has(tree, name) {
			return ""
		}
		file, err := tree.Read(name)
		if err != nil {
			return ""
		}
		return file.Content
	}
	var allowed releases
	for folder := path.Clean(dir); ; folder = path.Dir(folder) {
		for _, name := range requirementFiles {
			for _, match := range requirement().FindAllStringSubmatch(content(path.Join(folder, name)), -1) {
				allowed.narrow(match[1])
			}
		}
		if folder == path.Dir(folder) {
			break
		}
	}
	for _, name := range template.Below(tree, dir) {
		if path.Base(path.Dir(name)) != "meta" || !slices.Contains([]string{"main.yml", "main.yaml", "runtime.yml"}, path.Base(name)) {
			continue
		}
		for _, match := range minimum().FindAllStringSubmatch(content(name), -1) {
			if match[1] == "min_ansible_version" {
				match[2] = ">=" + match[2]
			}
			allowed.narrow(match[2])
		}
	}
	return allowed.engine(nativeSetting().MatchString(content(path.Join(dir, "ansible.cfg"))))
}

// releases says which releases of Ansible a project rules out.
type releases struct{ noClassic, noModern bool }

// narrow applies a specifier such as ">=2.16,<2.18" or "~=11.1".
func (r *releases) narrow(specifier string) {
	for _, match := range clause().FindAllStringSubmatch(specifier, -1) {
		operator := match[1]
		major, _ := strconv.Atoi(match[2])
		minor, _ := strconv.Atoi(match[3])
		// opensSeries says that the release is the first with its minor of ansible-core, and spansSeries that the
		// clause lets that minor rise.
		core, opensSeries := minor, strings.Trim(match[4], "0") == ""
		spansSeries := match[3] == "" || operator == "^" || operator == "~=" && match[4] == ""
		switch {
		case major < 2:
			core, spansSeries = 0, false
		case major > 2:
			// The package "ansible" 3 holds ansible-core 2.10, and each major since holds the next minor.
			core, opensSeries, spansSeries = major+7, opensSeries && minor == 0, false
		}
		switch operator {
		case "!=":
		case "<":
			r.noModern = r.noModern || core < firstModern || core == firstModern && opensSeries
		case "<=":
			r.noModern = r.noModern || core < firstModern
		case ">", ">=":
			r.noClassic = r.noClassic || core >= firstModern
		default:
			r.noClassic, r.noModern = r.noClassic || core >= firstModern, r.noModern || core < firstModern && !spansSeries
		}
	}
}

// engine returns what is left. Files that contradict each other settle nothing.
func (r releases) engine(native bool) Engine {
	switch {
	case r.noClassic && !r.noModern:
		return ModernAnsible
	case r.noClassic == r.noModern && native:
		return AnyNativeAnsible
	case r.noClassic == r.noModern:
		return AnyAnsible
	case native:
		return NativeAnsible
	}
	return ClassicAnsible
}
