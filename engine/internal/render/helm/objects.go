package helm

import (
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/gotemplate"
)

// The tags of the objects that have methods: .Capabilities.KubeVersion, .Files, and what .Files.Glob gives.
const (
	versionTag = gotemplate.Deferred + 1 + iota
	filesTag
	someFilesTag
)

type members map[string]eval.Value

// object returns one of Helm's structs, whose other fields are unknown.
func object(tag uint8, fields members) eval.Value {
	v := eval.NewMap(source.Span{})
	v.Tag, v.Map.Open = tag, true
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		v.Map.Set(eval.Plain(name), fields[name])
	}
	return v
}

func (s *session) method(c gotemplate.Call) (eval.Value, bool) {
	switch receiver := c.Args[0]; {
	case receiver.Tag == versionTag:
		return s.kubeVersion(c), true
	case receiver.Tag == someFilesTag && (c.Name == "AsConfig" || c.Name == "AsSecrets"):
		return asData(c, receiver), true
	case len(c.Args) != 2 || !c.Args[1].Known():
	case c.Name == "Get" || c.Name == "GetBytes":
		return s.file(c, c.Args[1].String()), true
	case c.Name == "Lines":
		return c.Apply("splitList", eval.Plain("\n"), c.Apply("trimSuffix", eval.Plain("\n"), s.file(c, c.Args[1].String()))), true
	case c.Name == "Glob":
		return s.glob(c), true
	}
	return eval.Value{}, false
}

// kubeVersion returns a field of the version of the cluster that the chart is installed in.
func (s *session) kubeVersion(c gotemplate.Call) eval.Value {
	if s.evidence.asksVersion = true; !s.binds {
		return s.Unknown(".Capabilities.KubeVersion."+c.Name, c.Span)
	}
	version := s.Version(source.Mapped("v", c.Span))
	switch c.Name {
	case "Major":
		version.Text = source.Mapped("1", c.Span)
	case "Minor":
		version.Text = source.Mapped(strconv.Itoa(int(catalog.MinorIn(version.String()))), c.Span)
	}
	return version
}

// file returns one of the chart's own. One that the tree lacks may be put there before the chart is packed.
func (s *session) file(c gotemplate.Call, name string) eval.Value {
	name = path.Join(s.part.dir, name)
	if _, found := slices.BinarySearch(s.part.files, name); !found {
		return c.Unknown()
	}
	file, err := s.tree.Read(name)
	if err != nil {
		return c.Unknown()
	}
	if s.Read(name); strings.Contains(file.Content, "{{") {
		s.evidence.expanded = append(s.evidence.expanded, name)
	}
	s.Reserve(len(file.Content))
	return eval.NewString(file.Text())
}

func (s *session) glob(c gotemplate.Call) eval.Value {
	files := eval.NewMap(c.Span)
	files.Tag = someFilesTag
	s.Spend(len(s.part.files))
	for _, name := range s.part.files {
		if inner := s.part.relative(name); doublestar.MatchUnvalidated(c.Args[1].String(), inner) {
			files.Map.Set(eval.Plain(inner), s.file(c, inner))
		}
	}
	return files
}

// asData writes some files as the data of a ConfigMap or a Secret.
func asData(c gotemplate.Call, files eval.Value) eval.Value {
	data := eval.NewMap(c.Span)
	for _, entry := range files.Map.Entries() {
		if c.Name == "AsSecrets" {
			entry.Value = c.Apply("b64enc", entry.Value)
		}
		data.Map.Set(eval.Plain(path.Base(entry.Key.String())), entry.Value)
	}
	return c.Apply("toYaml", data)
}
