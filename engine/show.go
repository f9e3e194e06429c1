package engine

import (
	"context"
	"io/fs"
	"maps"
	"slices"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/pipeline"
	"github.com/kubevet/kubevet/engine/internal/present/inspect"
	"github.com/kubevet/kubevet/rules"
)

// Inspection is what [Show] found.
type Inspection struct {
	Components []Component `json:"components"`
	// Findings name the files that do not parse or were not read. No rule is run.
	Findings []Finding `json:"findings"`
	Notices  []string  `json:"notices"`
	// Crashed says that kubevet itself failed on a file. A finding names the file.
	Crashed bool `json:"crashed,omitempty"`
}

// Component is the effective configuration of one component.
type Component struct {
	Name string `json:"name"`
	// Cluster and Node say where it runs. A name that the files do not give is empty.
	Cluster string `json:"cluster,omitempty"`
	Node    string `json:"node,omitempty"`
	// Location is its command line, or the document that stands for it.
	Location Location `json:"location"`
	// Files are all that supply its settings.
	Files []string `json:"files"`
	// KubeVersion is the minor that the component is on: the first, of a range.
	KubeVersion string `json:"kubeVersion"`
	// CheckedAs is the minor that the settings hold for, if the catalog lacks that one.
	CheckedAs string `json:"checkedAs,omitempty"`
	// VersionFrom is "option", "settings", "file" or "assumed".
	VersionFrom string `json:"versionFrom"`
	// VersionLocation is where a file states the version.
	VersionLocation *Location `json:"versionLocation,omitempty"`
	// OtherVersions are those that files as near state, if they disagree.
	OtherVersions []StatedVersion `json:"otherVersions,omitempty"`
	// Etcd is the version of an etcd. It is nil for any other component.
	Etcd *EtcdVersion `json:"etcd,omitempty"`
	// OpenBecause says why files outside the tree may add settings. It is empty if none can.
	OpenBecause string `json:"openBecause,omitempty"`
	// Settings lists what is given, and then the defaults that are not empty, other than those of gates.
	Settings []Setting `json:"settings"`
	// Input is what rules get, with secrets masked and nothing escaped.
	Input map[string]any `json:"input"`
}

// EtcdVersion is the minor of etcd that a component is checked for.
type EtcdVersion struct {
	Version string `json:"version"`
	// From is "stated", "shipped" or "assumed".
	From string `json:"from"`
	// Location is where a file states it.
	Location *Location `json:"location,omitempty"`
	// Others are the other minors that it may be.
	Others []string `json:"others,omitempty"`
}

// StatedVersion is a minor, with a place that states it.
type StatedVersion struct {
	KubeVersion string   `json:"kubeVersion"`
	Location    Location `json:"location"`
}

// Origin is what gives a setting its value.
type Origin string

// The origins.
const (
	Written   Origin = "written"   // a file
	Generated Origin = "generated" // a tool such as kubeadm, perhaps from a value in a file
	Defaulted Origin = "default"   // the component
)

// Setting is a value with its origin.
type Setting struct {
	// Name is as rules write it: --v, config.maxPods, gates.NodeSwap.
	Name string `json:"name"`
	// Value is a JSON value, masked and not escaped. If Unknown is set, it is the placeholder or faulty text.
	Value   any    `json:"value"`
	Unknown bool   `json:"unknown,omitempty"`
	Origin  Origin `json:"origin"`
	// Flag is the flag that gives a field its value.
	Flag string `json:"flag,omitempty"`
	// Ignored says that a flag has no effect, because --config is given.
	Ignored  bool      `json:"ignored,omitempty"`
	Location *Location `json:"location,omitempty"`
	// Overrode holds the values that this one replaced, the latest first.
	Overrode []Setting `json:"overrode,omitempty"`
}

