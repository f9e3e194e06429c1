package tables

import (
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"
)

const absent = "absent"

// oneFact gives a catalog with the fact "k" of the table "names/t" on those minors.
func oneFact(values map[int]string) Catalog {
	c := Catalog{}
	for minor, value := range values {
		c[minor] = Facts{}
		c[minor].SetRelease("1." + strconv.Itoa(minor) + ".0")
		if value != absent {
			c[minor][Cell{"names/t", "k"}] = value
		}
	}
	return c
}

func TestRows(t *testing.T) {
	for name, test := range map[string]struct {
		values map[int]string
		want   string
	}{
		"equal minors make a run":          {map[int]string{17: "a", 18: "a", 19: "b"}, "k 17-18 a|k 19 b|"},
		"an old gap is bridged":            {map[int]string{9: "a", 17: "a"}, "k 9-17 a|"},
		"an old removal is not guessed at": {map[int]string{9: "a", 17: absent}, "k 9 a|"},
	} {
		t.Run(name, func(t *testing.T) {
			test.values[slices.Max(slices.Collect(maps.Keys(test.values)))+1] = absent // ends the runs
			files, err := oneFact(test.values).Files()
			if got := strings.NewReplacer("\t", " ", "\n", "|").Replace(files["names/t.tsv"]); err != nil || got != test.want {
				t.Errorf("got %q, %v; want %q", got, err, test.want)
			}
		})
	}
}

func TestReadGivesBackWhatWasMeasured(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 50 {
		values := map[int]string{}
		for range 8 {
			values[9+random.IntN(10)] = []string{absent, "", "a", "type=b\ton"}[random.IntN(4)]
		}
		want, folder := oneFact(values), t.TempDir()
		if err := want.Write(folder); err != nil {
			t.Fatal(err)
		}
		if got, err := Read(os.DirFS(folder)); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("got %v, %v; want %v", got, err, want)
		}
	}
}

func TestWriteRemovesATableWithoutFacts(t *testing.T) {
	folder := t.TempDir()
	for _, value := range []string{"a", absent} {
		if err := oneFact(map[int]string{17: value}).Write(folder); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := os.Stat(filepath.Join(folder, "names", "t.tsv")); !os.IsNotExist(err) {
		t.Errorf("the table is still there: %v", err)
	}
}

func TestBrokenRowsAreRefused(t *testing.T) {
	if _, err := oneFact(map[int]string{17: "two\nlines"}).Files(); err == nil {
		t.Error("a value of two lines is written")
	}
	if _, err := oneFact(map[int]string{17: "a", 19: "a"}).Files(); err == nil || !strings.Contains(err.Error(), "1.18 must be measured") {
		t.Errorf("a gap among the targets gives %v", err)
	}
	_, err := Read(fstest.MapFS{"kinds.tsv": {Data: []byte("k\tsoon\n")}})
	if err == nil || !strings.Contains(err.Error(), "kinds.tsv") {
		t.Errorf("a row without minors gives %v", err)
	}
}

func TestAttributes(t *testing.T) {
	a := Attributes("").With("default", "a=b").With("bare", "").WithList("allowed", []string{"x", "y"}).Mark("on", true).Mark("off", false)
	if want := map[string]string{"default": "a=b", "allowed": "x,y", "on": ""}; !reflect.DeepEqual(a.Parts(), want) {
		t.Errorf("%q has the parts %v, want %v", a, a.Parts(), want)
	}
}
