package frontend

import (
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog/naming"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
)

// Evident reports whether a part of a file that cannot be read whole shows that it is a component's.
// It asks for more than [signs.Filter.Relevant] does, which a bundle of CRDs or a dashboard passes too.
func (l *List) Evident(name string, block []byte) bool {
	file := &model.File{Place: l.PlaceOf(name), Text: source.Plain(string(block))}
	if file.Install != "" {
		return true
	}
	// JSON may have all its keys on one line.
	content := strings.NewReplacer("{", "\n", ",", "\n").Replace(file.Text.String())
	return !strings.Contains(content, "\x00") &&
		(l.ShowsConfiguration(content) || signs.ShowsLaunch(content) || l.formatOf(file) == model.Flags && StartsComponent(file))
}

// StartsComponent guesses whether a unit, env or flag file that cannot be read is a component's.
func StartsComponent(file *model.File) bool {
	name, _, _ := strings.Cut(file.Name, ".")
	return signs.IsKubernetes(naming.Program(name)) || signs.ShowsLaunch(file.Text.String())
}
