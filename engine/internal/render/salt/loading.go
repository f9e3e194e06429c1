package salt

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// renderers returns the pipeline that a file's first line names, as in "#!jinja|yaml|gpg", or the default one.
func renderers(file *source.File) (names []string) {
	line, _, _ := strings.Cut(file.Content, "\n")
	pipeline, found := strings.CutPrefix(line, "#!")
	if !found || strings.HasPrefix(pipeline, "/") {
		return []string{"jinja", "yaml"}
	}
	for renderer := range strings.SplitSeq(pipeline, "|") {
		name, _, _ := strings.Cut(strings.TrimSpace(renderer), " ")
		names = append(names, name)
	}
	return names
}

// sls is a state or pillar file once Jinja is done with it.
type sls struct {
	text source.Text
	// plain says that the text goes straight to the YAML reader, and to no renderer that kubevet lacks.
	plain bool
}

// render evaluates a state or pillar file. If it cannot, it tells the run why.
func (m *minion) render(r *eval.Run, name string) (sls, bool) {
	file, fault := template.Read(m.tree, name)
	if fault != nil {
		r.Skip(m.ifLoaded(name, *fault))
		return sls{}, false
	}
	if r.Read(name); source.IsSealed(file.Content) {
		return sls{}, false
	}
	pipeline := renderers(file)
	rendered := sls{file.Text(), !slices.ContainsFunc(pipeline, func(name string) bool { return name != "jinja" && name != "yaml" && name != "gpg" })}
	if !slices.Contains(pipeline, "jinja") {
		return rendered, true
	}
	parse := m.library.File
	if m.unlisted[name] || pipeline[0] != "jinja" {
		parse = m.library.Perhaps
	}
	t := parse(r, name)
	if t != nil {
		rendered.text = t.Render(r, m.scope)
	}
	return rendered, t != nil
}

func (p *project) ifLoaded(name string, reason source.Error) source.Error {
	if p.unlisted[name] {
		return template.Doubtful(reason)
	}
	return reason
}

// document reads a rendered file, which has to be a map. If it is not, it tells the run why.
func (m *minion) document(r *eval.Run, name string, rendered sls) *yaml.Node {
	node, fault := r.ParseSole(rendered.text)
	if fault == nil && node != nil && node.Kind != yaml.Map && rendered.text.Known() && len(node.Items)+node.Value.Len() > 0 {
		line, _, _ := node.Raw.Cut("\n")
		fault = &source.Error{Span: line.Span(), Message: "it must be a map, with a line such as `name:` for each entry"}
	}
	if fault == nil {
		return node
	}
	reason := *fault
	reason.Span, reason.Message = fault.Span.Or(template.Whole(name)), "the rendered states cannot be read as YAML: "+fault.Message
	if slices.Contains(m.pillars, name) {
		reason.Message = "the rendered pillar cannot be read as YAML: " + fault.Message
	}
	if !rendered.plain {
		reason = template.Doubtful(reason)
	}
	r.SkipRendered(m.ifLoaded(name, reason))
	return node
}

// vet reads a file only to see whether Salt could.
func (m *minion) vet(r *eval.Run) {
	if rendered, ok := m.render(r, m.path); ok && rendered.plain {
		m.document(r, m.path, rendered)
	}
}

// listed returns the files that the items of a file's lists may name, as in a top file or under "include".
func (p *project) listed(name string, roots ...string) (files []string) {
	file, err := p.tree.Read(name)
	if err != nil {
		return nil
	}
	for _, item := range listItems(file.Content) {
		item, _, _ = strings.Cut(strings.TrimSpace(item), " ")
		if item = strings.Trim(item, `"'`); item == "" || strings.HasSuffix(item, ":") {
			continue
		}
		dirs, relative := startOf(item, name, roots)
		var candidates []string
		for _, dir := range dirs {
			stem := path.Join(dir, strings.ReplaceAll(relative, ".", "/"))
			candidates = append(candidates, stem+".sls", stem+"/init.sls")
		}
		if at := slices.IndexFunc(candidates, func(name string) bool { return template.Has(p.tree, name) }); at >= 0 {
			files = append(files, candidates[at])
		}
	}
	return files
}

// startOf returns the folders in which a name that a file lists is looked for, and the name without its leading dots.
func startOf(name, file string, roots []string) (dirs []string, rest string) {
	rest = strings.TrimLeft(name, ".")
	if dots := len(name) - len(rest); dots > 0 {
		return []string{path.Join(path.Dir(file), strings.Repeat("../", dots-1))}, rest
	}
	return roots, rest
}

// listItems returns what follows each dash, and each item in brackets. It goes by lines, as the file may have tags or not parse.
func listItems(content string) (items []string) {
	for line := range strings.Lines(content) {
		if item, isItem := strings.CutPrefix(strings.TrimSpace(line), "- "); isItem {
			items = append(items, item)
		} else if _, list, isList := strings.Cut(line, ": ["); isList {
			list, _, _ = strings.Cut(list, "]")
			items = append(items, strings.Split(list, ",")...)
		}
	}
	return items
}

// findUnlisted notes the pillar files that no top file leads to, so that Salt may never read them.
func (p *project) findUnlisted(tops []string) {
	var roots []string
	lists := map[string][]string{}
	for _, top := range tops {
		// A top file with tags may compute any name.
		file, err := p.tree.Read(top)
		computes := err != nil || strings.Contains(file.Content, "{{")
		for _, name := range append(slices.Clone(p.pillars), top) {
			if within(name, path.Dir(top)) {
				lists[name], p.unlisted[name] = append(lists[name], p.listed(name, path.Dir(top))...), true
				if computes {
					roots = append(roots, name)
				}
			}
		}
	}
	for name := range template.Reachable(append(roots, tops...), lists) {
		delete(p.unlisted, name)
	}
}

// neighbours returns the other state files that Salt must read to apply those
// that matter: the ones that they include, and the ones that lead to them.
func (p *project) neighbours(all []string) []string {
	includes, includers := map[string][]string{}, map[string][]string{}
	for _, name := range all {
		includes[name] = p.listed(name, p.dir)
		for _, included := range includes[name] {
			includers[included] = append(includers[included], name)
		}
	}
	reached := template.Reachable(p.states, includes)
	maps.Copy(reached, template.Reachable(p.states, includers))
	for _, name := range p.states {
		delete(reached, name)
	}
	return slices.Sorted(maps.Keys(reached))
}
