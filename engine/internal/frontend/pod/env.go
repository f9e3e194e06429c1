package pod

import (
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/syntax/placeholder"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// environment returns a container's variables. One that comes from the cluster is a hole.
func (p *pod) environment(spec *yaml.Node) map[string]source.Text {
	env := map[string]source.Text{}
	for _, variable := range spec.Get("env").Elements() {
		name := p.Placeholders.Restore(variable.Get("name").Text()).String()
		if variable.Get("valueFrom") != nil || variable.Open {
			env[name] = source.Hole(name, variable.Span())
		} else {
			env[name] = p.expand(variable.Get("value").Text(), env, placeholder.Data)
		}
	}
	return env
}

// expand replaces $(NAME) as the kubelet does, and then looks for placeholders in what is left.
func (p *pod) expand(word source.Text, env map[string]source.Text, syntax placeholder.Syntax) source.Text {
	if word.Known() && !strings.Contains(word.String(), "$") {
		return word
	}
	word = p.Placeholders.Restore(word)
	var b source.Builder
	for {
		before, after, found := word.Cut("$")
		b.Write(before)
		if !found {
			return p.Placeholders.Replace(b.Text(), syntax)
		}
		name, length := reference(after.String())
		written := word.Slice(before.Len(), before.Len()+1+length)
		value, defined := env[name]
		switch {
		case strings.HasPrefix(after.String(), "$"):
			b.Write(written.From(1))
		case defined && length > 0 && value.Known() && p.mayExpand(value, written):
			b.Write(value)
		case defined && length > 0:
			b.Write(source.Hole(name, written.Span()))
		default:
			b.Write(written)
		}
		word = after.From(length)
	}
}

// expanded bounds what the variables of a file's pods expand to. It is lower than
// the limit on embedded files, because each byte may have a place of its own.
var expanded = &frontend.Limit{Max: 256 << 10, Reason: "its variables expand to more than %d bytes"}

func (p *pod) mayExpand(value, reference source.Text) bool {
	return p.Spend(expanded, value.Len(), reference.Span())
}

// reference reads what follows a dollar sign: a second one, which escapes it, or (NAME).
func reference(s string) (name string, length int) {
	if strings.HasPrefix(s, "$") {
		return "", 1
	}
	if inner, ok := strings.CutPrefix(s, "("); ok {
		if end := strings.IndexAny(inner, ")$ "); end > 0 && inner[end] == ')' {
			return inner[:end], end + len("()")
		}
	}
	return "", 0
}
