package extract

import (
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model"
)

// Evident reports whether a part of a file that cannot be read whole shows that it is a component's.
// It asks for more than [Relevant] does, which a bundle of CRDs or a dashboard passes too.
func Evident(name string, block []byte) bool {
	file := &model.File{Place: PlaceOf(name), Text: source.Plain(string(block))}
	if file.Install != "" {
		return true
	}
	// JSON may have all its keys on one line.
	content := strings.NewReplacer("{", "\n", ",", "\n").Replace(file.Text.String())
	return !strings.Contains(content, "\x00") &&
		(showsConfiguration(content) || showsLaunch(content) || formatOf(file) == model.Flags && startsComponent(file))
}
