package gotemplate

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

func versionFunctions() map[string]function {
	return map[string]function{"semver": {1, Call.semver}, "semverCompare": {2, Call.semverCompare}}
}

// version is a semantic version, or the pattern of some in a constraint.
type version struct {
	numbers [3]int64
	// given counts the numbers before the first that is left out or is a wildcard.
	given             int
	preview, metadata string
}

const versionSyntax = `v?([\dxX*]+(?:\.[\dxX*]+){0,2})(?:-([\w.-]+))?(?:\+([\w.-]+))?`

var (
	versionPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^` + versionSyntax + `$`) })
	// comparison matches the first part of a constraint, and captures its operator and its version.
	comparison = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^[\s,]*(!=|>=|=>|<=|=<|~>|[=<>~^]|)\s*(` + versionSyntax + `)\s*`)
	})
	hyphenRange = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([^\s,|]+)\s+-\s+([^\s,|]+)`) })
)

func parseVersion(s string) (v version, ok bool) {
	match := versionPattern().FindStringSubmatch(s)
	if match == nil {
		return v, false
	}
	v.preview, v.metadata = match[2], match[3]
	for part := range strings.SplitSeq(match[1], ".") {
		n, err := strconv.ParseInt(part, 10, 64)
		if err != nil {
			break
		}
		v.numbers[v.given] = n
		v.given++
	}
	return v, true
}

// compare orders two versions. A release follows its previews.
func (v version) compare(other version) int {
	previews, _ := eval.CompareVersions(eval.Plain(v.preview), eval.Plain(other.preview))
	return cmp.Or(slices.Compare(v.numbers[:], other.numbers[:]), min(len(other.preview), 1)-min(len(v.preview), 1), previews)
}

// shares reports whether the first numbers of two versions are equal.
func (v version) shares(other version, count int) bool {
	return slices.Equal(v.numbers[:count], other.numbers[:count])
}

// satisfies applies one operator. A bound that leaves numbers out stands for all the versions that start like it.
func (v version) satisfies(operator string, bound version) bool {
	order := v.compare(bound)
	within := bound.given < len(bound.numbers) && v.shares(bound, bound.given)
	switch operator {
	case ">":
		return order > 0 && !within
	case "<":
		return order < 0
	case ">=", "=>":
		return order >= 0
	case "<=", "=<":
		return order <= 0 || within
	case "!=":
		return order != 0 && !within
	case "~", "~>":
		return order >= 0 && v.shares(bound, min(bound.given, 2))
	case "^":
		leading := slices.IndexFunc(append(bound.numbers[:], 1), func(n int64) bool { return n > 0 })
		return order >= 0 && v.shares(bound, min(bound.given, leading+1))
	}
	return order == 0 || order > 0 && within
}

// meets applies a constraint. A preview meets only a group of comparisons that names one.
func (v version) meets(constraint string) (meets, ok bool) {
	for group := range strings.SplitSeq(hyphenRange().ReplaceAllString(constraint, ">=$1 <=$2"), "||") {
		all, allowed := true, v.preview == ""
		for first := true; first || group != ""; first = false {
			match := comparison().FindStringSubmatch(group)
			if match == nil {
				return false, false
			}
			bound, _ := parseVersion(match[2])
			all, allowed, group = all && v.satisfies(match[1], bound), allowed || bound.preview != "", group[len(match[0]):]
		}
		meets = meets || all && allowed
	}
	return meets, true
}

func (c Call) semverCompare() eval.Value {
	constraint := c.Args[0].String()
	c.Spend(len(constraint))
	subject := c.AsVersion(c.Args[1], eval.Plain(strings.TrimLeft(constraint, "<>=!~^ ")))
	truth := eval.Maybe
	if v, isVersion := parseVersion(subject.String()); isVersion {
		if meets, ok := v.meets(constraint); meets {
			truth = eval.Yes
		} else if ok {
			truth = eval.No
		}
	}
	return c.Ask(subject, "is "+source.Display(constraint), truth, c.Span)
}

func (c Call) semver() eval.Value {
	v, ok := parseVersion(c.Args[0].String())
	if !ok {
		return c.Unknown()
	}
	fields := eval.NewMap(c.Span)
	fields.Map.Open = true
	for i, name := range []string{"Major", "Minor", "Patch"} {
		fields.Map.Set(eval.Plain(name), eval.NewInt(v.numbers[i], c.Args[0].Span()))
	}
	fields.Map.Set(eval.Plain("Prerelease"), eval.Plain(v.preview))
	fields.Map.Set(eval.Plain("Metadata"), eval.Plain(v.metadata))
	fields.Map.Set(eval.Plain("Original"), c.Args[0])
	return c.result(fields)
}
