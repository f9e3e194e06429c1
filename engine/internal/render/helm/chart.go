package helm

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/glob"
	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

const (
	chartFile    = "Chart.yaml"
	defaultsFile = "values.yaml"
	// maxParts bounds a chart with its subcharts, which may share dependencies or form a circle.
	maxParts = 500
)

// chart is a folder with a Chart.yaml.
type chart struct {
	dir      string
	metadata *yaml.Node
	// templates are the files below templates/, and files all others but those of subcharts.
	templates, files []string
	dependencies     []dependency
}

// dependency is a subchart that is in the tree.
type dependency struct {
	*chart
	// key is the name under which its parent has its values.
	key string
	// entry is the item of the parent's list. It is nil for a subchart that only lies in charts/.
	entry *yaml.Node
}

func (c *chart) name() string { return cmp.Or(c.metadata.Get("name").String(), path.Base(c.dir)) }

func (c *chart) isLibrary() bool { return c.metadata.Get("type").String() == "library" }

// relative returns the path of a file within the chart.
func (c *chart) relative(name string) string { return strings.TrimPrefix(name, c.dir+"/") }

// parentDir returns the folder whose charts/ a chart's folder lies in, or "".
func parentDir(dir string) string {
	if shelf := path.Dir(dir); path.Base(shelf) == "charts" {
		return path.Dir(shelf)
	}
	return ""
}

// readCharts returns the tree's charts by their folders.
func (s *shelf) readCharts(dirs []string) map[string]*chart {
	charts, unpacked := map[string]*chart{}, map[string][]*chart{}
	for _, dir := range dirs {
		metadata, _ := s.document(path.Join(dir, chartFile))
		c := &chart{dir: dir, metadata: metadata}
		s.listFiles(c)
		charts[dir], unpacked[parentDir(dir)] = c, append(unpacked[parentDir(dir)], c)
	}
	for _, c := range charts {
		listed := c.metadata.Get("dependencies")
		if older := path.Join(c.dir, "requirements.yaml"); listed == nil && template.Has(s.tree, older) {
			requirements, _ := s.document(older)
			listed = requirements.Get("dependencies")
		}
		c.link(listed.Elements(), unpacked[c.dir], charts)
	}
	return charts
}

func (s *shelf) listFiles(c *chart) {
	var ignored glob.Set
	if name := path.Join(c.dir, ".helmignore"); template.Has(s.tree, name) {
		ignored = s.ignored(name)
	}
	for _, name := range template.Below(s.tree, c.dir) {
		switch inner := c.relative(name); {
		case strings.HasPrefix(inner, "charts/"):
		case !strings.HasPrefix(inner, "templates/"):
			c.files = append(c.files, name)
		case !strings.HasPrefix(inner, "templates/.") && !ignored.Covers(inner):
			c.templates = append(c.templates, name)
		}
	}
}

// ignored reads a .helmignore.
func (s *shelf) ignored(name string) glob.Set {
	var patterns []string
	for line := range strings.Lines(s.content(name)) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			patterns = append(patterns, line)
		}
	}
	set, _ := glob.CompileAll(patterns)
	return set
}

// link finds the chart's dependencies, among those that are unpacked in it or at a file:// address.
func (c *chart) link(listed []*yaml.Node, unpacked []*chart, all map[string]*chart) {
	for _, entry := range listed {
		name := entry.Get("name").String()
		var found *chart
		if at := slices.IndexFunc(unpacked, func(sub *chart) bool { return sub.name() == name }); at >= 0 {
			found = unpacked[at]
		} else if dir, isLocal := strings.CutPrefix(entry.Get("repository").String(), "file://"); isLocal {
			found = all[path.Join(c.dir, dir)]
		}
		if found != nil {
			c.dependencies = append(c.dependencies, dependency{found, cmp.Or(entry.Get("alias").String(), name), entry})
		}
	}
	for _, sub := range unpacked {
		if !slices.ContainsFunc(c.dependencies, func(d dependency) bool { return d.chart == sub }) {
			c.dependencies = append(c.dependencies, dependency{chart: sub, key: sub.name()})
		}
	}
}

// part is a chart at its place in the one that is installed.
type part struct {
	dependency
	parent   *part
	children []*part
}

// partsOf returns a chart and its subcharts, each after its parent.
func partsOf(root *chart) []*part {
	parts := []*part{{dependency: dependency{chart: root, key: root.name()}}}
	for i := 0; i < len(parts); i++ {
		for _, d := range parts[i].dependencies {
			if len(parts) < maxParts && !slices.ContainsFunc(parts[i].lineage(), func(p *part) bool { return p.chart == d.chart }) {
				child := &part{dependency: d, parent: parts[i]}
				parts[i].children, parts = append(parts[i].children, child), append(parts, child)
			}
		}
	}
	return parts
}

// lineage returns the parts from the root down to this one.
func (p *part) lineage() []*part {
	if p.parent == nil {
		return []*part{p}
	}
	return append(p.parent.lineage(), p)
}

// base is what the names of its templates start with.
func (p *part) base() string {
	if p.parent == nil {
		return p.key
	}
	return p.parent.base() + "/charts/" + p.key
}

// manifest is a template of a part.
type manifest struct {
	*part
	path string
	// at is the file as a whole. It identifies the job in all releases.
	at source.Span
}

// name is the one that Helm gives the template.
func (m manifest) name() string { return m.base() + "/" + m.relative(m.path) }

// isOutput reports whether Helm applies what the template gives.
func (m manifest) isOutput() bool {
	return !m.isLibrary() && !strings.HasPrefix(path.Base(m.path), "_") && !strings.HasSuffix(m.path, "NOTES.txt")
}
