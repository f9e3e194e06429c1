package systemd_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/frontend/all"
	"github.com/kubevet/kubevet/engine/internal/frontend/systemd"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/locate"
	"github.com/kubevet/kubevet/engine/internal/testkit/sourcetest"
)

// read finds the files of an archive. One that holds /dev/null is a link to it.
func read(archive string) ([]*model.File, *locate.Index) {
	var found model.Set
	var paths []string
	files := map[string]*source.File{}
	for _, f := range txtar.Parse([]byte(archive)).Files {
		paths, files[f.Name] = append(paths, f.Name), source.NewFile(f.Name, f.Data)
		if string(f.Data) == "/dev/null\n" {
			found.Files = append(found.Files, &model.File{Place: all.FrontEnds().PlaceOf(f.Name), Masked: true})
		} else {
			found.Add(all.FrontEnds().Plain(all.FrontEnds().PlaceOf(f.Name), files[f.Name]))
		}
	}
	slices.Sort(paths)
	return found.Files, locate.New(paths, found, func(path string) *model.File {
		return all.FrontEnds().Named(all.FrontEnds().PlaceOf(path), files[path])
	})
}

func describe(l *model.Launch) string {
	parts := []string{string(l.Component), [...]string{"whole", "likely", "part"}[l.Extent]}
	if l.Dormant {
		parts = append(parts, "dormant")
	}
	for _, arg := range l.Args {
		parts = append(parts, source.Display(arg.String()))
	}
	for _, remark := range l.Remarks {
		parts = append(parts, fmt.Sprintf("[%s %s]", remark.Kind, remark.Cause))
	}
	return strings.Join(parts, " ")
}

const (
	system  = "etc/systemd/system/"
	vendor  = "usr/lib/systemd/system/"
	kubelet = "[Service]\nEnvironmentFile=-/etc/default/kubelet\nExecStart=/usr/bin/kubelet $A $KUBELET_EXTRA_ARGS\n"
)

// archive takes paths and contents in turn.
func archive(pairs ...string) string {
	var text strings.Builder
	for pair := range slices.Chunk(pairs, 2) {
		fmt.Fprintf(&text, "-- %s --\n%s\n", pair[0], strings.TrimSuffix(pair[1], "\n"))
	}
	return text.String()
}

func sets(flags string) string { return "[Service]\nEnvironment=\"A=" + flags + "\"" }

