package kubeadm

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/frontend/command"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/shell"
)

// commandSigns are the texts that a run of kubeadm has, and that the installation of its package has not.
// The flags are for a command whose words are the items of a list, or stand on several lines.
var commandSigns = []string{
	"kubeadm init", "kubeadm join", "kubeadm upgrade", "kubeadm reset", "kubeadm token", "kubeadm config", "kubeadm certs", "kubeadm alpha",
	"kubeadm kubeconfig", "kubeadm -", "kubeadm  ", "kubeadm \\", "kubeadm' '", "kubeadm\" ", "kubeadm, init", "kubeadm, join",
	"--pod-network-cidr", "--apiserver-advertise-address", "--control-plane", "--discovery-token", "--upload-certs", "--patches", "--experimental-patches",
}

var maxCommands = &frontend.Limit{Max: 500, Reason: "it runs kubeadm more than %d times"}

// readScript keeps each run of kubeadm, for planSite.
func readScript(m *frontend.Machine, script shell.Script) bool {
	found := readCalls(m, script.Calls, false)
	for _, inner := range script.Substitutions {
		if strings.Contains(inner.Text.String(), "kubeadm") {
			found = readCalls(m, shell.Read(inner.Text, nil).Calls, inner.Conditional) || found
		}
	}
	return found
}

func readCalls(m *frontend.Machine, calls []shell.Call, conditional bool) (found bool) {
	for i, call := range calls {
		var next source.Text
		if 0 < call.Cut && call.Cut < len(call.Words) {
			call.Words, next = call.Words[:call.Cut], call.Words[call.Cut]
		} else if i+1 < len(calls) {
			next = calls[i+1].Words[0]
		}
		words := command.OfKubeadm(call.Words)
		if words == nil || !m.Spend(maxCommands, 1, words[0].Span()) {
			continue
		}
		from := m.File("/kubeadm")
		from.Text, from.Caveat = source.Join(words, " "), max(from.Caveat, frontend.CaveatIf(conditional || call.Conditional))
		if !m.Outer.Embedded && m.Outer.Install == "" {
			from.Name = m.Outer.Name
		}
		start := &model.Launch{Component: catalog.Kubeadm, From: from, Files: []*model.File{m.Outer}, Anchor: words[0].Span(), Args: model.Args(withPlaceholders(m, words[1:]))}
		noteCutOff(start, next)
		m.Set.Launches, found = append(m.Set.Launches, start), true
	}
	return found
}

// withPlaceholders makes holes of values such as TOKEN. A script's own reader knows those only after =, as it cannot tell a value from a program.
func withPlaceholders(m *frontend.Machine, words []source.Text) []source.Text {
	words = slices.Clone(words)
	for i, word := range words {
		start := 0
		if strings.HasPrefix(word.String(), "-") {
			if start = strings.IndexByte(word.String(), '=') + 1; start == 0 {
				continue
			}
		}
		value := &model.File{Place: m.Outer.Place, Format: model.Flags, Text: source.Concat(source.Plain(" "), word.From(start))}
		if m.MakeHoles(value); value.Text.String() != " "+word.String()[start:] {
			words[i] = source.Concat(word.Slice(0, start), value.Text.TrimSpace())
		}
	}
	return words
}

// noteCutOff remarks on the next command of a script if it is a flag of kubeadm, which has lost its line.
func noteCutOff(start *model.Launch, next source.Text) {
	key, _, _ := next.Cut("=")
	name, isFlag := strings.CutPrefix(key.String(), "--")
	if !isFlag || len(readCommandLine(start.Args, catalog.Newest()).command.FlagHistory(name)) == 0 {
		return
	}
	remark := model.Remark{Kind: "cutOffFlags", Span: key.Span(), Name: key.String(), Cause: "ended"}
	if at := slices.IndexFunc(start.Args, isEscapedSpace); at >= 0 {
		remark.Cause, remark.Related = "space", []source.Note{{Span: start.Args[at].Span(), Message: "this backslash does not end its line"}}
		start.Args = start.Args[:at]
	}
	start.Remarks = append(start.Remarks, remark)
	start.Args = append(start.Args, model.Arg{Text: source.Hole("flags", source.Span{})})
}

// isEscapedSpace reports the argument that a backslash makes of the space after it, with the start of a comment if one follows.
func isEscapedSpace(arg model.Arg) bool {
	return arg.Len() > 0 && strings.TrimSpace(arg.String()) == "" || strings.HasPrefix(arg.String(), " #")
}
