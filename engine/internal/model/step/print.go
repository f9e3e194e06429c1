package step

import (
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// echo returns what bash's echo prints.
func echo(args []source.Text) stream {
	flags := ""
	for len(args) > 0 && args[0].Len() > 1 && strings.TrimRight(args[0].String(), "neE") == "-" {
		flags, args = flags+args[0].String(), args[1:]
	}
	output := known(source.Join(args, " "))
	if strings.Contains(flags, "e") {
		output.text, output.known = unescape(output.text)
	} else if strings.Contains(output.text.String(), `\n`) {
		// Whether echo reads escapes then depends on the shell.
		return stream{}
	}
	if !strings.Contains(flags, "n") {
		output.text = source.Concat(output.text, newline)
	}
	return output
}

// printf returns what printf prints, if its format has no verbs but %s and %d.
func printf(args []source.Text) stream {
	if len(args) > 1 && args[0].String() == "--" {
		args = args[1:]
	}
	if len(args) == 0 || strings.HasPrefix(args[0].String(), "-") {
		return stream{}
	}
	format, ok := unescape(args[0])
	args = args[1:]
	var b source.Builder
	for again := true; ok && again; {
		c, left := cursor{rest: format}, len(args)
		for b.Write(c.until("%")); ok && c.more(); b.Write(c.until("%")) {
			switch verb := c.next(2); verb.String() {
			case "%%":
				b.Write(verb.From(1))
			case "%s", "%d":
				if len(args) > 0 {
					b.Write(args[0])
					args = args[1:]
				}
			default:
				ok = false
			}
		}
		again, ok = len(args) > 0 && len(args) < left, ok && b.Len() <= source.MaxFileSize
	}
	return stream{text: b.Text(), known: ok}
}

// unescape reads the escape sequences of echo -e and printf. It reports false for one that gives a character by number.
func unescape(text source.Text) (source.Text, bool) {
	var b source.Builder
	c := cursor{rest: text}
	for b.Write(c.until(`\`)); c.more(); b.Write(c.until(`\`)) {
		switch escape := c.next(2); escape.String() {
		case `\n`:
			b.WriteFor("\n", escape)
		case `\t`:
			b.WriteFor("\t", escape)
		case `\\`:
			b.WriteFor(`\`, escape)
		default:
			c.failed = escape.Len() == 2 && (isWordByte(escape.String()[1]) || escape.String() == `\"`)
			b.Write(escape)
		}
	}
	return b.Text(), !c.failed
}
