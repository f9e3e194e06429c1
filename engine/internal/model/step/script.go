package step

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/syntax/placeholder"
	"github.com/kubevet/kubevet/engine/internal/syntax/shell"
)

// InScript returns the steps of a shell script in order, those of the scripts that it hands to sh and su too.
func InScript(text source.Text) []Step { return inScript(text, 0) }

// maxNesting is how deeply scripts are followed within scripts.
const maxNesting = 4

func inScript(text source.Text, depth int) (steps []Step) {
	var placeholders placeholder.Replacer
	for _, pipeline := range shell.Read(placeholders.Replace(text, placeholder.Shell), nil).Pipelines {
		found := InPipeline(pipeline.Commands, &placeholders)
		if inner := placeholders.Restore(innerScript(pipeline.Commands)); inner.Len() > 0 && depth < maxNesting && !Writes(found, pipeline.Commands[0].Input) {
			found = append(found, inScript(inner, depth+1)...)
		}
		for _, s := range found {
			s.Conditional = s.Conditional || pipeline.Scope != ""
			steps = append(steps, s)
		}
	}
	return steps
}

// Writes reports whether one of some steps puts a text into a file.
func Writes(steps []Step, text source.Text) bool {
	return text.Len() > 0 && slices.ContainsFunc(steps, func(s Step) bool { return s.Added().Uses(text.Span()) })
}

// innerScript returns the text that a pipeline hands to a shell on the same machine.
func innerScript(commands []shell.Command) source.Text {
	last := commands[len(commands)-1]
	name, args := program(last.Words)
	switch {
	case !slices.Contains([]string{"sh", "bash", "su"}, name):
		return source.Text{}
	case slices.ContainsFunc(args, func(arg source.Text) bool { return hasShortOption(arg.String(), 'c') }):
		return args[len(args)-1]
	}
	return commands[0].Input
}

// program returns the name and the arguments of what a command line runs, behind sudo and the like.
func program(words []source.Text) (name string, args []source.Text) {
	for len(words) > 0 {
		name = path.Base(words[0].String())
		wrapper, wraps := shell.WrapperNamed(name)
		switch {
		case wraps:
			words, _ = wrapper.Split(words[1:])
		case strings.EqualFold(source.Display(name), "${sudo}"):
			words = words[1:]
		default:
			return name, words[1:]
		}
	}
	return "", nil
}

// stream is what one command of a pipeline hands to the next: a text, or a file after some edits. The zero stream is unknown.
type stream struct {
	text  source.Text
	known bool
	file  source.Text
	edits chain
}

func known(text source.Text) stream { return stream{text: text, known: true} }

func (s stream) through(e edit) stream {
	if s.known {
		s.text, s.known = e.apply(s.text)
	} else {
		s.edits = append(slices.Clip(s.edits), e)
	}
	return s
}

// into returns the step that writes the stream to a file.
func (s stream) into(file source.Text, appends bool) Step {
	step := Step{Path: file, Span: file.Span(), Creates: true, Overwrites: !appends}
	switch {
	case s.known:
		step.edit = write{text: s.text, appends: appends}
	case s.file.Len() > 0 && !appends:
		step.From, step.edit = s.file, s.edits
	default:
		step.edit = write{text: OtherLines(step.Span), appends: appends}
	}
	return step
}

// InPipeline returns the steps of one pipeline of a script. The placeholders are those that were made holes in the
// script. Only paths keep them, since a placeholder may be just what a step looks for.
func InPipeline(commands []shell.Command, placeholders *placeholder.Replacer) (steps []Step) {
	var flow stream
	for _, c := range commands {
		if c.Input.Len() > 0 {
			flow = known(placeholders.Restore(c.Input))
		} else if c.InputFile.Len() > 0 {
			flow = stream{file: c.InputFile}
		}
		words := make([]source.Text, len(c.Words))
		for i, word := range c.Words {
			words[i] = placeholders.RestoreUnless(word, `/|\&"`)
		}
		var own []Step
		flow, own = run(words, flow)
		if steps = append(steps, own...); c.Output.Len() > 0 {
			steps, flow = append(steps, flow.into(c.Output, c.Appends)), known(source.Text{})
		}
	}
	for i, s := range steps {
		steps[i].Path, steps[i].From = placeholders.Replace(s.Path, placeholder.Shell), placeholders.Replace(s.From, placeholder.Shell)
	}
	return slices.DeleteFunc(steps, func(s Step) bool { return s.Path.Len() == 0 || strings.HasPrefix(s.Path.String(), "/dev/") })
}

