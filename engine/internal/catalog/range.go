package catalog

import (
	"fmt"
	"regexp"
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

// ParseRange reads a version, such as 1.34, v1.34.3 or v1.31.4+k3s1, or a range, such as 1.32-1.34.
func ParseRange(text string) (Range, error) {
	from, rest := cutMinor(text)
	second, isRange := strings.CutPrefix(strings.TrimSpace(rest), "-")
	switch to, after := cutMinor(second); {
	case from == 0:
	case isRange && to != 0 && after == "":
		if to < from {
			return Range{}, fmt.Errorf("the version range %q ends before it starts", text)
		}
		return Range{From: from, To: to}, nil
	case rest == "" || regexp.MustCompile(`^[-+][A-Za-z][\w.+-]*$`).MatchString(rest):
		return Range{From: from, To: from}, nil
	}
	return Range{}, fmt.Errorf("%q is not a Kubernetes version, such as 1.34, v1.34.3 or 1.32-1.34", text)
}

// cutMinor returns the minor of the version that a text starts with, or zero, and the text after that version.
func cutMinor(text string) (Minor, string) {
	text = strings.TrimSpace(text)
	if version, ok := Kubernetes.LeadingVersion(text); ok && version.Numbers <= 3 {
		return Minor(version.Release.Minor), text[version.End:]
	}
	return 0, text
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
