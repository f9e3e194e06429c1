package secret

import (
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/catalog/naming"
	"github.com/kubevet/kubevet/engine/internal/syntax/placeholder"
	"github.com/kubevet/kubevet/engine/internal/syntax/shell"
	"github.com/kubevet/kubevet/engine/internal/syntax/systemd"
)

// loginCommands take a password with -p, as in docker login.
var loginCommands = []string{"login", "sshpass", "mysql"}

func isScript(file *source.File, text source.Text) bool {
	return strings.HasPrefix(text.String(), "#!/") || path.Ext(file.Path) == ".sh" && text.Len() == len(file.Content)
}

// script reads a text as a shell does.
func (f *finder) script(text source.Text) {
	script := f.assignments(text)
	for _, call := range script.Calls {
		f.words(call.Words, false)
	}
}

// assignments reads the variables and the here-documents of a text as a shell does.
func (f *finder) assignments(text source.Text) shell.Script {
	script := shell.Read(f.placeholders.Replace(text, placeholder.Shell), nil)
	all := script.Assignments
	for _, call := range script.Calls {
		all = append(all, call.Env...)
	}
	for _, a := range all {
		if f.suspect(a.Name.String()) != harmless || !systemd.LooksLikeSetting(a.Name.String()+"=") {
			f.variable(a.Name, a.Value)
		}
	}
	for _, document := range script.Heredocs {
		if body := document.Body.TrimSpace(); strings.Contains(body.String(), "\n") || !f.assign(f.suspect(path.Base(document.Path.String())), body) {
			f.read(document.Body)
		}
	}
	return script
}

// lines reads a unit, an env file, an inventory or a command line. systemd and a shell disagree on where some values
// end, so the text is read both ways, and what either takes for the secret is hidden.
func (f *finder) lines(text source.Text) {
	filled := f.placeholders.Replace(text, placeholder.Service)
	if f.depth == 1 || strings.Contains(text.String(), "\n") {
		f.assignments(text)
		for _, a := range systemd.ParseEnv(filled, source.NoMark).Assignments {
			// Puppet's name => value is no assignment to systemd.
			if !f.isUnitSetting(a.Name.String()+"=") && !strings.HasPrefix(a.Value.String(), "> ") {
				f.variable(a.Name, a.Value)
			}
		}
	}
	for line := range systemd.Lines(filled) {
		if f.isUnitSetting(line.String()) {
			_, line, _ = line.Cut("=")
		}
		f.words(systemd.Split(line), true)
	}
}

func (f *finder) isUnitSetting(line string) bool {
	key, _, _ := strings.Cut(line, "=")
	return systemd.LooksLikeSetting(line) && f.suspect(key) == harmless
}

// variable reads the value that a parser found for a name, and reports whether it is a secret.
func (f *finder) variable(name, value source.Text) bool {
	level := f.suspect(f.placeholders.Restore(name).String())
	if level != harmless && value.Len() > 0 {
		f.markHandled(name)
	}
	if f.assign(level, value) {
		return true
	}
	f.read(value)
	return false
}

// words reads a command's arguments or a line's assignments. split says that they were split at spaces; stray words
// after a secret are then treated as the rest of that secret.
func (f *finder) words(words []source.Text, split bool) {
	var inSecret, inComment, logsIn, takesToken bool
	for i := 0; i < len(words); i++ {
		word := words[i].String()
		hasNext := i+1 < len(words) && !strings.HasPrefix(words[i+1].String(), "--")
		logsIn = logsIn || slices.Contains(loginCommands, path.Base(word))
		// The options of k3s follow its role or the installer's sh -s, or stand alone in a variable.
		takesToken = takesToken || word == "server" || word == "agent" || word == "-s" || i == 0 && strings.HasPrefix(word, "-")
		switch {
		case takesToken && (word == "-t" && hasNext || strings.HasPrefix(word, "-t=")) && f.namesDistribution():
			_, token, attached := words[i].Cut("=")
			if !attached {
				i++
				token = words[i]
			}
			inSecret = f.assign(certain, token)
		case inSecret && split && isStray(word):
			inComment = inComment || word[0] == '#'
			if inComment {
				f.hide(words[i])
			} else {
				f.hideContinuation(words[i])
			}
		case hasNext && isUserFlag(word):
			_, password, _ := words[i+1].Cut(":")
			inSecret = f.assign(likely, password)
		case hasNext && logsIn && word == "-p":
			i++
			inSecret = f.assign(certain, words[i])
		case logsIn && len(word) > len("-p") && strings.HasPrefix(word, "-p"):
			inSecret = f.assign(certain, words[i].From(len("-p")))
		case hasNext && strings.HasPrefix(word, "-") && isName(word) && f.suspect(word) != harmless:
			i++
			inSecret = f.variable(words[i-1], words[i])
		default:
			inSecret = f.word(words[i]) || f.endsInSecret(words[i])
		}
	}
}

// namesDistribution reports whether the file has to do with a program such as k3s, whose -t is its token.
func (f *finder) namesDistribution() bool {
	if f.distribution == nil {
		f.distribution = new(slices.ContainsFunc(catalog.WithRole(catalog.Distribution), func(c catalog.Component) bool {
			return strings.Contains(strings.ToLower(f.file.Path+f.file.Content), string(c))
		}))
	}
	return *f.distribution
}

// word reads one argument or scalar, and reports whether it ends in a secret.
func (f *finder) word(word source.Text) bool {
	name, value, assigns := f.placeholders.Restore(word).Cut("=")
	switch text := value.String(); {
	case !assigns || !isName(name.String()):
	case isUserFlag(name.String()):
		_, password, _ := value.Cut(":")
		return f.assign(likely, password)
	case strings.Contains(text, " --") || strings.Contains(text, "\n") || isListEntry(name.String(), text):
		// The word holds more than one value, so it is parsed further below.
	default:
		return f.variable(name, value) || text == "" && f.suspect(name.String()) == certain
	}
	f.read(word)
	return false
}

// isListEntry reports whether a name and what follows its = are the start of a list such as A=true,B=false.
func isListEntry(name, rest string) bool {
	return name[0] != '-' && name != strings.ToUpper(name) && nextEntry(rest, ',') < len(rest)
}

// nextEntry returns the offset of the first separator that a name and = follow, or the text's length.
func nextEntry(text string, separator byte) int {
	for at := range len(text) {
		if text[at] == separator {
			if end := skip(text, at+1, inName); end > at+1 && strings.HasPrefix(text[end:], "=") {
				return at
			}
		}
	}
	return len(text)
}

func isName(word string) bool {
	return word != "" && skip(word, 0, func(c byte) bool { return inName(c) || c == '.' }) == len(word)
}

// isUserFlag reports whether a flag takes user:password, as curl's and etcdctl's do.
func isUserFlag(word string) bool {
	return slices.Contains([]string{"-u", "-U", "--user", "--proxy-user"}, word)
}

// isStray reports whether a word is out of place after a value: it is no flag, assignment, path, reference, shell
// operator or program name.
func isStray(word string) bool {
	name, _, assigns := strings.Cut(word, "=")
	return word != "" && !strings.HasPrefix(word, "--") && (!assigns || !isName(name)) && !isPath(word) && !isReference(word) &&
		!source.StartsWithHole(word) && strings.Trim(word, `&|;\`) != "" && naming.Program(word) == ""
}
