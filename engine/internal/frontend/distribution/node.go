package distribution

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/model"
)

// Node is what a front end knows of the machines that get one set of settings.
type Node struct {
	*model.Node
	// Tool is the distribution, as a component.
	Tool catalog.Component
	// Remarks are those about its own schema. Their By also names the distribution in the remarks about the facts.
	Remarks Remarks
	// From is the file that paths are resolved from, and Files are the others that supply settings.
	From  *model.File
	Files []*model.File
	// Anchor, Extent and Why are those of [model.Launch].
	Anchor source.Span
	Extent model.Extent
	Why    string
	// OwnVersion is that of [model.Plan].
	OwnVersion bool

	Facts []Fact
	// Releases are those of the distribution that the node may be on. A fact that holds for only some of them is unconfirmed.
	Releases Run
	// Value returns what {name} stands for in a fact. If it is nil, or returns empty text, that is unknown.
	Value func(name string) source.Text
	// Holds tests the condition of a fact. If it is nil, none is known.
	Holds func(when string) (holds, known bool)
}

// Part is what the user gives one component.
type Part struct {
	Component catalog.Component
	// Anchor is the key that holds its settings, if there is one.
	Anchor source.Span
	// Flags are the user's, each with its dashes. A word that starts with a hole stands for more of them.
	Flags []model.Arg
	// Stock names more of [model.Launch.Stock]: flags whose fields the user has no way to set.
	Stock []string
	// Spelling is nil if they are written as the component takes them.
	Spelling *model.Spelling
	// Config are the user's documents. Those of the component's own kind are merged in order.
	Config []model.Document
	// ConfigPlace is the key that takes fields of that kind, and MountKey the one that takes mounts. Either may be empty.
	ConfigPlace, MountKey string
	// FlagsOnly says that the user cannot set those fields, so a flag that stands for one is no fault, deprecated or not.
	FlagsOnly bool
	// Mounts are the user's own, and MountsOpen says that there may be more.
	Mounts     []model.Mount
	MountsOpen bool
	// Image is the one that the user chose, if any. Version states a version for this component alone.
	Image, Version source.Text
}

// Plan returns the plan of a node whose parts are the same on every minor.
func (n *Node) Plan(parts ...Part) *model.Plan {
	return &model.Plan{Node: n.Node, OwnVersion: n.OwnVersion, From: n.From, Launches: func(minor catalog.Minor, _ model.Folders) []*model.Launch {
		return n.Launches(minor, parts...)
	}}
}

// Launches returns the distribution's own launch, and then one for each part. It changes neither the node nor the parts.
func (n *Node) Launches(minor catalog.Minor, parts ...Part) []*model.Launch {
	remarks := Remarks{By: n.Remarks.By, List: slices.Clone(n.Remarks.List)}
	launches := []*model.Launch{n.newLaunch(n.Tool)}
	for _, part := range parts {
		b := builder{Node: n, Part: part, minor: minor, facts: n.factsOn(part.Component, minor), remarks: &remarks, launch: n.newLaunch(part.Component)}
		launches = append(launches, b.build())
	}
	launches[0].Remarks = remarks.List
	return launches
}

func (n *Node) newLaunch(component catalog.Component) *model.Launch {
	files := []*model.File{n.From}
	for _, file := range n.Files {
		if !slices.Contains(files, file) {
			files = append(files, file)
		}
	}
	return &model.Launch{Component: component, Node: n.Node, Launcher: model.Launcher(n.Tool), From: n.From, Files: files, Anchor: n.Anchor, Extent: n.Extent, Why: n.Why}
}

// factsOn returns the facts that may hold for a component. Those that need not are marked as unconfirmed.
func (n *Node) factsOn(component catalog.Component, minor catalog.Minor) (facts []Fact) {
	for _, fact := range n.Facts {
		if fact.Component != component || !fact.Minors.Has(int(minor)) || !fact.Releases.Meets(n.Releases) {
			continue
		}
		if holds, known := n.test(fact.When); holds || !known {
			fact.Unconfirmed = fact.Unconfirmed || !known || !fact.Releases.Covers(n.Releases)
			facts = append(facts, fact)
		}
	}
	return facts
}

