package salt

import (
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model/step"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// editors give the steps of the states that change a file.
var editors = map[string]func(state, *eval.Run) []step.Step{"file.append": state.appended, "file.replace": state.replaced, "file.line": state.line}

// parameters are those of the module of Ansible that does what a state does.
type parameters map[string]source.Text

func (s state) step(module string, given parameters) []step.Step {
	given["path"] = s.args["name"].Text()
	made, ok := step.FromModule(module, func(name string) (source.Text, bool) { text, found := given[name]; return text, found }, s.written.Span())
	if !ok {
		return nil
	}
	return []step.Step{made}
}

// perhaps marks steps that only come near to what the state does, so that what they change is unknown.
func perhaps(steps []step.Step) []step.Step {
	for i := range steps {
		steps[i].Conditional = true
	}
	return steps
}

func (s state) appended(*eval.Run) (steps []step.Step) {
	texts := s.args["text"].Elements()
	switch {
	case s.args["text"] == nil:
		return []step.Step{step.Append(s.args["name"].Text(), step.OtherLines(s.written.Span()))}
	case !s.args["text"].Is(yaml.List):
		texts = []*yaml.Node{s.args["text"]}
	}
	for _, text := range texts {
		lines := text.Text()
		lines = lines.Slice(0, len(strings.TrimRight(lines.String(), "\n")))
		steps = append(steps, s.step("lineinfile", parameters{"line": lines})...)
	}
	return steps
}

func (s state) replaced(*eval.Run) []step.Step {
	pattern, replacement := s.args["pattern"].Text(), s.args["repl"].Text()
	steps := s.step("replace", parameters{"regexp": pattern, "replace": replacement})
	adds := s.args["append_if_not_found"].String() == "true"
	wholeLine := strings.HasPrefix(pattern.String(), "^") && strings.HasSuffix(strings.TrimSuffix(pattern.String(), "$"), ".*")
	switch count := s.args["count"].String(); {
	case s.args["flags"] != nil, count != "" && count != "0", s.args["prepend_if_not_found"] != nil:
		return perhaps(steps)
	case adds && wholeLine && s.args["not_found_content"] == nil && !strings.Contains(replacement.String(), `\`):
		return s.step("lineinfile", parameters{"regexp": pattern, "line": replacement})
	case adds:
		return append(steps, step.Append(s.args["name"].Text(), step.OtherLines(s.written.Span())))
	}
	return steps
}

// line follows file.line, which indents a new line like the one that it replaces or stands beside.
func (s state) line(r *eval.Run) []step.Step {
	content, indent := r.Replace(s.args["content"].Text(), `\`, `\\`, -1), source.Plain(`\g<1>`)
	if s.args["indent"].String() == "false" {
		indent = source.Text{}
	} else {
		content = content.TrimSpace()
	}
	atLine := func(anchor string, replacement ...source.Text) []step.Step {
		pattern := r.Concat(source.Plain(`^([ \t]*).*(?:`), s.args[anchor].Text(), source.Plain(`).*$`))
		return s.step("replace", parameters{"regexp": pattern, "replace": r.Concat(replacement...)})
	}
	switch mode := s.args["mode"].String(); {
	case mode == "delete" && s.args["match"] != nil:
		return s.step("lineinfile", parameters{"regexp": s.args["match"].Text(), "state": source.Plain("absent")})
	case mode == "delete":
		return s.step("lineinfile", parameters{"search_string": s.args["content"].Text(), "state": source.Plain("absent")})
	case mode == "replace" && s.args["match"] != nil:
		return atLine("match", indent, content)
	case mode == "replace":
		return nil
	case s.args["location"].String() == "start":
		return s.step("lineinfile", parameters{"line": s.args["content"].Text(), "insertbefore": source.Plain("BOF")})
	case s.args["after"] != nil && s.args["location"] == nil:
		return atLine("after", source.Plain("\\g<0>\n"), indent, content)
	case s.args["before"] != nil && s.args["location"] == nil:
		return atLine("before", indent, content, source.Plain("\n\\g<0>"))
	}
	return s.step("lineinfile", parameters{"line": s.args["content"].Text()})
}
