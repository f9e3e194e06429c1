package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine"
	"github.com/kubevet/kubevet/engine/internal/present/escape"
)

// Inspection writes each component's effective settings.
func Inspection(w io.Writer, inspection *engine.Inspection, o Options) error {
	shown := *inspection
	shown.Findings = o.withPaths(inspection.Findings)
	shown.Components = make([]engine.Component, len(inspection.Components))
	for i, c := range inspection.Components {
		shown.Components[i] = o.componentWithPaths(c)
	}
	o.Path = nil // they are applied now
	return o.textOrJSON(w, struct {
		versioned
		engine.Inspection
	}{currentSchema, shown}, func(p printer) {
		for _, c := range shown.Components {
			p.component(c)
		}
		p.findings(shown.Findings)
		p.notices(shown.Notices)
		p.line("%s", p.paint(bold, "Found "+plural(len(shown.Components), "component")+"."))
	})
}

func (o Options) componentWithPaths(c engine.Component) engine.Component {
	c.Location.Path, c.VersionLocation = o.path(c.Location.Path), o.locationWithPath(c.VersionLocation)
	c.Files, c.Settings = slices.Clone(c.Files), o.settingsWithPaths(c.Settings)
	for i, file := range c.Files {
		c.Files[i] = o.path(file)
	}
	if c.Etcd != nil {
		c.Etcd = new(*c.Etcd)
		c.Etcd.Location = o.locationWithPath(c.Etcd.Location)
	}
	c.OtherVersions = slices.Clone(c.OtherVersions)
	for i, other := range c.OtherVersions {
		c.OtherVersions[i].Location.Path = o.path(other.Location.Path)
	}
	return c
}

func (o Options) settingsWithPaths(settings []engine.Setting) []engine.Setting {
	settings = slices.Clone(settings)
	for i, s := range settings {
		settings[i].Location, settings[i].Overrode = o.locationWithPath(s.Location), o.settingsWithPaths(s.Overrode)
	}
	return settings
}

func (o Options) locationWithPath(l *engine.Location) *engine.Location {
	if l == nil {
		return nil
	}
	shown := *l
	shown.Path = o.path(l.Path)
	return &shown
}

func (p printer) component(c engine.Component) {
	p.line("%s at %s", p.paint(bold, c.Name), p.fileLine(c.Location))
	extent := []string{"closed", "every file that supplies its settings is here"}
	if c.OpenBecause != "" {
		extent = []string{"open", "because " + c.OpenBecause}
	}
	version := c.KubeVersion + ", " + p.versionSource(c)
	if c.CheckedAs != "" {
		version += ", checked as " + c.CheckedAs
	}
	facts := [][]string{{"cluster", c.Cluster}, {"node", c.Node}, {"version", version}}
	for _, other := range c.OtherVersions {
		facts = append(facts, []string{"", "or " + other.KubeVersion + ", from " + p.fileLine(other.Location)})
	}
	if c.Etcd != nil {
		facts = append(facts, []string{"etcd", p.etcdVersion(*c.Etcd)})
	}
	facts = slices.DeleteFunc(append(facts, extent), func(fact []string) bool { return fact[1] == "" })
	label := "files"
	for _, file := range c.Files {
		facts, label = append(facts, []string{label, p.file(file)}), ""
	}
	p.table("  ", facts, faint)
	p.line("")
	var given, defaults [][]string
	for _, s := range c.Settings {
		row := []string{s.Name, valueOf(s), p.origin(s)}
		if s.Origin == engine.Defaulted {
			defaults = append(defaults, row)
			continue
		}
		given = append(given, row)
		for _, old := range s.Overrode {
			given = append(given, []string{"  overrides", valueOf(old), p.origin(old)})
		}
	}
	for _, rows := range [][][]string{given, defaults} {
		if len(rows) > 0 {
			p.table("  ", rows, "", "", faint)
			p.line("")
		}
	}
}

func (p printer) fileLine(l engine.Location) string { return fmt.Sprint(p.file(l.Path), ":", l.Line) }

func (p printer) etcdVersion(v engine.EtcdVersion) string {
	text := v.Version + ", " + v.From
	if v.Location != nil {
		text = v.Version + ", from " + p.fileLine(*v.Location)
	}
	if len(v.Others) > 0 {
		text += "; or " + strings.Join(v.Others, ", ")
	}
	return text
}

func (p printer) versionSource(c engine.Component) string {
	switch {
	case c.VersionLocation != nil:
		return "from " + p.fileLine(*c.VersionLocation)
	case c.VersionFrom == "option":
		return "from --kube-version"
	case c.VersionFrom == "settings":
		return "from kubeVersion in the settings"
	}
	return c.VersionFrom
}

func (p printer) origin(s engine.Setting) string {
	var parts []string
	if s.Origin != engine.Written {
		parts = append(parts, string(s.Origin))
	}
	if s.Location != nil {
		parts = append(parts, p.fileLine(*s.Location))
	}
	origin := strings.Join(parts, " from ")
	if s.Flag != "" && s.Flag != s.Name {
		origin += ", as " + s.Flag
	}
	if s.Ignored {
		origin += ", ignored beside --config"
	}
	return origin
}

// valueOf writes text bare, and everything else as JSON.
func valueOf(s engine.Setting) string {
	text, isText := s.Value.(string)
	if s.Unknown {
		return strings.TrimSpace(escape.Line(text) + " (unknown)")
	}
	if !isText || text == "" {
		var buffer bytes.Buffer
		encoder := json.NewEncoder(&buffer)
		encoder.SetEscapeHTML(false)
		if encoder.Encode(s.Value) != nil {
			return escape.Line(fmt.Sprint(s.Value))
		}
		text = strings.TrimSpace(buffer.String())
	}
	return escape.Line(text)
}
