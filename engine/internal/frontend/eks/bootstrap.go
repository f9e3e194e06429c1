package eks

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/frontend/command"
	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/shell"
	"github.com/kubevet/kubevet/engine/internal/syntax/systemd"
	"github.com/kubevet/kubevet/rules/suggest"
)

// This file reads the runs of bootstrap.sh, as awslabs/amazon-eks-ami v20251103 has it.

const (
	bootstrapPath     = "eks/bootstrap.sh"
	bootstrapConfig   = "/etc/kubernetes/kubelet/kubelet-config.json"
	extraArgsOption   = "--kubelet-extra-args"
	extraArgsVariable = "KUBELET_EXTRA_ARGS"
)

// bootstrapOptions each take the next word as their value. The script passes over any other word.
var bootstrapOptions = []string{
	"--apiserver-endpoint", "--aws-api-retry-attempts", "--b64-cluster-ca", "--cluster-id", "--container-runtime", "--containerd-config-file",
	"--dns-cluster-ip", "--docker-config-json", "--enable-docker-bridge", "--enable-local-outpost", "--ip-family", extraArgsOption, "--local-disks",
	"--mount-bpf-fs", "--pause-container-account", "--pause-container-version", "--service-ipv4-cidr", "--service-ipv6-cidr", "--use-max-pods",
}

func readScript(m *frontend.Machine, script shell.Script) bool {
	found, edits := false, strings.Contains(m.Outer.Text.String(), "kubelet-config.json")
	// unknown holds the words of the flags that are not known.
	unknown := map[string]bool{}
	for _, call := range script.Calls {
		env := map[string]source.Text{}
		for _, a := range slices.Concat(call.Inherited, call.Env) {
			env[a.Name.String()] = a.Value
		}
		words, env := command.Unwrap(call.Words, env)
		if words = withoutShell(words); !runsBootstrap(words) {
			continue
		}
		// The condition may well be about the version.
		m.Under(frontend.CaveatIf(call.Conditional), func() {
			s := newStart(m.Reader, m.Outer, bootstrap, words[0].Span())
			s.readOptions(words[1:], env[extraArgsVariable])
			if edits {
				s.doubt(model.Likely, "the user data edits the kubelet's configuration")
			}
			s.keep(m.Reader)
			for _, arg := range s.Args {
				if source.StartsWithHole(arg.String()) {
					unknown[arg.String()] = true
				}
			}
		})
		found = true
	}
	readAssignments(m, script, unknown)
	return found
}

// withoutShell takes the shell off a command such as bash -x script.
func withoutShell(words []source.Text) []source.Text {
	if len(words) == 0 || !slices.Contains([]string{"sh", "bash"}, strings.TrimPrefix(strings.TrimPrefix(words[0].String(), "/usr"), "/bin/")) {
		return words
	}
	for words = words[1:]; len(words) > 0 && strings.HasPrefix(words[0].String(), "-"); {
		words = words[1:]
	}
	return words
}

// runsBootstrap goes by the script's path or, where that is not spelt out, by its name and its option.
func runsBootstrap(words []source.Text) bool {
	if len(words) < 2 || words[1].String() == "--help" || words[1].String() == "-h" {
		return false
	}
	program := words[0].String()
	return strings.HasSuffix(program, bootstrapPath) && !strings.Contains(program, " ") && (strings.HasPrefix(program, "/etc/") || !words[0].Known()) ||
		(program == "./bootstrap.sh" || !words[0].Known() && strings.HasSuffix(program, "/bootstrap.sh")) &&
			slices.ContainsFunc(words, func(word source.Text) bool { return word.String() == extraArgsOption })
}

