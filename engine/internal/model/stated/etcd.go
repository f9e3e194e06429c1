package stated

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/parallel"
	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/syntax/outline"
)

// This file finds the version of etcd. It has a survey of its own, which only a tree with such an etcd pays for.

var (
	// etcdDownload matches a release's archive or its folder, and a package that is pinned.
	etcdDownload = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:\betcd-v|\betcd/(?:releases/download/)?v|\b(?:apt|apt-get|yum|dnf|zypper) .* etcd(?:-server)?[-=])([23]\.\d+\.\d+)`)
	})
	etcdNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^["']?(v?[23]\.\d+(?:\.\d+)?)(?:[^\w.]|$)`) })
)

// NearestEtcd returns the versions of etcd that the tree states nearest to a file, one for each minor, the newest first.
func (x *Index) NearestEtcd(name string) []source.Text {
	if x == nil {
		return nil
	}
	s := x.etcdSurvey()
	return s.answers.Get(question{path: name}, func() model.Evidence { return choose(s.inForceAt(path.Clean(name), model.Upstream)) }).Texts
}

func newEtcdSurvey(tree Tree) *survey {
	readings := parallel.Map(slices.DeleteFunc(slices.Clone(tree.Paths()), func(name string) bool { return !mayState(name) }), func(name string) *reading {
		return readIf(tree, name, func(text []byte) bool { return containsFold(string(text), "etcd") }, readEtcd)
	})
	return fileStatements(tree, slices.DeleteFunc(readings, func(r *reading) bool { return r == nil }), etcdStatements)
}

func readEtcd(file *source.File) *reading {
	r := &reading{path: file.Path}
	if signs.ContainsAny(file.Content, []string{"listen-client-urls", "ETCD_LISTEN_CLIENT_URLS"}) {
		r.holds = holdsComponent
	}
	// An object of Kubernetes has versions only for what it runs itself.
	if strings.Contains(file.Content, "apiVersion:") && signs.NamesDocuments(path.Ext(file.Path)) {
		return r
	}
	for line := range outline.Lines(file.Text()) {
		text := line.String()
		if len(text) > maxLine || !signs.ContainsAny(text, []string{"2.", "3."}) || isMessage(text) {
			continue
		}
		if at := etcdDownload().FindStringSubmatchIndex(text); at != nil {
			r.definitions = append(r.definitions, definition{value: line.Slice(at[2], at[3])})
			continue
		}
		for _, at := range assignment().FindAllStringSubmatchIndex(text, -1) {
			r.definitions = append(r.definitions, etcdDefinition(line, at)...)
		}
	}
	return r
}

// etcdDefinition returns the definition that a match of [assignment] is, if it gives etcd's version.
func etcdDefinition(line outline.Line, at []int) []definition {
	text, rest := line.String(), line.From(at[1])
	operator := text[max(at[6], 0):max(at[7], 0)]
	d := definition{isDefault: operator == ":-" || operator == "?="}
	if lead := fallback().FindStringIndex(rest.String()); lead != nil && !etcdNumber().MatchString(rest.String()) {
		rest, d.isDefault = rest.From(lead[1]), true
	}
	number := etcdNumber().FindStringSubmatchIndex(rest.String())
	if number == nil {
		return nil
	}
	name, declared := fullName(text[max(at[2], at[4]):max(at[3], at[5])], text[:at[0]], line.Outer)
	if !namesEtcd(wordsOf(name)) {
		return nil
	}
	d.name, d.value, d.isDefault = name, rest.Slice(number[2], number[3]), d.isDefault || declared
	return []definition{d}
}

// namesEtcd reports whether a name's words say that its value is the version of etcd: etcd_version, ETCD_VER,
// versions.etcd or k8s_etcd_image_tag, but neither etcd_operator_version nor etcd_min_version.
func namesEtcd(words []string) bool {
	at := slices.Index(words, "etcd")
	return at >= 0 && !slices.ContainsFunc(words, func(word string) bool { return roleOf(word) == ofOther }) &&
		!slices.ContainsFunc(words[at+1:], func(word string) bool { return roleOf(word) == foreign && word != "image" || word == "ctl" })
}

func etcdStatements(r *reading) (found []statement) {
	for _, d := range r.definitions {
		minor, _, _ := catalog.EtcdVersionIn(d.value.String())
		// No minor stands for a value that is no number.
		c := claim{minor: cmp.Or(minor, 1), variable: handle(d.name), weight: byName, binding: overriding}
		switch {
		case isSample(r.path):
			c.weight, c.binding = bySample, local
		case d.name == "":
			c.binding = local
		case d.isDefault || strings.Contains("/"+r.path, "/defaults/"):
			c.binding = yielding
		}
		found = append(found, statement{c, d.value, r.path})
	}
	return found
}