var joins = []struct{ name, tree, want string }{
	{"absent optional file", archive(system+"kubelet.service", kubelet), "kubelet whole"},
	{"flat unit", archive("kubelet.service", kubelet), "kubelet part ${A} ${KUBELET_EXTRA_ARGS}"},
	{"absent required file", archive(system+"kubelet.service", strings.Replace(kubelet, "=-", "=", 1)), "kubelet part ${A} ${KUBELET_EXTRA_ARGS}"},
	{"packaged unit", archive(vendor+"kubelet.service", "[Service]\nExecStart=/usr/bin/kubelet"), "kubelet part"},
	{
		"drop-ins by name, whatever their folder",
		archive(system+"kubelet.service", kubelet, system+"kubelet.service.d/10-a.conf", sets("--v=1"), vendor+"kubelet.service.d/9-a.conf", sets("--v=2")),
		"kubelet whole --v=2",
	},
	{
		"masked drop-in",
		archive(system+"kubelet.service", kubelet, system+"kubelet.service.d/a.conf", "/dev/null", vendor+"kubelet.service.d/a.conf", sets("--v=2")),
		"kubelet whole\nkubelet part dormant --v=2",
	},
	{"masked unit", archive(system+"kubelet.service", "/dev/null", vendor+"kubelet.service", "[Service]\nExecStart=/bin/kubelet --v=2"), "kubelet part dormant --v=2 [unreadFiles null-unit]"},
	{
		"unit masked in /run, with a drop-in",
		archive("run/systemd/system/kubelet.service", "/dev/null", vendor+"kubelet.service", kubelet, system+"kubelet.service.d/a.conf", sets("--v=2")),
		"kubelet part dormant --v=2 [unreadFiles null-unit]",
	},
	{"empty unit", "-- " + system + "kubelet.service --\n", "kubelet part dormant [unreadFiles empty-unit]"},
	{"empty unit of another program", "-- " + system + "cron.service --\n", ""},
	{"empty unit that is overridden", "-- " + vendor + "kubelet.service --\n" + archive(system+"kubelet.service", kubelet), "kubelet whole"},
	{
		"blank unit",
		archive(system+"kubelet.service", "", vendor+"kubelet.service", "[Service]\nExecStart=/bin/kubelet --v=2"),
		"kubelet part [unreadFiles overridden-unit]\nkubelet part dormant --v=2",
	},
	{"hidden drop-in", archive(system+"kubelet.service", kubelet, system+"kubelet.service.d/.a.conf", sets("--v=2")), "kubelet whole\nkubelet part dormant --v=2"},
	{"unset after a file", archive(system+"kubelet.service", "[Service]\nUnsetEnvironment=A\n"+kubelet, "etc/default/kubelet", "A=--v=1\nKUBELET_EXTRA_ARGS=--v=2"), "kubelet whole --v=2"},
	{"unset with its value", archive(system+"kubelet.service", sets("--v=1 --v=2")+"\nUnsetEnvironment='A=--v=1 --v=2'\n"+kubelet), "kubelet whole"},
	{"unset with another value", archive(system+"kubelet.service", sets("--v=1")+"\nUnsetEnvironment=A=--v=2\n"+kubelet), "kubelet whole --v=1"},
	{"unset taken back", archive(system+"kubelet.service", sets("--v=1")+"\nUnsetEnvironment=A\nUnsetEnvironment=\n"+kubelet), "kubelet whole --v=1"},
	{"unset with an unknown value", archive(system+"kubelet.service", sets("--v=1")+"\nUnsetEnvironment=A=--v={{ v }}\n"+kubelet), "kubelet whole ${A}"},
	{"unset with an unknown name", archive(system+"kubelet.service", sets("--v=1")+"\nUnsetEnvironment={{ name }}\n"+kubelet), "kubelet whole ${A}"},
	{"unset as a shell would", archive(system+"kubelet.service", sets("--v=1")+"\nUnsetEnvironment=$A\n"+kubelet), "kubelet whole --v=1 [ignoredLines unset]"},
	{"unset in braces", archive("kubelet.service", sets("--v=1")+"\nUnsetEnvironment=A\nExecStart=/bin/kubelet ${A}"), "kubelet whole  [strayWords empty]"},
	{
		"unset for a unit that is not in the tree",
		archive(system+"kubelet.service.d/a.conf", "[Service]\nUnsetEnvironment=KUBELET_EXTRA_ARGS", "etc/default/kubelet", "KUBELET_EXTRA_ARGS=--v=2"),
		"kubelet part",
	},
	{
		"commands that a hole may choose between",
		archive("kubelet.service", "[Service]\nExecStart=/bin/kubelet --v=1\n{{ more }}\nExecStart=/bin/kubelet --v=2"),
		"kubelet part --v=2\nkubelet part dormant --v=1",
	},
	{
		"drop-in for a prefix",
		archive(system+"kube-proxy.service", "[Service]\nExecStart=/bin/kube-proxy $A", system+"kube-.service.d/a.conf", sets("--v=2")+"\n# kube-proxy"),
		"kube-proxy whole --v=2",
	},
	{
		"replaced command",
		archive(vendor+"kubelet.service", "[Service]\nExecStart=/bin/kubelet --v=1", system+"kubelet.service.d/a.conf", "[Service]\nExecStart=\nExecStart=/bin/kubelet --v=2"),
		"kubelet whole --v=2\nkubelet part dormant --v=1",
	},
	{
		"sibling nodes",
		archive("a/"+system+"kubelet.service", kubelet, "a/etc/default/kubelet", "A=--v=1", "b/"+system+"kubelet.service", kubelet),
		"kubelet whole --v=1\nkubelet whole",
	},
	{
		"alternative units",
		archive("kubelet.service", "[Service]\nExecStart=/bin/kubelet --v=1", "kubelet-crio.service", "[Service]\nExecStart=/bin/kubelet --v=2"),
		"kubelet whole --v=1\nkubelet whole --v=2",
	},
	{"renamed file", archive("kubelet.service", kubelet, "environ/kubelet", "A=--v=1\nKUBELET_EXTRA_ARGS="), "kubelet whole --v=1"},
	{
		"files by a pattern",
		archive(system+"kubelet.service", strings.Replace(kubelet, "default/kubelet", "kubelet.d/*.env", 1), "etc/kubelet.d/a.env", "A=--v=1", "etc/kubelet.d/b.env", "A=--v=2"),
		"kubelet whole --v=2",
	},
	{
		"container named by an escaped variable",
		archive("kubelet.service", "[Service]\nEnvironment=I=quay.io/x/kubelet:v1.34.2\nExecStart=/bin/podman run --rm $${I} --node-ip=$${IP}"),
		"kubelet part --node-ip=${IP}",
	},
	{"unknown program", archive("kubelet.service", "[Service]\nExecStart={{ program }} --v=2"), "kubelet whole --v=2"},
	{"another program", archive("kubelet-proxy.service", "[Service]\nExecStart=/bin/other --kubeconfig=/k"), ""},
	{"lone drop-in", archive("files/extra.conf", "[Service]\nEnvironment=KUBELET_EXTRA_ARGS=--v=2"), "kubelet part --v=2"},
	{"lone extra arguments", archive("etc/default/kubelet", "KUBELET_EXTRA_ARGS=--v=2"), "kubelet part --v=2"},
	{"lone CR", archive("etc/default/kubelet", "# flags\rKUBELET_EXTRA_ARGS=--v=2\r"), "kubelet part --v=2"},
	{"lone whole command line", archive("etc/default/kube-proxy", `DAEMON_ARGS="--v=2"`), "kube-proxy likely --v=2"},
	{"file for a shell", archive("etc/default/kube-proxy", "LOG=--v=2\nexport DAEMON_ARGS=\"$LOG --master=$(host)\""), "kube-proxy likely --v=2 --master=${host}"},
	{
		"file that the unit's shell reads",
		archive(system+"kubelet.service", "[Service]\nExecStart=/bin/sh -c '. /etc/default/kubelet; exec kubelet $KUBELET_EXTRA_ARGS'", "etc/default/kubelet", "export KUBELET_EXTRA_ARGS=--v=2"),
		"kubelet whole ${KUBELET_EXTRA_ARGS}\nkubelet part --v=2",
	},
	{"wrapper's options", archive("kubelet.env", "RKT_RUN_ARGS=--volume=x\nKUBELET_ARGS=--v=2"), "kubelet part --v=2"},
	{"byte order mark", archive("etc/default/kubelet", "\ufeffKUBELET_EXTRA_ARGS=--v=2"), "kubelet part [droppedAssignments mark]"},
	{"etcd's variables", archive("etc/etcd/etcd.conf", "ETCD_LISTEN_CLIENT_URLS=http://0.0.0.0:2379"), "etcd likely"},
	{"one flag a line", archive("args/kubelet", "# c\n--cert-dir=${SNAP}/c\n--node-labels=\"a=b\"\n--v 2"), "kubelet likely --cert-dir=${SNAP}/c --node-labels=a=b --v 2"},
	{
		"script",
		archive("up.sh", "#!/bin/sh\nkubelet --version\nsudo kubelet --v=$V &\nif old; then kube-proxy --v=1; fi"),
		"kubelet likely --v=${V}\nkube-proxy likely dormant --v=1",
	},
}