// readOptions follows the script's loop over its arguments. Extra is what the environment gives in place of the option.
func (s start) readOptions(words []source.Text, extra source.Text) {
	var given source.Text
	for ; len(words) > 0; words = words[1:] {
		switch word := words[0]; {
		case !slices.Contains(bootstrapOptions, word.String()):
			if s.passOver(word) == extraArgsOption && len(words) > 1 {
				// Its value needs no remark of its own.
				words = words[1:]
			}
		case len(words) == 1:
			s.remarkOnOption(word, "valueless", "")
		default:
			words = words[1:]
			if word.String() == extraArgsOption {
				if given.Len() > 0 {
					remarks := distribution.Remarks{By: string(bootstrap)}
					remarks.Lost(given, word)
					s.addRemarks(remarks)
				}
				given, extra = word, words[0]
			}
			if runtime := words[0].String(); word.String() == "--container-runtime" && runtime == "dockerd" {
				s.remarkOnOption(word, "runtime", runtime)
			}
		}
	}
	// systemd joins continued lines. Any other line break ends the assignment, whose quote is then open.
	extra = joinLines(extra)
	if strings.Contains(extra.TrimSpace().String(), "\n") && extra.Known() && given.Len() > 0 {
		s.remarkOnOption(given, "line-break", "")
	}
	s.Args = extraFlags(extra)
	if given.Len() > 0 && isOneFlag(s.Args) && follows(extra.Span(), given.Span()) {
		// Without its value the option would take the next word.
		s.Args[0].Item = &model.Item{Words: []source.Text{given, extra}}
	}
}

func isOneFlag(args []model.Arg) bool {
	return len(args) == 1 || len(args) == 2 && !strings.HasPrefix(args[1].String(), "-") && !source.StartsWithHole(args[1].String())
}

// follows reports whether a word is written right after another, and not in a variable.
func follows(word, before source.Span) bool {
	return !word.IsZero() && word.File == before.File && before.End <= word.Start &&
		strings.Trim(word.File.Content[before.End:word.Start], " \t\r\n\\'\"") == ""
}

// flagsWithFields names those of some flags that the kubelet would rather have in its file. The script takes only flags,
// and writes several fields of that file anew.
func flagsWithFields(args []model.Arg) (names []string) {
	for _, arg := range args {
		name, _, _ := strings.Cut(strings.TrimPrefix(arg.String(), "--"), "=")
		if catalog.Flags(catalog.Kubelet, nodeadmOnlySince-1)[name].Field != "" {
			names = append(names, name)
		}
	}
	return names
}

func joinLines(text source.Text) source.Text { return source.Join(text.Split("\\\n"), " ") }

// extraFlags splits the value of the option. A shell leaves what stands in single quotes alone, but a template does not.
func extraFlags(value source.Text) []model.Arg {
	return model.Args(systemd.Split(withHoles(value)))
}

// passOver remarks on a word that looks like an option, but that the script does not take for one. It returns the option that a misspelt one is meant to be.
func (s start) passOver(word source.Text) string {
	name, _, assigns := word.Cut("=")
	flag, dashed := strings.CutPrefix(name.String(), "--")
	switch meant := suggest.Resembles(name.String(), bootstrapOptions...); {
	case !dashed || !name.Known() || strings.Contains(flag, " ") && meant == "":
	case assigns && meant == name.String():
		s.remarkOnOption(name, "equals", "")
	case len(catalog.FlagHistory(catalog.Kubelet, flag)) > 0:
		s.remarkOnOption(name, "kubelet-flag", "")
	default:
		s.remarkOnOption(name, "unknown", meant)
		return meant
	}
	return ""
}

func (s start) remarkOnOption(option source.Text, cause, value string) {
	s.Remarks = append(s.Remarks, model.Remark{Kind: "bootstrapOptions", Span: option.Span(), Name: option.String(), Cause: cause, Value: value})
}

// readAssignments checks what a script's branches put into the variables that stand for unknown flags.
func readAssignments(m *frontend.Machine, script shell.Script, unknown map[string]bool) {
	for _, a := range script.Assignments {
		if !strings.Contains(a.Value.String(), "--") || !unknown[source.Hole(a.Name.String(), source.Span{}).String()] {
			continue
		}
		m.Under(model.Conditional, func() {
			s := newStart(m.Reader, m.Outer, bootstrap, a.Name.Span())
			s.Args = extraFlags(joinLines(a.Value))
			s.doubt(model.Part, "the script's conditions decide which flags go together")
			s.keep(m.Reader)
		})
	}
}
