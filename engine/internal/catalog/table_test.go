package catalog

import (
	"io/fs"
	"slices"
	"strings"
	"testing"
)

var flagged = slices.DeleteFunc(WithRole(NodeDaemon, ControlPlaneDaemon), func(c Component) bool { return !c.Descriptor().MeasuredFlags || c == Etcd })

// The parser trusts the tables, so all that it relies on is checked here.
func TestTablesAreInOrder(t *testing.T) {
	err := fs.WalkDir(data, "data", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		name := strings.TrimSuffix(strings.TrimPrefix(path, "data/"), ".tsv")
		var found []row
		for _, key := range keysOf(name) {
			rows := readTable(name).rows(key)
			checkRuns(t, path, rows)
			found = append(found, rows...)
		}
		if len(found) == 0 || !slices.Equal(found, slices.Collect(readTable(name).all)) {
			t.Errorf("%s is empty, or a search misses some of its rows", path)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func checkRuns(t *testing.T, path string, rows []row) {
	t.Helper()
	var last Minor
	for _, r := range rows {
		if r.from <= last || r.to < r.from || r.to > Newest() {
			t.Errorf("%s: %s has the run %d-%d after %d", path, r.key, r.from, r.to, last)
		}
		last = r.to
	}
}

func TestEveryTargetIsComplete(t *testing.T) {
	sets := []NameSet{AdmissionPlugins, DefaultAdmissionPlugins, SchedulerPlugins, CipherSuites, TLSVersions, Controllers, APIGroupVersions}
	for m := Oldest(); m <= Newest(); m++ {
		for _, c := range flagged {
			if Flags(c, m)["feature-gates"].Type == "" || Gates(c, m)["AllAlpha"].Stage != "alpha" {
				t.Errorf("%s %s lacks flags or gates", c, m)
			}
		}
		for _, set := range sets {
			if len(Names(set, m)) == 0 {
				t.Errorf("%s has no %s", m, set)
			}
		}
		for _, kind := range KindNames() {
			for _, version := range APIVersions(kind) {
				if k, ok := KindAt(version, kind, m); ok && k.Root.Fields["kind"] == nil {
					t.Errorf("%s %s has no fields on %s", version, kind, m)
				}
			}
		}
	}
}

func TestFlagsNameFieldsThatExist(t *testing.T) {
	for c, want := range map[Component]struct{ kind, flag, field string }{
		Kubelet:   {"KubeletConfiguration", "anonymous-auth", "authentication.anonymous.enabled"},
		KubeProxy: {"KubeProxyConfiguration", "proxy-mode", "mode"},
		Scheduler: {"KubeSchedulerConfiguration", "kubeconfig", "clientConnection.kubeconfig"},
	} {
		for m := Oldest(); m <= Newest(); m++ {
			expect(t, "--"+want.flag+" on "+m.String(), Flags(c, m)[want.flag].Field, want.field)
			for _, flag := range Flags(c, m) {
				exists := slices.ContainsFunc(APIVersions(want.kind), func(version string) bool {
					_, ok := FieldHistory(version, want.kind, flag.Field).At(m)
					return ok
				})
				if flag.Field != "" && !exists {
					t.Errorf("%s %s: --%s names the missing field %s", c, m, flag.Name, flag.Field)
				}
			}
		}
	}
}

func TestRows(t *testing.T) {
	const text table = "b\t17-18\ton\r\nb\t19\r\nbb\t17\r\n" // as Git may check it out on Windows
	expect(t, "b", text.rows("b"), []row{{key: "b", from: 17, to: 18, value: "on"}, {key: "b", from: 19, to: 19}})
	for _, missing := range []string{"", "a", "ba", "c", "b\t17-18"} {
		expect(t, missing, text.rows(missing), nil)
	}
}

// BenchmarkColdStart decodes what a kubeadm file needs: the flags and gates of all components, and their kinds.
func BenchmarkColdStart(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		forget(&tables)
		forget(&flagViews)
		forget(&gateViews)
		forget(&rootTypes)
		for _, c := range flagged {
			Flags(c, 34)
			Gates(c, 34)
		}
		KindAt("kubeadm.k8s.io/v1beta4", "ClusterConfiguration", 34)
		KindAt("kubelet.config.k8s.io/v1beta1", "KubeletConfiguration", 34)
		KindAt("kubeproxy.config.k8s.io/v1alpha1", "KubeProxyConfiguration", 34)
	}
}

func forget[T any](cache *T) { *cache = *new(T) }
