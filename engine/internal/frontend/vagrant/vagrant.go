// Package vagrant is the front end for the scripts that stand in a Vagrantfile, as far as they run a command that another front end knows.
package vagrant

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/syntax/shell"
)

const fileName = "Vagrantfile"

// FrontEnd shows the commands of each here-document and inline string to the other front ends.
var FrontEnd = &frontend.FrontEnd{
	Signs:    signs.Signs{Code: []string{fileName}},
	Takes:    func(file *model.File) bool { return file.Format == model.Code && file.Name == fileName },
	ReadFile: read,
}

func read(r *frontend.Reader, file *model.File) bool {
	if !r.ShowsCommand(file.Text.String()) {
		return false
	}
	m := r.NewMachine(file)
	// It is not known which provisioners run.
	m.Under(model.Conditional, func() {
		for _, script := range scriptsIn(file.Text) {
			if r.ShowsCommand(script.String()) {
				m.OfferScript(script.String(), shell.Read(script, nil))
			}
		}
	})
	if !m.Finish() {
		return false
	}
	r.Keep(file)
	return true
}

var (
	// heredoc matches the start of a here-document. The groups are its quote and its name.
	heredoc = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<<[-~]?(["']?)([A-Za-z_]\w*)`) })
	// inline matches a provisioner's script if it is one whole string. The groups are what stands in double quotes, or in single ones.
	inline = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\binline(?::|\s*=>?)\s*(?:"((?:[^"\\]|\\.)*)"|'([^'\\]*)')\s*(?:[,})#]|$)`)
	})
	// constant matches a line that gives a name a value. The groups are the name, and the value if it is one plain string.
	constant = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^[ \t]*([$]?\w+)[ \t]*[|+]*=[ \t]*(?:["']([^"'#\\\n]+)["'][ \t\r]*(?:#.*)?$)?`)
	})
	// expansion matches what Ruby replaces in a string in double quotes.
	expansion = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\\\r?\n|\\.|#\{[^}\n]*\}|#[$@]\w+`) })
)

// scriptsIn returns the here-documents of a Vagrantfile, and the strings that are given as inline.
func scriptsIn(text source.Text) (scripts []source.Text) {
	var body source.Builder
	values := constantsIn(text)
	end, verbatim, inComment := "", false, false
	for _, line := range text.Split("\n") {
		code := strings.TrimSpace(line.String())
		switch {
		case end != "" && code != end:
			body.Write(line)
			body.WritePlain("\n")
		case end != "":
			script := body.Text()
			if !verbatim {
				script = interpolated(script, values)
			}
			scripts, end, body = append(scripts, script), "", source.Builder{}
		case inComment || code == "=begin":
			inComment = code != "=end"
		case strings.HasPrefix(code, "#"):
		default:
			if start := heredoc().FindStringSubmatch(code); start != nil {
				end, verbatim = start[2], start[1] == "'"
			} else if at := inline().FindStringSubmatchIndex(line.String()); at != nil && at[2] >= 0 {
				scripts = append(scripts, interpolated(line.Slice(at[2], at[3]), values))
			} else if at != nil {
				scripts = append(scripts, line.Slice(at[4], at[5]))
			}
		}
	}
	return scripts
}

// constantsIn returns the values of Ruby's constants and globals. One that is set twice, or to anything but a string, has empty text.
func constantsIn(text source.Text) map[string]source.Text {
	values := map[string]source.Text{}
	for _, at := range constant().FindAllStringSubmatchIndex(text.String(), -1) {
		name := text.String()[at[2]:at[3]]
		if _, repeated := values[name]; repeated || at[4] < 0 || name[0] != '$' && !unicode.IsUpper(rune(name[0])) {
			values[name] = source.Text{}
		} else {
			values[name] = text.Slice(at[4], at[5])
		}
	}
	return values
}

// longestValue bounds what one reference can add to a script.
const longestValue = 256

// interpolated resolves the escapes and the constants of a string, and puts a hole for any other expression.
func interpolated(text source.Text, values map[string]source.Text) source.Text {
	var result source.Builder
	done := 0
	for _, at := range expansion().FindAllStringIndex(text.String(), -1) {
		result.Write(text.Slice(done, at[0]))
		done = at[1]
		written := text.Slice(at[0], at[1])
		switch value := values[strings.Trim(written.String(), "#{} ")]; {
		case 0 < value.Len() && value.Len() <= longestValue:
			result.Write(value)
		case written.String()[0] == '#':
			result.Write(source.Hole(strings.Trim(written.String(), "#{}$@"), written.Span()))
		case written.String() == `\n`:
			result.WriteFor("\n", written)
		case written.String() == `\t`:
			result.WriteFor("\t", written)
		case !strings.HasSuffix(written.String(), "\n"):
			result.WriteFor(written.String()[1:], written)
		}
	}
	result.Write(text.From(done))
	return result.Text()
}
