package kopskeys

import (
	"maps"
	"strings"
	"testing"
)

// release returns the files of a release whose kubelet has some fields, as they are written and as they are passed on.
func release(written, passed string) func(string) (string, error) {
	return func(path string) (string, error) {
		source, fields := "package kops\n", passed
		switch {
		case strings.HasSuffix(path, "cluster.go"):
			return source + "type ClusterSpec struct {\nKubelet *KubeletConfigSpec 'json:\"kubelet\"'\nHidden int 'json:\"-\"'\n}", nil
		case strings.HasSuffix(path, "instancegroup.go"):
			return source, nil
		case strings.Contains(path, "v1alpha2"):
			fields = written
		}
		for section, name := range sections {
			if section != "kubelet" {
				source += "type " + name + " struct { Hidden int 'json:\"-\"' }\n"
			}
		}
		return source + "type Inner struct { On *bool 'json:\"on\" flag:\"on\"' }\ntype KubeletConfigSpec struct {\n" + fields + "\n}", nil
	}
}

func TestRows(t *testing.T) {
	const (
		shared = "Inner *Inner 'json:\"inner\"'\nList []string 'json:\"list\" flag:\"item,repeat\" flag-empty:\"0\"'\n"
		pods   = "MaxPods *int32 'json:\"maxPods,omitempty\" flag:\"max-pods\"'\n"
		moved  = "MaxPods *int32 'json:\"podLimit\" flag:\"-\"'\n"
		gone   = "Old string 'json:\"old\" flag:\"old\" flag-include-empty:\"true\"'\n"
	)
	keys := map[int][]key{}
	for minor, files := range map[int]func(string) (string, error){
		20: release(shared+pods+gone, shared+pods+gone), 21: release(shared+pods, shared+pods), 22: release(shared+pods, shared+moved),
	} {
		var err error
		keys[minor], err = readKeys(func(path string) (string, error) {
			content, err := files(path)
			return strings.ReplaceAll(content, "'", "`"), err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	want := `Cluster	kubelet	-
kubelet	inner	-	object
kubelet	inner.on	-	*bool	on
kubelet	list	-	list	item	repeat empty=0
kubelet	maxPods	-21	*int	max-pods
kubelet	maxPods	22-	*int	max-pods	file
kubelet	old	-20	string	old	keeps-empty
`
	if got := rows(keys); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestAMissingStructIsAnError(t *testing.T) {
	if _, err := readKeys(func(string) (string, error) { return "package kops", nil }); err == nil {
		t.Error("got no error")
	}
}

func TestLastPatches(t *testing.T) {
	got := lastPatches([]string{"v1.16.4", "v1.30.0", "v1.30.10", "v1.31.0-beta.1"})
	if want := map[int]string{30: "v1.30.10"}; !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