// test tests conditions that are joined by &.
func (n *Node) test(when string) (holds, known bool) {
	if when == "" || n.Holds == nil {
		return when == "", when == ""
	}
	known = true
	for condition := range strings.SplitSeq(when, "&") {
		name, negated := strings.CutPrefix(condition, "!")
		holds, isKnown := n.Holds(name)
		if isKnown && holds == negated {
			return false, true
		}
		known = known && isKnown
	}
	return known, known
}

// fill puts the node's values into a fact's. Braces that hold a blank or nothing are YAML's own.
func (n *Node) fill(value string) source.Text {
	var filled source.Builder
	for {
		before, rest, opens := strings.Cut(value, "{")
		name, after, closes := strings.Cut(rest, "}")
		switch {
		case !opens || !closes:
			filled.WritePlain(value)
			return filled.Text()
		case name == "" || strings.Contains(name, " "):
			filled.WritePlain(before + "{")
			value = rest
			continue
		}
		var given source.Text
		if n.Value != nil && name != "?" {
			given = n.Value(name)
		}
		if given.Len() == 0 {
			given = source.Hole(strings.Replace(name, "?", "value", 1), source.Span{})
		}
		filled.WritePlain(before)
		filled.Write(given)
		value = after
	}
}

// builder lays one part over the facts.
type builder struct {
	*Node
	Part    Part
	minor   catalog.Minor
	facts   []Fact
	remarks *Remarks
	launch  *model.Launch
}

func (b *builder) build() *model.Launch {
	launch, part := b.launch, b.Part
	launch.Anchor, launch.Spelling, launch.Version = part.Anchor.Or(launch.Anchor), part.Spelling, part.Version
	launch.Traits = model.Traits{
		OwnsConfigFile: true, StockBinary: true, Linux: true, MountKey: part.MountKey, ConfigPlace: part.ConfigPlace, FlagsOnly: part.FlagsOnly,
		AddsDashes: part.Spelling != nil && part.Spelling.List != "",
	}
	launch.Stock = slices.Clone(part.Stock)
	b.addFlags()
	b.addConfig()
	b.addContainer()
	return launch
}

// find returns the first fact about a name that has one of some effects.
func (b *builder) find(name string, effects ...Effect) (Fact, bool) {
	at := slices.IndexFunc(b.facts, func(fact Fact) bool { return fact.names(name) && slices.Contains(effects, fact.Effect) })
	if at < 0 {
		return Fact{}, false
	}
	return b.facts[at], true
}

// refuse remarks on a setting that a fact denies or overrides, and reports whether it surely does not reach the component.
func (b *builder) refuse(fact Fact, key source.Text, place string) bool {
	outcome, instead := Refused, fact.Value
	if fact.Effect == Forces || fact.Effect == ForcesField {
		outcome, instead = Dropped, ""
	}
	if fact.Unconfirmed {
		outcome = outcome.Doubted()
	}
	b.remarks.Denied(key, cmp.Or(place, string(b.Part.Component)), outcome, instead)
	return !fact.Unconfirmed
}

func (b *builder) addContainer() {
	container := &model.Container{Image: b.Part.Image, Stock: true, MountsOpen: b.Part.MountsOpen || b.Extent == model.Part, MountsLikely: b.Extent == model.Likely}
	if container.Image.Len() == 0 {
		container.Image = source.Hole("image", source.Span{})
	}
	for _, fact := range b.facts {
		if fact.Effect == Mounts || fact.Effect == MountsReadOnly {
			host := b.fill(cmp.Or(fact.Value, fact.Name)).String()
			container.Mounts = append(container.Mounts, model.Mount{Path: b.fill(fact.Name), Host: host, ReadOnly: fact.Effect == MountsReadOnly && !fact.Unconfirmed})
		}
	}
	if len(container.Mounts) > 0 {
		container.Mounts, b.launch.Container = append(container.Mounts, b.Part.Mounts...), container
	}
}

// FileOf returns a file as it is for the settings that are being read in it. A condition that they lie
// under cannot be about the version if they state one themselves.
func FileOf(r *frontend.Reader, file *model.File, version source.Text) *model.File {
	caveat := max(file.Caveat, r.Caveat)
	if caveat == model.Conditional && catalog.MinorIn(version.String()) != 0 {
		caveat = model.NoCaveat
	}
	if caveat == file.Caveat {
		return file
	}
	changed := *file
	changed.Caveat = caveat
	return &changed
}
