package jinja

import (
	"regexp"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/memo"
	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/template"
)

// headerSetting matches one setting of a header, whose value may be a string with a comma or a colon.
var headerSetting = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(\w+)['"]?\s*:\s*(?:'([^']*)'|"([^"]*)"|(\w+))`)
})

// header applies a first line such as "#jinja2: trim_blocks: False", and cuts it off.
func header(text source.Text, options Options) (source.Text, Options) {
	line, rest, _ := text.Cut("\n")
	settings, found := strings.CutPrefix(line.String(), "#jinja2:")
	if !found {
		return text, options
	}
	usual := options
	for _, setting := range headerSetting().FindAllStringSubmatch(settings, -1) {
		switch name, value := setting[1], strings.Join(setting[2:], ""); name {
		case "trim_blocks":
			options.TrimBlocks = strings.EqualFold(value, "true")
		case "lstrip_blocks":
			options.StripBlocks, options.StripLoneBlocks = strings.EqualFold(value, "true"), false
		default:
			options.Delimiters.Set(name, value)
		}
	}
	if options.Engine.isAnsible() && options.Load != nil {
		options = withIncludes(options, usual.Delimiters)
	}
	return rest, options
}

// withIncludes makes the settings of a header hold for the templates that it includes too.
func withIncludes(options Options, usual Delimiters) Options {
	var reread memo.Map[*Template, parsedString]
	load := options.Load
	options.Load = func(r *eval.Run, name string, at source.Span) (t *Template) {
		if options.Delimiters == usual {
			t = load(r, name, at)
		} else {
			r.Quietly(func() { t = load(r, name, at) })
		}
		if t == nil || t.span.IsZero() {
			return t
		}
		parsed := reread.Get(t, func() (parsed parsedString) {
			parsed.template, parsed.fault = Parse(t.span.File.Text(), options)
			return parsed
		})
		if parsed.fault != nil {
			r.Skip(template.Unreadable("template", "Jinja", parsed.fault))
		}
		return parsed.template
	}
	return options
}
