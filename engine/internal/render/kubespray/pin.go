package kubespray

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/paths"
	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// Pin is a place where a repository names the release of kubespray that it uses. The zero Pin is none.
type Pin struct {
	Release Release
	At      source.Span
}

// Version returns the minor of Kubernetes that the release installs unless it is told another, as written at the pin.
// It is empty if the inventory has a variable of a later release, as the pin may then be out of use.
func (p Pin) Version(defines func(name string) bool) source.Text {
	at := slices.IndexFunc(releases(), func(r release) bool { return r.Release == p.Release })
	if at >= 0 && p.Release >= newestVariable(defines) {
		return source.Mapped(releases()[at].picks.String(), p.At)
	}
	return source.Text{}
}

// Pins are all those of a tree.
type Pins []Pin

const revision = `(?:v|release-)?(2\.\d+)\b`

var (
	wholeRevision = regexp.MustCompile(`^` + revision)
	// pinsInLine find an image, a collection's address, an archive and a clone.
	pinsInLine = []*regexp.Regexp{
		regexp.MustCompile(`/kubespray(?:\.git)?(?:[:,@]|/archive/(?:refs/(?:tags|heads)/)?)` + revision),
		regexp.MustCompile(`\bclone\b.*\s(?:-b|--branch)[ =]["']?` + revision + `.*/kubespray\b`),
		regexp.MustCompile(`\bclone\b.*/kubespray\b[^;&|]*\s(?:-b|--branch)[ =]["']?` + revision),
	}
	// runners are the names of the files that fetch or run a tool.
	runners = regexp.MustCompile(`(?i)(\.sh|\.mk|makefile|justfile|(docker|container)file[^/]*|(requirements|compose|taskfile|gitlab-ci|\.github/workflows/)[^/]*\.ya?ml)$`)
)

// FindPins reads the submodules, Galaxy's requirements, and the scripts that clone kubespray or run its image.
func FindPins(tree template.Tree) (pins Pins) {
	for _, name := range tree.Paths() {
		isModules := path.Base(name) == ".gitmodules"
		if !isModules && !runners.MatchString(name) {
			continue
		}
		file, err := tree.Read(name)
		if err != nil || !strings.Contains(file.Content, "kubespray") {
			continue
		}
		if isModules {
			pins.addModules(file.Text())
			continue
		}
		for _, line := range file.Text().Split("\n") {
			if code, _, _ := line.Cut("#"); strings.Contains(code.String(), "kubespray") {
				pins.add(code, pinsInLine...)
			}
		}
		if strings.HasPrefix(path.Base(name), "requirements") {
			pins.addRequirements(file.Text())
		}
	}
	return pins
}

func (p *Pins) add(text source.Text, patterns ...*regexp.Regexp) {
	for _, pattern := range patterns {
		if at := pattern.FindStringSubmatchIndex(text.String()); at != nil {
			number := text.Slice(at[2], at[3])
			*p = append(*p, Pin{Release(minorOf(number.String())), number.Span()})
		}
	}
}

// isKubespray reports whether an address, or the name of a collection, is kubespray's or a fork's.
func isKubespray(address string) bool {
	return strings.HasSuffix(strings.TrimSuffix(strings.TrimSuffix(address, "/"), ".git"), "kubespray")
}

func (p *Pins) addModules(text source.Text) {
	for _, section := range text.Split("[submodule") {
		values := map[string]source.Text{}
		for _, line := range section.Split("\n") {
			key, value, _ := line.Cut("=")
			values[key.TrimSpace().String()] = value.TrimSpace()
		}
		if isKubespray(values["url"].String()) {
			p.add(values["branch"], wholeRevision)
		}
	}
}

func (p *Pins) addRequirements(text source.Text) {
	root, _ := yaml.ParseDocument(text)
	for _, item := range slices.Concat(root.Get("collections").Elements(), root.Get("roles").Elements(), root.Elements()) {
		if slices.ContainsFunc([]string{"name", "source", "src"}, func(key string) bool { return isKubespray(item.Get(key).String()) }) {
			p.add(item.Get("version").Text(), wholeRevision)
		}
	}
}

// For returns the pin of an inventory: the one on which those nearest to its path agree.
func (p Pins) For(inventory string) (chosen Pin) {
	nearest := -1
	for _, pin := range p {
		switch shared := paths.SharedStart(inventory, path.Dir(pin.At.File.Path)); {
		case shared > nearest:
			chosen, nearest = pin, shared
		case shared == nearest && pin.Release != chosen.Release:
			chosen = Pin{}
		}
	}
	return chosen
}