func TestJoin(t *testing.T) {
	for _, c := range joins {
		t.Run(c.name, func(t *testing.T) {
			var got []string
			for _, l := range systemd.Join(read(c.tree)).Launches {
				got = append(got, describe(l))
			}
			if got := strings.Join(got, "\n"); got != c.want {
				t.Errorf("got:\n%s\nwant:\n%s", got, c.want)
			}
		})
	}
}

func TestExpansionLimit(t *testing.T) {
	set := systemd.Join(read(archive("kubelet.service", sets(strings.Repeat("--v=2 ", 10_000))+"\nExecStart=/bin/kubelet"+strings.Repeat(" $A", 10_000))))
	if len(set.Broken) != 1 || !set.Broken[0].Limit {
		t.Errorf("got %v, want one limit", set.Broken)
	}
}

func FuzzJoin(f *testing.F) {
	for _, c := range joins {
		f.Add(c.tree)
	}
	f.Fuzz(func(t *testing.T, tree string) {
		for _, l := range systemd.Join(read(tree)).Launches {
			sourcetest.Inside(t, l.Anchor)
			for _, arg := range l.Args {
				sourcetest.Inside(t, arg.Span())
			}
			for _, remark := range l.Remarks {
				sourcetest.Inside(t, remark.Span)
			}
		}
	})
}

func BenchmarkJoin(b *testing.B) {
	for _, nodes := range []int{500, 5000} {
		var tree strings.Builder
		for i := range nodes {
			node := fmt.Sprintf("node%d/", i)
			tree.WriteString(archive(node+vendor+"kubelet.service", kubelet, node+system+"kubelet.service.d/a.conf", sets("--v=2"),
				node+"etc/default/kubelet", `KUBELET_EXTRA_ARGS="--node-ip=192.0.2.1 --max-pods=50"`))
		}
		files, index := read(tree.String())
		b.Run(fmt.Sprint(nodes), func(b *testing.B) {
			for b.Loop() {
				systemd.Join(files, index)
			}
		})
	}
}
