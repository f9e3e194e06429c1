package kustomize

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/syntax/placeholder"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
	"github.com/kubevet/kubevet/rules/suggest"
)

// The limits.
const (
	// maxSteps bounds one build, and maxTreeSteps all of them. A step is about one node or one resource that is looked at.
	maxSteps     = 5_000_000
	maxTreeSteps = 10 * maxSteps
	// stepsPerFile is what a kustomization or a patch costs before it does anything.
	stepsPerFile = 100
	maxResources = 20_000
	// maxNesting is how deeply kustomizations may include each other.
	maxNesting = 100
	// maxUnrelated is the size in bytes above which a file that is about no component, such as a bundle of CRDs, is left out.
	maxUnrelated = 64 << 10
	// maxBases is the length above which a list of resources loses the bases that lead to no component.
	maxBases = 32
)

// builder does what kustomize build does. It builds each base once, and is not safe for concurrent use.
type builder struct {
	*graph
	bases   map[baseKey]*state
	parsed  map[parseKey]parsed
	schemas map[string]*schema
	// open lists the folders whose kustomizations are being built, from the outermost.
	open []string
	// steps are those of the present build, and treeSteps those of all.
	steps, treeSteps int
	// exceeded names the limit that the present build has passed.
	exceeded string
}

type baseKey struct {
	folder string
	schema *schema
}

func newBuilder(g *graph) *builder {
	return &builder{graph: g, bases: map[baseKey]*state{}, parsed: map[parseKey]parsed{}, schemas: map[string]*schema{}}
}

// spend counts steps, and reports whether the build may go on.
func (b *builder) spend(steps int) bool {
	b.steps, b.treeSteps = b.steps+steps, b.treeSteps+steps
	if b.steps > maxSteps {
		b.exceed("building it takes more than %d steps", maxSteps)
	} else if b.treeSteps > maxTreeSteps {
		b.exceed("the tree's kustomizations take more than %d steps", maxTreeSteps)
	}
	return b.exceeded == ""
}

func (b *builder) exceed(reason string, limit int) {
	b.exceeded = cmp.Or(b.exceeded, fmt.Sprintf(reason, limit))
}

// state is what a kustomization has gathered so far. A component goes on with that of the kustomization which lists it.
type state struct {
	resources []resource
	// custom holds the specs that files of configurations add.
	custom fieldSpecs
	schema *schema
	// incomplete says that there may be more resources.
	incomplete bool
	trace      *trace
}

// trace is what became of the files and the patches of one kustomization.
type trace struct {
	bases []*trace
	// steering are the files that say how resources are built.
	steering []string
	// consumed are the files that became resources, or keys of a generated one.
	consumed []string
	// dropped are those of them with a resource that could not be added.
	dropped []string
	// applied are the patches that found a target, and shared are texts that go into more than one place.
	applied, shared []source.Span
	// idle are the patches whose targets select nothing.
	idle   []idlePatch
	faults []fault
	// deletes says that a patch has removed a resource that bears on a component.
	deletes bool
}

// all lists a trace and those of its bases, each once.
func (t *trace) all() []*trace {
	all, seen := []*trace{t}, map[*trace]bool{t: true}
	for i := 0; i < len(all); i++ {
		for _, base := range all[i].bases {
			if !seen[base] {
				all, seen[base] = append(all, base), true
			}
		}
	}
	return all
}

// layer is one kustomization at work.
type layer struct {
	*builder
	*state
	// file is the kustomization, or the folder if Flux makes one up.
	file, folder string
}

// base builds the kustomization of a folder on its own.
func (b *builder) base(folder string, inherited *schema) *state {
	key := baseKey{folder, inherited}
	if b.bases[key] != nil {
		return b.bases[key]
	}
	s := b.fresh(folder, inherited, nil)
	if b.exceeded == "" {
		b.bases[key] = s
	}
	return s
}

