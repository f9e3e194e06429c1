package catalog

import (
	"embed"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/memo"
)

// etcdData holds the measured tables of etcd, whose runs are minors of etcd 3.
//
//go:embed etcd
var etcdData embed.FS

const (
	etcdFolder = "etcd/"
	etcdFlags  = etcdFolder + "flags"
	etcdGates  = etcdFolder + "gates"
	etcdKeys   = etcdFolder + "keys"
)

var (
	etcdReleases = curatedTable("etcd-releases")
	etcdShipped  = curatedTable("etcd-shipped")
	etcdMinors   = sync.OnceValue(func() Range {
		measured := measuredEtcd(etcdFolder + "releases").rows("measured")
		return Range{From: measured[0].from, To: measured[len(measured)-1].to}
	})
)

// EtcdMinors gives the measured minors of etcd 3. The tables also have the minor before them, which stands for every
// older release: it has all that the first has, and the curated names that went earlier.
func EtcdMinors() Range { return etcdMinors() }

// Minors gives the minors of the component's own product that can be targets.
func (c Component) Minors() Range {
	if c == Etcd {
		return EtcdMinors()
	}
	return Range{From: Oldest(), To: Newest()}
}

// Release names one of those minors.
func (c Component) Release(m Minor) Release {
	if c == Etcd {
		return Release{EtcdProduct, int(m)}
	}
	return Release{Kubernetes, int(m)}
}

// NearestEtcd returns the minor of the tables that stands for one of etcd.
func NearestEtcd(m Minor) Minor { return min(max(m, EtcdMinors().From-1), EtcdMinors().To) }

func measuredEtcd(name string) table {
	text, _ := etcdData.ReadFile(name + ".tsv")
	return table(text)
}

// readEtcdTable gives a measured table with the curated rows that add to it.
func readEtcdTable(name string) table {
	before := EtcdMinors().From - 1
	var rows []row
	for _, r := range etcdReleases() {
		key, isFlag := strings.CutPrefix(r.key, "--")
		if r.has("type") && (isFlag && name == etcdFlags || !isFlag && name == etcdKeys) {
			rows = append(rows, row{key: key, from: max(r.from, before), to: r.to, value: r.value})
		}
	}
	curated := slices.Clone(rows)
	for r := range measuredEtcd(name).all {
		differedBefore := func(c row) bool { return c.from == before && c.key == strings.TrimSuffix(r.key, "[]") }
		if r.from == before+1 && !slices.ContainsFunc(curated, differedBefore) {
			r.from = before
		}
		rows = append(rows, r)
	}
	lines := make([]string, len(rows))
	for i, r := range rows {
		lines[i] = fmt.Sprintf("%s\t%d-%d\t%s\n", r.key, r.from, r.to, r.value)
	}
	slices.Sort(lines)
	return table(strings.Join(lines, ""))
}

// FirstEtcdPatch returns the first patch release of a minor that has a flag, which is 0 unless etcd added it later.
func FirstEtcdPatch(flag string, m Minor) int {
	for _, r := range etcdReleases() {
		if r.from == m && r.key == "--"+flag {
			patch, _ := strconv.Atoi(r.text("patch"))
			return patch
		}
	}
	return 0
}

// ShippedEtcd lists the minors of etcd that a launcher may run with a minor of Kubernetes, the usual one first.
// It is empty for a launcher that brings none.
func ShippedEtcd(launcher string, m Minor) (minors []Minor) {
	for _, r := range etcdShipped() {
		if r.from <= m && m <= r.to && slices.Contains(strings.Split(r.key, ","), launcher) {
			for _, text := range r.list("etcd") {
				minor, _ := strconv.Atoi(text)
				minors = append(minors, Minor(minor))
			}
		}
	}
	return minors
}

// EtcdKey is a key of etcd's configuration file.
type EtcdKey struct {
	Kind TypeKind
	// Flag is the flag that gives the same setting, if there is one.
	Flag string
	// Converts says that a string may be written as a number or a boolean.
	Converts bool
}

var etcdKeyViews memo.Map[view, map[string]EtcdKey]

// EtcdKeys gives the keys of etcd's file on one of its minors, by dotted path, in which "[]" stands for any item of a list.
func EtcdKeys(m Minor) map[string]EtcdKey {
	return decodeView(&etcdKeyViews, view{etcdKeys, m}, decodeEtcdKey)
}

// EtcdKeyOf returns the path of the key that gives a flag's setting, or "".
func EtcdKeyOf(flag string, m Minor) string {
	for path, key := range EtcdKeys(m) {
		if key.Flag == flag {
			return path
		}
	}
	return ""
}

// EtcdKeyHistory gives the eras of the key at a path.
func EtcdKeyHistory(path string) History[EtcdKey] {
	return history(readTable(etcdKeys), path, decodeEtcdKey)
}

func decodeEtcdKey(r row) EtcdKey {
	return EtcdKey{Kind: TypeKind(r.text("type")), Flag: r.text("flag"), Converts: r.has("converts")}
}

// EtcdVersionIn reads the version of etcd that a text starts with, such as v3.5.21 or 3.6.5-0. The patch
// is -1 if the text has none. etcd 2 counts as 3.0.
func EtcdVersionIn(text string) (minor Minor, patch int, ok bool) {
	if rest, isOld := strings.CutPrefix(strings.TrimPrefix(text, "v"), "2."); isOld {
		_, ok = EtcdProduct.LeadingVersion("3." + rest)
		return 0, -1, ok
	}
	version, ok := EtcdProduct.LeadingVersion(text)
	if !ok || version.Numbers > 3 {
		return 0, -1, false
	}
	patch = -1
	if version.Numbers == 3 {
		patch, _ = strconv.Atoi(text[strings.LastIndexByte(text[:version.End], '.')+1 : version.End])
	}
	return Minor(version.Release.Minor), patch, true
}
