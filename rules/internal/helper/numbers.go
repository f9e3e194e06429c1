package helper

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

// maxCPU is above what any kernel supports, and keeps a range from filling memory.
const maxCPU = 1 << 16

const digits = "0123456789"

var (
	_ = parser("duration", duration)
	_ = parser("quantity", quantity)
	_ = parser("cpuset", cpuset)
	_ = parser("version", version)
)

func duration(text string) (seconds float64, ok bool) {
	d, err := time.ParseDuration(text)
	return d.Seconds(), err == nil
}

// quantity is as lenient as Kubernetes, which reads a missing number, as in "Mi" or "+", as zero.
func quantity(text string) (float64, bool) {
	suffix := text
	if strings.HasPrefix(text, "+") || strings.HasPrefix(text, "-") {
		suffix = text[1:]
	}
	suffix = strings.TrimLeft(strings.TrimPrefix(strings.TrimLeft(suffix, digits), "."), digits)
	number := text[:len(text)-len(suffix)]
	tens, twos, ok := quantityScale(suffix)
	if !ok || text == "" {
		return 0, false
	}
	if !strings.ContainsAny(number, digits) {
		return 0, true
	}
	// The only possible error is one of range, and Kubernetes caps such a value.
	value, _ := strconv.ParseFloat(number+"e"+strconv.Itoa(tens), 64)
	return max(min(math.Ldexp(value, twos), math.MaxInt64), math.MinInt64), true
}

// quantityScale gives the powers of ten and of two that a suffix stands for.
func quantityScale(suffix string) (tens, twos int, ok bool) {
	if i := slices.Index([]string{"n", "u", "m", "", "k", "M", "G", "T", "P", "E"}, suffix); i >= 0 {
		return 3*i - 9, 0, true
	}
	if i := slices.Index([]string{"Ki", "Mi", "Gi", "Ti", "Pi", "Ei"}, suffix); i >= 0 {
		return 0, 10 * (i + 1), true
	}
	tens, err := strconv.Atoi(suffix[1:])
	return tens, 0, err == nil && (suffix[0] == 'e' || suffix[0] == 'E')
}

func cpuset(text string) (any, bool) {
	ends := map[int]int{}
	for part := range strings.SplitSeq(text, ",") {
		if text == "" {
			break
		}
		from, to, isRange := strings.Cut(part, "-")
		if !isRange {
			to = from
		}
		first, errFirst := strconv.Atoi(from)
		last, errLast := strconv.Atoi(to)
		if errFirst != nil || errLast != nil || first > last {
			return nil, false
		}
		ends[first] = max(ends[first], last)
	}
	cpus, next := []any{}, 0
	for _, first := range slices.Sorted(maps.Keys(ends)) {
		if ends[first] > maxCPU {
			return fmt.Errorf("kube.cpuset lists no CPU above %d", maxCPU), true
		}
		for next = max(next, first); next <= ends[first]; next++ {
			cpus = append(cpus, int64(next))
		}
	}
	return cpus, true
}

// version reads "1.34", "v1.34.3" or "1.34.0-rc.1+build".
func version(text string) (map[string]any, bool) {
	text, _, _ = strings.Cut(strings.TrimPrefix(strings.TrimSpace(text), "v"), "+")
	text, prerelease, _ := strings.Cut(text, "-")
	parts, keys := strings.Split(text, "."), []string{"major", "minor", "patch"}
	if len(parts) < 2 || len(parts) > len(keys) {
		return nil, false
	}
	fields := map[string]any{"prerelease": prerelease}
	for i, part := range parts {
		number, err := strconv.ParseUint(part, 10, 31)
		if err != nil {
			return nil, false
		}
		fields[keys[i]] = int64(number)
	}
	return fields, true
}
