package engine_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"reflect"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"

	"github.com/kubevet/kubevet/engine"
)

func ExampleCheck() {
	fsys := fstest.MapFS{"etc/default/kubelet": {Data: []byte("KUBELET_EXTRA_ARGS=--network-plugin=cni\n")}}
	result, err := engine.Check(context.Background(), fsys, engine.Options{KubeVersion: "1.34"})
	if err != nil {
		panic(err)
	}
	for _, f := range result.Findings {
		fmt.Println(f.Location.Path, f.Location.Line, f.Location.Column, f.Level, f.Component, f.Rule)
	}
	// Output: etc/default/kubelet 1 20 error kubelet removed-flag
}

func checkFile(t *testing.T, name, content string, o engine.Options) *engine.Result {
	t.Helper()
	o.KubeVersion = "1.34"
	result, err := engine.Check(t.Context(), fstest.MapFS{name: {Data: []byte(content)}}, o)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// TestFingerprintIsFixed guards users' baselines and alerts, which store it.
func TestFingerprintIsFixed(t *testing.T) {
	const want = "e9747f64b265fdeb5a8404d088d6edb7"
	for _, content := range []string{"KUBELET_EXTRA_ARGS=--network-plugin=cni\n", "\nKUBELET_EXTRA_ARGS=\"--v=2 --network-plugin=kubenet\"\n"} {
		if got := checkFile(t, "etc/default/kubelet", content, engine.Options{}).Findings[0].Fingerprint; got != want {
			t.Errorf("%q: got %s, want %s", content, got, want)
		}
	}
}

func TestEncodingsGiveTheSameFindings(t *testing.T) {
	const clean = "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\nkubeReservd: {}\nlogging: {format: \"té😀\", formt: json}\n"
	windows := strings.ReplaceAll(clean, "\n", "\r\n")
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	if err != nil {
		t.Fatal(err)
	}
	want := checkFile(t, "kubelet.yaml", clean, engine.Options{}).Findings
	if last := want[len(want)-1].Location; last.Line != 4 || last.Column != 26 {
		t.Errorf("columns must count code points, and the last is %+v", last)
	}
	for _, content := range []string{windows, "\ufeff" + clean, wide} {
		if got := checkFile(t, "kubelet.yaml", content, engine.Options{}).Findings; !reflect.DeepEqual(got, want) {
			t.Errorf("%q:\ngot  %+v\nwant %+v", content, got, want)
		}
	}
}

func TestUncheckedNeverLooksClean(t *testing.T) {
	large := "apiVersion: kubelet.config.k8s.io/v1beta1\n" + strings.Repeat("\n", 5<<20)
	accepted, err := checkFile(t, "kubelet.yaml", large, engine.Options{}).Baseline()
	if err != nil {
		t.Fatal(err)
	}
	if got := checkFile(t, "kubelet.yaml", large, engine.Options{Baseline: &engine.File{Data: accepted}}); len(got.Findings) != 1 {
		t.Errorf("a baseline hid an unchecked file: %+v", got)
	}
	off := &engine.File{Data: []byte("rules: {unchecked-file: off}")}
	if got := checkFile(t, "kubelet.yaml", large, engine.Options{Settings: off}); len(got.Findings) != 0 || got.Summary.Unchecked != 1 {
		t.Errorf("with the rule off, the summary must still count the file: %+v", got)
	}
}

func TestSameResultOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	var results []*engine.Result
	for _, cores := range []int{1, 8} {
		runtime.GOMAXPROCS(cores)
		result, err := engine.Check(t.Context(), os.DirFS("../testdata/example"), engine.Options{KubeVersion: "1.33-1.34"})
		if err != nil {
			t.Fatal(err)
		}
		results = append(results, result)
	}
	if !reflect.DeepEqual(results[0], results[1]) {
		t.Errorf("got\n%+v\nand\n%+v", results[0], results[1])
	}
}

// panicky fails on the second opening of a file, which is when a long one is read whole.
type panicky struct {
	fs.FS
	name  string
	opens atomic.Int64
}

func (p *panicky) Open(name string) (fs.File, error) {
	if name == p.name && p.opens.Add(1) == 2 {
		panic("a bug")
	}
	return p.FS.Open(name)
}

func TestPanicSparesOtherFiles(t *testing.T) {
	result, err := engine.Check(t.Context(), &panicky{name: "kubelet.yaml", FS: fstest.MapFS{
		"etc/default/kubelet": {Data: []byte("KUBELET_EXTRA_ARGS=--network-plugin=cni\n")},
		"kubelet.yaml":        {Data: []byte(strings.Repeat("\n", 1<<20))},
	}}, engine.Options{KubeVersion: "1.34"})
	if err != nil || !result.Crashed || result.Summary.Errors != 2 || result.Summary.Unchecked != 1 {
		t.Errorf("got %+v and %v", result, err)
	}
}

func TestCancelledCheckGivesNoResult(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if result, err := engine.Check(ctx, os.DirFS("../testdata/example"), engine.Options{}); result != nil || !errors.Is(err, context.Canceled) {
		t.Errorf("got %v and %v", result, err)
	}
}
