package k0s

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/shell"
)

// role is the set of things that a host runs.
type role uint8

const (
	controller role = 1 << iota
	worker
)

const defaultProfile = "default"

var maxHosts = &frontend.Limit{Max: 500, Reason: "it describes more than %d hosts of k0s"}

// host is one command line of k0s.
type host struct {
	name   string
	role   role
	anchor source.Span
	from   *model.File
	// files are the others that supply the command line.
	files []*model.File
	words []source.Text
	// whole says that nothing else in the tree adds to the words.
	whole bool
}

// newHost returns a host that has at least a role. Its options may make a controller a worker too.
func newHost(role role, words []source.Text) host {
	h := host{role: role, words: words}
	if slices.ContainsFunc(words, func(word source.Text) bool {
		name, value, _ := strings.Cut(word.String(), "=")
		return (name == "--enable-worker" || name == "--single") && value != "false"
	}) || h.isOpen() && distribution.LastOption(words, "--kubelet-extra-args").Words != nil {
		h.role |= worker
	}
	return h
}

// isOpen reports whether a word that is not known may stand for options.
func (h host) isOpen() bool { return distribution.MayHaveMore(h.words, valuedOptions) }

var valuedOptions = []string{"-c", "--config", "--token-file", "--data-dir", "--cri-socket", "--profile", "--labels", "--taints", "--kubelet-extra-args"}

// profile returns the name of the host's worker profile, which is a hole if it is not known.
func (h host) profile() source.Text {
	switch given := distribution.LastOption(h.words, "--profile"); {
	case given.Words != nil:
		return given.Value
	case h.isOpen():
		return source.Hole("profile", source.Span{})
	}
	return source.Plain(defaultProfile)
}

// likeness is equal for the hosts whose settings are the very same characters, as with an alias in YAML.
func (h host) likeness() likeness {
	key := likeness{role: h.role, from: h.from, count: len(h.words)}
	if len(h.words) > 0 {
		key.first, key.last = h.words[0].Span(), h.words[len(h.words)-1].Span()
	}
	return key
}

type likeness struct {
	role        role
	from        *model.File
	count       int
	first, last source.Span
}

// kubeletFlags returns what the options give the kubelet.
func (h host) kubeletFlags(r *distribution.Remarks) []model.Arg {
	var flags []model.Arg
	options := map[string]source.Text{}
	for _, name := range []string{"node-labels", "register-with-taints"} {
		var items []source.Text
		for _, use := range distribution.Options(h.words, kubeletOptions[name]) {
			for _, item := range withoutQuotes(use.Value).Split(",") {
				// k0s takes a taint without an effect, which the kubelet's flag does not.
				if item.Len() > 0 && (name == "node-labels" || strings.Contains(item.String(), ":") || !item.Known()) {
					items, options["--"+name] = append(items, item), use.Name
				}
			}
		}
		if len(items) > 0 {
			flags = append(flags, model.Arg{Text: model.FlagWord(source.Plain(name), source.Join(items, ","))})
		}
	}
	flags = r.LastOfEach(append(flags, h.extraFlags(r, "--kubelet-extra-args")...), func(flag model.Arg) source.Text {
		name, _, _ := flag.Cut("=")
		if name.Span().IsZero() {
			return options[name.String()]
		}
		return name
	})
	if h.isOpen() {
		flags = append(flags, distribution.MoreFlags("options"))
	}
	return flags
}

// kubeletOptions holds the option of k0s that fills in a flag of the kubelet.
var kubeletOptions = map[string]string{"node-labels": "--labels", "register-with-taints": "--taints"}

// extraFlags splits the value of an option such as --kubelet-extra-args. k0s takes each word for a flag, and writes it with = again.
func (h host) extraFlags(r *distribution.Remarks, option string) (flags []model.Arg) {
	words := shell.Words(withoutQuotes(r.OnlyLast(h.words, option).Value))
	for i := 0; i < len(words); i++ {
		word := words[i]
		isBare := !strings.Contains(word.String(), "=") && word.Known()
		switch {
		case isBare && strings.HasPrefix(word.String(), "-") && i+1 < len(words) && words[i+1].Known() && !strings.HasPrefix(words[i+1].String(), "-"):
			i++
			r.Malformed(word, word.String()+"="+words[i].String())
			word = source.Concat(word, source.Plain("="), words[i])
		case isBare:
			word = source.Concat(word, source.Plain("="))
		}
		flags = append(flags, model.Arg{Text: word})
	}
	return flags
}

// withoutQuotes takes off the quotes that k0sctl, or the unit which k0s installs, takes off on the way.
func withoutQuotes(text source.Text) source.Text {
	for _, quote := range []string{`\"`, `"`, `'`} {
		if strings.Contains(text.String(), quote) {
			text = source.Concat(text.Split(quote)...)
		}
	}
	return text
}