// fresh is base for a kustomization that may be edited first.
func (b *builder) fresh(folder string, inherited *schema, edit func(*yaml.Node) *yaml.Node) *state {
	s := &state{schema: inherited, trace: &trace{}}
	b.enter(s, folder, edit)
	return s
}

// enter applies the kustomization of a folder to a state. The edit may be nil.
func (b *builder) enter(s *state, folder string, edit func(*yaml.Node) *yaml.Node) {
	if len(b.open) >= maxNesting {
		b.exceed("kustomizations include each other more than %d deep", maxNesting)
	}
	if !b.spend(stepsPerFile) {
		return
	}
	b.open, b.visited[folder] = append(b.open, folder), true
	defer func() { b.open = b.open[:len(b.open)-1] }()
	l := &layer{builder: b, state: s, file: cmp.Or(b.kustomizations[folder], folder), folder: folder}
	k := l.kustomization()
	if edit != nil {
		k = edit(k)
	}
	l.readSchema(field(field(k, "openapi"), "path"))
	listed := items(k, "resources", "bases")
	for _, item := range listed {
		if base := path.Join(folder, item.String()); len(listed) > maxBases && b.kustomizations[base] != "" && !b.reaches[base] {
			l.incomplete = true
		} else {
			l.addResources(item)
		}
	}
	for _, item := range items(k, "configurations") {
		for _, document := range l.documentsOf(item, yaml.Kubectl) {
			l.configure(configurationIn(document))
		}
	}
	l.generate(k)
	for _, item := range items(k, "components") {
		l.addComponent(item)
	}
	l.transform(k)
	l.declare(items(k, "vars"))
}

// kustomization reads the layer's own file. It is nil if that cannot be read.
func (l *layer) kustomization() *yaml.Node {
	if l.file == l.folder {
		listed := &yaml.Node{Kind: yaml.List}
		for _, name := range l.entries(l.folder) {
			listed.Items = append(listed.Items, plainString(strings.TrimPrefix(name, l.folder+"/")))
		}
		return yaml.Nest(listed, "resources")
	}
	l.trace.steering = append(l.trace.steering, l.file)
	p := l.parse(l.file, yaml.Kubectl)
	if p.fault != nil || len(p.documents) == 0 {
		l.refuseText(p, l.reaches[l.folder])
		l.leaveOpen(l.file + " cannot be read")
		return nil
	}
	k := p.documents[0]
	for _, entry := range k.Members() {
		key, keys := entry.Key.String(), kustomizationKeys()
		if slices.ContainsFunc(keys, func(known string) bool { return strings.EqualFold(known, key) }) {
			continue
		}
		// A later release may have more keys.
		if meant := suggest.Resembles(key, keys...); meant != "" {
			l.refuse(entry.Key.Span(), l.reaches[l.folder], "it has no field %s. Did you mean %s?", key, meant)
		}
		l.incomplete = true
	}
	return k
}

func (l *layer) isComponent(folder string) bool {
	documents := l.parse(l.kustomizations[folder], yaml.Kubectl).documents
	return len(documents) > 0 && field(documents[0], "kind").String() == "Component"
}

func (l *layer) readSchema(name *yaml.Node) {
	if name == nil {
		return
	}
	key := path.Join(l.folder, name.String())
	if documents := l.documentsOf(name, yaml.Kubectl); l.schemas[key] == nil && len(documents) > 0 {
		l.schemas[key] = newSchema(documents[0])
	}
	l.schema = l.schemas[key]
}

func (l *layer) configure(more fieldSpecs) {
	if len(more) == 0 {
		return
	}
	custom := fieldSpecs{}
	maps.Copy(custom, l.custom)
	for key, specs := range more {
		if l.spend(len(specs) * (len(custom[key]) + len(specs))) {
			custom[key] = united(custom[key], specs...)
		}
	}
	l.custom = custom
}

func (s *state) specs(key string) []fieldSpec { return united(builtinSpecs()[key], s.custom[key]...) }

