package mention

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/model/stated"
)

// Version is a place that states a version of Kubernetes.
type Version struct {
	// Minor is zero if the version is left to something that the tree does not show.
	Minor catalog.Minor
	Span  source.Span
	// Passed says that the value is only passed on from another variable that is named like the Kubernetes version.
	Passed bool
}

// version is a value that may be the cluster's version.
type version struct {
	Version
	// name is the value's key or variable. ofCluster says that this name denotes the version of Kubernetes.
	name      string
	ofCluster bool
	// reads are the names in an expression that stands in place of a number.
	reads []string
}

// Versions returns the Kubernetes versions that the files of some scopes state. names are further variables that are
// known to hold the version.
func (x *Index) Versions(scopes []Scope, names ...string) []Version {
	var all []version
	for _, scope := range scopes {
		all = append(all, x.versions.Get(scope, func() []version { return x.findVersions(scope) })...)
	}
	var found []Version
	for _, v := range all {
		if !v.ofCluster && !slices.Contains(names, v.name) {
			continue
		}
		before := len(found)
		for _, name := range v.reads {
			for _, other := range all {
				if other.Minor != 0 && other.name == name {
					found = append(found, other.Version)
				}
			}
		}
		if len(found) == before {
			found = append(found, v.Version)
		}
	}
	return found
}

// findVersions keeps one place for each name and minor.
func (x *Index) findVersions(scope Scope) []version {
	type key struct {
		name, reads string
		minor       catalog.Minor
		ofCluster   bool
	}
	var found []version
	seen := map[key]bool{}
	mayState := func(content []byte) bool {
		return bytes.Contains(content, []byte("1.")) || bytes.Contains(content, []byte("ersion")) || bytes.Contains(content, []byte("VERSION"))
	}
	for _, file := range x.search(scope, mayState) {
		for _, v := range versionsIn(file) {
			if k := (key{v.name, strings.Join(v.reads, " "), v.Minor, v.ofCluster}); !seen[k] {
				found, seen[k] = append(found, v), true
			}
		}
	}
	return found
}

// VersionsIn returns the numbers that a file states, whether or not it is in the tree.
func VersionsIn(file *source.File) []Version {
	var found []Version
	for _, v := range versionsIn(file) {
		if v.ofCluster && v.Minor != 0 {
			found = append(found, v.Version)
		}
	}
	return found
}

var (
	// assignedNumber matches a name, what gives it a value, and a version. A comparison does not match.
	assignedNumber = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(\w+)["'\]]?(?:[ \t]*(?:=>|[:?]?=|:-?|:?/|-)[ \t]*|[ \t]+|\()["']?(?:stable-|latest-)?v?1\.(9|[1-9]\d)(?:$|[^\d])`)
	})
	// assignedExpression matches a line that gives a name an expression or a moving label.
	assignedExpression = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^[\s"'$-]*(?:export )?([\w:]+?)["']?[ \t]*(?:=>|=|: )[ \t]*["']?v?(\{\{.*|\$.*|%\{.*|<%.*|latest\b|stable\b)`)
	})
	identifier = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[A-Za-z_][\w:.]*\w`) })
)

func versionsIn(file *source.File) []version {
	var found []version
	forClusterAPI := strings.Contains(file.Content, "cluster.x-k8s.io/")
	for l := range linesOf(file) {
		text, before := l.String(), len(found)
		ofCluster := func(lead, name string) bool {
			return l.namesCluster(lead) || forClusterAPI && name == "version"
		}
		if strings.Contains(text, "1.") {
			for _, match := range assignedNumber().FindAllStringSubmatchIndex(text, -1) {
				name := text[match[2]:match[3]]
				if text[match[3]] == '(' && name != "default" {
					continue
				}
				minor, _ := strconv.Atoi(text[match[4]:match[5]])
				found = append(found, version{Version: Version{Minor: catalog.Minor(minor), Span: l.Span}, name: name, ofCluster: ofCluster(text[:match[3]], name)})
			}
		}
		if !slices.ContainsFunc(found[before:], func(v version) bool { return v.ofCluster }) {
			found = append(found, usedIn(l.Span)...)
		}
		if !strings.Contains(text, "ersion") && !strings.Contains(text, "VERSION") || strings.Contains(text, "apiVersion") {
			continue
		}
		match := assignedExpression().FindStringSubmatch(text)
		if match == nil || !strings.HasSuffix(strings.ToLower(match[1]), "version") || !ofCluster(match[1], match[1]) {
			continue
		}
		// A number in the expression is a default for the version.
		for i := before; i < len(found); i++ {
			found[i].ofCluster = true
		}
		if len(found) == before {
			found = append(found, expression(match[1], match[2], l.Span))
		}
	}
	return found
}

// usedIn returns the numbers on a line that a check takes for the version, whatever stands before them.
func usedIn(line source.Span) (found []version) {
	for _, use := range stated.Uses(source.Plain(line.String())) {
		if minor := stated.Minor(use.String()); minor != 0 {
			found = append(found, version{Version: Version{Minor: minor, Span: line}, ofCluster: true})
		}
	}
	return found
}

func expression(name, text string, span source.Span) version {
	v := version{Version: Version{Span: span}, name: name, ofCluster: true}
	for _, read := range identifier().FindAllString(text, -1) {
		// A value that is read from the environment comes from outside the tree, even if its name is that of the
		// version.
		v.Passed = v.Passed || (stated.MayName(read) || read == "version") && !strings.Contains(text, "env")
		v.reads = append(v.reads, read[strings.LastIndexAny(read, ":.")+1:])
	}
	return v
}

// namesCluster reports whether the start of a line, with the lines that it is indented under, names Kubernetes itself.
func (l line) namesCluster(lead string) bool {
	var outer strings.Builder
	for _, span := range l.outer {
		outer.WriteString(span.String() + " ")
	}
	// Between brackets, the members before it say nothing of this one.
	alone := lead
	if open, comma := strings.LastIndexAny(lead, "{("), strings.LastIndexByte(lead, ','); 0 <= open && open < comma {
		alone = lead[:open] + lead[comma:]
	}
	return stated.MayName(outer.String()+lead) || alone != lead && stated.MayName(outer.String()+alone)
}
