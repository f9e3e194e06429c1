package helm

import (
	"cmp"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/gotemplate"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// session is one run of one template.
type session struct {
	*eval.Run
	*project
	release *release
	// binds says that the version is the target.
	binds bool
	// evidence collects what the run comes across.
	evidence *evidence
	// part is that of the template.
	part *part
}

// render hands over what a template gives, if its subchart is enabled.
func (s *session) render(m manifest, emit func(source.Text)) {
	t := s.named[m.name()]
	if s.part = m.part; t == nil || !m.isOutput() {
		return
	}
	engine := &gotemplate.Engine{Lookup: s.lookup, Function: s.function, Method: s.method}
	do := func() {
		s.descend(m.lineage(), s.values(), func(values eval.Value) { emit(engine.Render(s.Run, t, nil, s.root(m, values))) })
	}
	if s.release.supposes.IsZero() {
		do()
	} else {
		s.Supposing(s.release.supposes, do)
	}
}

func (s *session) lookup(_ *eval.Run, name string) *gotemplate.Template { return s.named[name] }

// descend goes from a chart's values to those of the last of its subcharts, as far as each is enabled.
func (s *session) descend(lineage []*part, values eval.Value, do func(eval.Value)) {
	if len(lineage) == 1 {
		do(values)
		return
	}
	sub := lineage[1]
	at := cmp.Or(sub.entry.Get("condition").Span(), sub.entry.Get("tags").Span())
	s.Branch(eval.Fork{At: at, Then: at}, s.enabled(sub, values, at), func(holds bool) {
		if holds {
			s.descend(lineage[1:], s.Member(values, eval.Plain(sub.key), at), do)
		}
	})
}

// enabled returns the first of a subchart's conditions that is set, or else whether any of its tags that are set is true.
func (s *session) enabled(sub *part, values eval.Value, at source.Span) eval.Value {
	follow := func(keys ...string) (eval.Value, bool) {
		v := values
		for _, key := range keys {
			v = s.Member(v, eval.Plain(key), at)
		}
		return v, v.Kind == eval.Bool || v.Kind == eval.Unknown
	}
	for condition := range strings.SplitSeq(sub.entry.Get("condition").String(), ",") {
		if v, isSet := follow(strings.Split(strings.TrimSpace(condition), ".")...); isSet && condition != "" {
			return v
		}
	}
	enabled := eval.NewBool(true, at)
	for _, tag := range sub.entry.Get("tags").Elements() {
		if v, isSet := follow("tags", tag.String()); isSet {
			if enabled = v; v.True() {
				break
			}
		}
	}
	return enabled
}

// root returns the dot of a template.
func (s *session) root(m manifest, values eval.Value) eval.Value {
	given := func(name string, text source.Text) eval.Value {
		if text.Len() > 0 && !strings.ContainsAny(text.String(), "{$") {
			return eval.NewString(text)
		}
		return s.Unknown(name, source.Span{}).Like(eval.String)
	}
	release := object(0, members{
		"Name": given(".Release.Name", s.release.installedAs), "Namespace": given(".Release.Namespace", s.release.namespace), "Service": eval.Plain("Helm"),
	})
	root := object(0, members{
		"Subcharts": object(0, nil),
		"Values":    values, "Release": s.Input(".Release", release), "Chart": s.chartObject(m.part), "Files": object(filesTag, nil),
		"Capabilities": object(0, members{"KubeVersion": object(versionTag, nil)}),
		"Template":     object(0, members{"Name": eval.Plain(m.name()), "BasePath": eval.Plain(m.base() + "/templates")}),
	})
	// talm, whose options stand in Chart.yaml, adds what it finds out about a machine.
	root.Map.Open = s.parts[0].metadata.Get("templateOptions") != nil
	return root
}

// chartObject has the members of Chart.yaml under the names of Helm's fields.
func (s *session) chartObject(p *part) eval.Value {
	fields := members{"Name": eval.Plain(p.key), "AppVersion": eval.Plain("")}
	for _, entry := range p.metadata.Members() {
		switch key := entry.Key.String(); key {
		case "version", "appVersion":
			text := entry.Value.Text()
			if !entry.Value.Is(yaml.String) {
				text = entry.Value.Raw
			}
			fields[strings.ToUpper(key[:1])+key[1:]] = s.text(text)
		case "description", "annotations", "type":
			fields[strings.ToUpper(key[:1])+key[1:]] = s.data(entry.Value)
		}
	}
	return object(0, fields)
}
