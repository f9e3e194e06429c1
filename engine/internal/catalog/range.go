package catalog

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Range is an inclusive run of minors, which need not lie in the catalog. The
// zero Range is an unknown version.
type Range struct{ From, To Minor }

// IsZero reports whether the version is unknown.
func (r Range) IsZero() bool { return r == Range{} }

func (r Range) String() string {
	if r.From == r.To {
		return r.From.String()
	}
	return r.From.String() + "-" + r.To.String()
}

// ParseRange reads a version, such as 1.34 or v1.34.3, or a range, such as 1.32-1.34.
func ParseRange(text string) (Range, error) {
	const version = `v?1\.([1-9]\d{0,2})(?:\.\d+)?`
	match := regexp.MustCompile(`^` + version + `(?:\s*-\s*` + version + `|[-+][A-Za-z][\w.+-]*)?$`).FindStringSubmatch(strings.TrimSpace(text))
	if match == nil {
		return Range{}, fmt.Errorf("%q is not a Kubernetes version, such as 1.34, v1.34.3 or 1.32-1.34", text)
	}
	from, _ := strconv.Atoi(match[1])
	to := from
	if match[2] != "" {
		to, _ = strconv.Atoi(match[2])
	}
	if to < from {
		return Range{}, fmt.Errorf("the version range %q ends before it starts", text)
	}
	return Range{From: Minor(from), To: Minor(to)}, nil
}

// Known reports whether the catalog holds every minor of the range.
func (r Range) Known() bool { return Oldest() <= r.From && r.To <= Newest() }

// Nearest returns the minors of the catalog that stand for the range: the
// newest, if the version is unknown.
func (r Range) Nearest() Range {
	if r.IsZero() {
		return Range{From: Newest(), To: Newest()}
	}
	clamp := func(m Minor) Minor { return min(max(m, Oldest()), Newest()) }
	return Range{From: clamp(r.From), To: clamp(r.To)}
}