// subfolder returns the folder that an item names, if that has a kustomization which may be entered.
func (l *layer) subfolder(item *yaml.Node, wantsComponent bool) (string, bool) {
	folder := path.Join(l.folder, item.String())
	switch bears := l.reaches[l.folder]; {
	case l.kustomizations[folder] == "":
		l.missing(item, folder)
	case slices.Contains(l.open, folder):
		l.refuse(item.Span(), bears, "%s leads back to it", item)
	case l.isComponent(folder) && !wantsComponent:
		l.refuse(item.Span(), bears, "%s is a Component, and belongs under components", item)
	case !l.isComponent(folder) && wantsComponent && l.parse(l.kustomizations[folder], yaml.Kubectl).fault == nil:
		l.refuse(item.Span(), bears, "%s is listed under components, but its kind is not Component", item)
	default:
		return folder, true
	}
	return "", false
}

func (l *layer) addComponent(item *yaml.Node) {
	if folder, ok := l.subfolder(item, true); ok {
		l.enter(l.state, folder, nil)
	} else {
		l.leaveOpen("the component " + item.String() + " is not in view")
	}
}

func (l *layer) addResources(item *yaml.Node) {
	if name := path.Join(l.folder, item.String()); l.has(name) {
		l.add(item, l.resourcesIn(name))
		return
	}
	folder, ok := l.subfolder(item, false)
	if !ok {
		l.incomplete = true
		return
	}
	base := l.base(folder, l.schema)
	l.incomplete, l.schema, l.trace.bases = l.incomplete || base.incomplete, cmp.Or(l.schema, base.schema), append(l.trace.bases, base.trace)
	l.configure(base.custom)
	l.add(item, base.resources)
}

// add adds the resources that an item of a kustomization gives.
func (l *layer) add(item *yaml.Node, more []resource) {
	if len(l.resources)+len(more) > maxResources {
		l.exceed("it builds more than %d resources", maxResources)
	}
	// Comparing two identities mostly ends at the length of a name.
	const comparisonsPerStep = 50
	if !l.spend(len(more) * (1 + (len(l.resources)+len(more))/comparisonsPerStep)) {
		return
	}
	for _, r := range more {
		if at := l.indexOf(r.id); at < 0 {
			l.resources = append(l.resources, r)
		} else if l.refuse(item.Span(), r.bears, "%s adds %s a second time", item, r.id); r.bears {
			l.trace.dropped = append(l.trace.dropped, r.origin)
		}
	}
}

func (s *state) indexOf(wanted id) int {
	for i := range s.resources {
		if s.resources[i].id.name == wanted.name && s.resources[i].id == wanted {
			return i
		}
	}
	return -1
}

// matching returns the positions of the resources that satisfy a test.
func (l *layer) matching(test func(*resource) bool) (positions []int) {
	if !l.spend(len(l.resources)) {
		return nil
	}
	for i := range l.resources {
		if r := &l.resources[i]; l.spend(len(r.former)) && test(r) {
			positions = append(positions, i)
		}
	}
	return positions
}

// everNamed returns the positions of the resources that have or had an identity.
func (l *layer) everNamed(wanted id) []int {
	return l.matching(func(r *resource) bool { return r.everWas(func(i id) bool { return i == wanted }) })
}

// leaveOpen notes a step that cannot be followed, which may add resources and change any.
func (l *layer) leaveOpen(reason string) {
	l.incomplete = true
	l.doubt(l.matching(func(*resource) bool { return true }), reason)
}

func (l *layer) doubt(positions []int, reason string) {
	for _, i := range positions {
		l.resources[i].doubt, l.resources[i].altered = cmp.Or(l.resources[i].doubt, reason), true
	}
}

// isTemplate reports whether another program has to fill in a text before kustomize can read it.
func isTemplate(text source.Text) bool {
	return !new(placeholder.Replacer).Replace(text, placeholder.Data).Known()
}
