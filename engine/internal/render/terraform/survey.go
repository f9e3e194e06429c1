package terraform

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/model/stated"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/hcl"
)

// survey is what one run of a root module with its own values shows.
type survey struct {
	// templates are the files that it renders, and written those that are the main part of an output.
	templates, written map[string]bool
	// evaluated holds the symbols of the variables and locals that it needs, and of the blocks that make anything.
	evaluated map[string]bool
	// applied holds the symbols of the blocks that generate a configuration of Talos for a resource that applies it.
	// patchedElsewhere says that such a resource patches one that could not be traced.
	applied          map[string]bool
	patchedElsewhere bool
	// modules holds what each instance says of its version, by its prefix, and order has the prefixes as they were met.
	modules map[string]*statements
	order   []string
	outputs int
}

// statements are the versions that an instance gives to EKS, that stand in its outputs, and that its variables are named as.
type statements struct {
	parent             *statements
	given, used, named []source.Text
	hasOutputs         bool
}

func newSurvey() *survey {
	return &survey{
		templates: map[string]bool{}, written: map[string]bool{}, evaluated: map[string]bool{}, applied: map[string]bool{}, modules: map[string]*statements{},
	}
}

func (s *survey) of(i *instance) *statements {
	if s.modules[i.prefix] == nil {
		own := &statements{}
		if i.call.block != nil {
			own.parent = s.of(i.call.instance)
		}
		s.modules[i.prefix], s.order = own, append(s.order, i.prefix)
	}
	return s.modules[i.prefix]
}

func (s *survey) noteOutput(i *instance, from string, text source.Text) {
	own := s.of(i)
	own.hasOutputs, own.used = true, appendVersions(own.used, stated.Uses(text.WithOriginals())...)
	s.outputs++
	for span := range text.Sources {
		// What is only pasted into a value, such as a key, stays a plain file.
		if span.End-span.Start > len(span.File.Content)/2 {
			s.written[span.File.Path] = true
		}
	}
	s.written[from] = true
}

// appendVersions adds those of some texts that are versions of a minor which the list lacks.
func appendVersions(list []source.Text, texts ...source.Text) []source.Text {
	for _, text := range texts {
		minor := stated.Minor(text.String())
		if minor != 0 && text.Known() && !text.Span().IsZero() && !slices.ContainsFunc(list, func(other source.Text) bool { return stated.Minor(other.String()) == minor }) {
			list = append(list, text)
		}
	}
	return list
}

// namesVersion reports whether the address of a variable or a local, or of a member of one, says that it is the cluster's version.
func namesVersion(address string) bool {
	for _, prefix := range []string{"var.", "local."} {
		if at := strings.LastIndex(address, prefix); at >= 0 {
			address = address[at+len(prefix):]
		}
	}
	return stated.Names(address) || stated.NamesRelease(address) || stated.NamesEKSVersion(address)
}

// noteVersions notes the versions that an instance gives to EKS, and that some of its variables and locals hold by their names.
func (s *survey) noteVersions(r *eval.Run, i *instance, names []value) {
	own := s.of(i)
	for _, b := range i.module.blocks {
		if given := b.body.Get(versionArgument(b)); given != nil {
			i.turns(r, b, func(t turn) {
				for _, v := range itemsOf(t.eval(r, given)) {
					own.given = appendVersions(own.given, v.Text)
				}
			})
		}
	}
	var visit func(address string, v eval.Value, depth int)
	visit = func(address string, v eval.Value, depth int) {
		if v.Kind == eval.String && namesVersion(address) {
			own.named = appendVersions(own.named, v.Text)
		}
		for _, e := range v.Map.Entries() {
			if depth > 0 {
				visit(address+"."+e.Key.String(), e.Value, depth-1)
			}
		}
	}
	for _, v := range names {
		visit(v.address, i.valueAt(r, v), 1)
	}
}

// mayHoldVersion lists a module's variables and locals that are named as a version, or may have such a member.
func mayHoldVersion(m *module) []value {
	return slices.DeleteFunc(m.names(), func(v value) bool {
		declared := m.variables[strings.TrimPrefix(v.address, "var.")]
		return !namesVersion(v.address) && !slices.ContainsFunc([]*hcl.Expression{declared.Get("type"), declared.Get("default"), m.byAddress[v.address]}, func(e *hcl.Expression) bool {
			return e != nil && strings.Contains(e.Span().String(), "version") && isObject(e)
		})
	})
}

// isObject reports whether an expression is written as an object or as the type of one.
func isObject(e *hcl.Expression) bool {
	return slices.ContainsFunc([]string{"{", "merge(", "object("}, func(start string) bool { return strings.HasPrefix(e.Span().String(), start) })
}

// surest returns the versions of the surest sort that an instance states.
func (s *statements) surest() []source.Text {
	switch {
	case len(s.given) > 0:
		return s.given
	case len(s.used) > 0:
		return s.used
	}
	return s.named
}

// versionOf returns the version of an instance: its own, else that of the nearest caller, else the one of all the others.
// It is empty if they state several, and each file then has the one that is stated nearest to it.
func (s *survey) versionOf(prefix string, shared source.Text) source.Text {
	for own := s.modules[prefix]; own != nil; own = own.parent {
		if versions := own.surest(); len(versions) == 1 {
			return versions[0]
		} else if len(versions) > 1 {
			return source.Text{}
		}
	}
	return shared
}

// sharedVersion returns the version that all instances agree on, or empty text.
func (s *survey) sharedVersion() source.Text {
	var all []source.Text
	for _, prefix := range s.order {
		all = appendVersions(all, s.modules[prefix].surest()...)
	}
	if len(all) != 1 {
		return source.Text{}
	}
	return all[0]
}

func minorOf(version source.Text) catalog.Minor { return stated.Minor(version.String()) }