// Show joins files as [Check] does, and gives each component's effective settings.
func Show(ctx context.Context, fsys fs.FS, o Options) (*Inspection, error) {
	r, err := newRun(fsys, o)
	if err != nil {
		return nil, err
	}
	options := r.checkOptions()
	options.Inspect, options.Enabled = true, func(*rules.Rule, string) bool { return false }
	raw, err := r.check(ctx, options)
	if err != nil {
		return nil, err
	}
	p := r.newPresenter(raw, raw.Findings)
	inspection := &Inspection{Components: []Component{}, Findings: []Finding{}, Notices: p.notices(raw.Notices), Crashed: raw.Panicked}
	for _, i := range inOrder(raw.Findings) {
		inspection.Findings = append(inspection.Findings, p.finding(raw.Findings[i], p.fingerprint(raw.Findings[i])))
	}
	for _, subject := range raw.Subjects {
		inspection.Components = append(inspection.Components, r.component(p, subject))
	}
	return inspection, nil
}

func (r *run) component(p *presenter, subject pipeline.Subject) Component {
	c := subject.Component
	on := p.nodeName(c.ID.Node)
	shown := Component{
		Name: string(c.Name), Cluster: on.Cluster, Node: on.Node, KubeVersion: c.Minor.String(), VersionFrom: r.versionFrom(subject),
		VersionLocation: p.optionalLocation(subject.Version.Stated), Settings: []Setting{},
		Location: p.location(c.Launch.Anchor.Or(source.Span{File: source.NewFile(c.Launch.From.Path, nil)})),
	}
	if version := subject.Version; !version.IsZero() && version.OutsideCatalog() {
		shown.KubeVersion, shown.CheckedAs = version.From.String(), shown.KubeVersion
	}
	if evidence := subject.Version.Unsettled; evidence != nil {
		for _, text := range evidence.Texts[1:] {
			shown.OtherVersions = append(shown.OtherVersions, StatedVersion{catalog.MinorIn(text.String()).String(), p.location(text.Span())})
		}
	}
	if c.Name == catalog.Etcd {
		shown.Etcd = &EtcdVersion{Version: c.Release().String(), From: string(c.Etcd.Origin), Location: p.optionalLocation(c.Etcd.Stated)}
		for _, other := range c.Etcd.Others {
			shown.Etcd.Others = append(shown.Etcd.Others, c.Name.Release(other).String())
		}
	}
	var files []*source.File
	for _, joined := range c.Files {
		if !slices.Contains(shown.Files, joined.Path) {
			shown.Files = append(shown.Files, joined.Path)
			if file, err := r.tree.Read(joined.Path); err == nil {
				files = append(files, file)
			}
		}
	}
	shown.OpenBecause = printable(p.masker.Derived(source.Display(c.Why), files...))
	for _, row := range inspect.Rows(c) {
		shown.Settings = append(shown.Settings, p.setting(row, files))
	}
	// The input also holds the values of its cluster's other components.
	for _, fellows := range c.Fellows {
		for _, fellow := range fellows {
			for _, joined := range fellow.Files {
				if file, err := r.tree.Read(joined.Path); err == nil && !slices.Contains(files, file) {
					files = append(files, file)
				}
			}
		}
	}
	shown.Input = p.input(c.Input(), files)
	return shown
}

func (r *run) versionFrom(subject pipeline.Subject) string {
	switch {
	case !r.version.IsZero():
		return "option"
	case !subject.Version.Stated.IsZero():
		return "file"
	case subject.Version.Origin == model.AssumedVersion:
		return "assumed"
	}
	return "settings"
}

func (p *presenter) setting(row inspect.Row, files []*source.File) Setting {
	s := Setting{
		Name: p.text(row.Name), Value: p.masker.Value(row.Key, row.Value, files...), Unknown: row.Unknown,
		Origin: Written, Flag: p.text(row.Flag), Ignored: row.Ignored, Location: p.optionalLocation(row.Span),
	}
	if row.Default {
		s.Origin = Defaulted
	} else if row.Generated {
		s.Origin = Generated
	}
	for _, old := range row.Overrode {
		s.Overrode = append(s.Overrode, p.setting(old, files))
	}
	return s
}

// input masks a rule input. Its map of what is written holds names, and no values.
func (p *presenter) input(input map[string]any, files []*source.File) map[string]any {
	masked := maps.Clone(input)
	for key, value := range input {
		if key != "written" {
			masked[key] = p.masker.Value(key, value, files...)
		}
	}
	return masked
}

func (p *presenter) optionalLocation(span source.Span) *Location {
	if span.IsZero() {
		return nil
	}
	return new(p.location(span))
}