// run returns what a command prints, and the steps that it takes by itself.
func run(words []source.Text, input stream) (output stream, steps []Step) {
	name, args := program(words)
	switch name {
	case "", ":", "true":
		return known(source.Text{}), nil
	case "echo":
		return echo(args), nil
	case "printf":
		return printf(args), nil
	case "containerd":
		text, isKnown := Printed(words)
		return stream{text: text, known: isKnown}, nil
	case "kubectl":
		if len(input.edits) > 0 && input.file.Len() > 0 {
			// What it applies is an edited copy of the file.
			return stream{}, []Step{input.into(source.Concat(source.Plain("kubectl/"), input.file), false)}
		}
	case "envsubst":
		// What it fills in are placeholders already.
		return input, nil
	case "cat":
		return reading(parseOptions(args, "").operands, input), nil
	case "tee", "sponge":
		o := parseOptions(args, "")
		for _, file := range o.operands {
			steps = append(steps, input.into(file, o.has("a", "append")))
		}
		return input, steps
	case "sh", "bash":
		return stream{}, relayed(args, input)
	case "cp", "mv", "install":
		return stream{}, copies(parseOptions(args, "m o g t S mode owner group target-directory"), name == "mv")
	case "sed":
		return sedFilter(args).run(input)
	case "yq", "jq":
		if f := yqFilter(args); f.inPlace || !selection().MatchString(f.at.String()) {
			return f.run(input)
		}
	case "perl", "awk", "gawk":
		o := parseOptions(args, "e E v F f")
		return filter{edit: unfollowed{}, files: args[max(len(args)-1, 0):], inPlace: o.has("i")}.run(input)
	}
	return stream{}, nil
}

// selection matches a program of yq that prints a part of a document. That is no copy of the document, whatever is done to it.
var selection = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^['"]?\.\w[\w.\[\]-]*\s*(\|[^=]|//|['"]?$)`) })

// relayed returns the step of a shell that only writes its input to a file, as in sh -c 'cat > file'.
func relayed(args []source.Text, input stream) []Step {
	if len(args) != 2 || !hasShortOption(args[0].String(), 'c') || !input.known {
		return nil
	}
	pipelines := shell.Read(args[1], nil).Pipelines
	if len(pipelines) != 1 || len(pipelines[0].Commands) != 1 {
		return nil
	}
	if c := pipelines[0].Commands[0]; len(c.Words) == 1 && c.Words[0].String() == "cat" && c.Input.Len()+c.InputFile.Len() == 0 {
		return []Step{input.into(c.Output, c.Appends)}
	}
	return nil
}

// reading returns the input of a program that reads the files that it is given, or else its standard input.
func reading(files []source.Text, input stream) stream {
	switch {
	case len(files) > 1:
		return stream{}
	case len(files) == 0 || files[0].String() == "-":
		return input
	}
	return stream{file: files[0]}
}

func copies(o options, moves bool) (steps []Step) {
	if len(o.operands) < 2 || o.has("d", "t", "target-directory", "r", "R", "recursive") {
		return nil
	}
	sources, target := o.operands[:len(o.operands)-1], o.operands[len(o.operands)-1]
	for _, from := range sources {
		to := target
		if len(sources) > 1 || strings.HasSuffix(to.String(), "/") {
			to = source.Concat(to.Slice(0, len(strings.TrimSuffix(to.String(), "/"))), source.Plain("/"+path.Base(from.String())))
		}
		step := stream{file: from}.into(to, false)
		step.Moves = moves
		steps = append(steps, step)
	}
	return steps
}

// filter is a program that edits its input, or some files in place.
type filter struct {
	edit    edit
	files   []source.Text
	inPlace bool
	at      source.Span
}

func (f filter) run(input stream) (output stream, steps []Step) {
	if !f.inPlace {
		return reading(f.files, input).through(f.edit), nil
	}
	for _, file := range f.files {
		steps = append(steps, Step{Path: file, Span: f.at.Or(file.Span()), edit: f.edit})
	}
	return stream{}, steps
}

func sedFilter(args []source.Text) filter {
	// BSD's sed takes the suffix of a backup as a word of its own.
	args = slices.DeleteFunc(slices.Clone(args), func(arg source.Text) bool { return arg.Len() == 0 })
	o := parseOptions(args, "e f l expression file line-length i?")
	programs, files := o.values("e", "expression"), o.operands
	if len(programs) == 0 && len(files) > 0 && !o.has("f", "file") {
		programs, files = files[:1], files[1:]
	}
	program := source.Join(programs, "\n")
	f := filter{edit: unfollowed{}, files: files, inPlace: o.has("i", "in-place"), at: program.Span()}
	if !o.has("f", "file", "z", "null-data") {
		f.edit = parseSed(program, o.has("E", "r", "regexp-extended"), o.has("n", "quiet", "silent"))
	}
	return f
}
