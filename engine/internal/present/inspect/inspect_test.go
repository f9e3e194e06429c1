package inspect

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/input/tree"
	"github.com/kubevet/kubevet/engine/internal/pipeline"
	"github.com/kubevet/kubevet/rules"
)

func TestRows(t *testing.T) {
	const header = "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\n"
	files, err := tree.Open(fstest.MapFS{
		"etc/systemd/system/kubelet.service": {Data: []byte("[Service]\nExecStart=/usr/bin/kubelet --config=/etc/kubelet.yaml " +
			"--config-dir=/etc/kubelet.d --max-pods=3 --feature-gates=NodeSwap=true\n")},
		"etc/kubelet.yaml":     {Data: []byte(header + "maxPods: 1\nclusterDomain: ${DOMAIN}\nkubeReserved: {cpu: 1m}\n")},
		"etc/kubelet.d/a.conf": {Data: []byte(header + "maxPods: 2\nkubeReserved: {memory: 1Gi}\n")},
	}, tree.Options{})
	if err != nil {
		t.Fatal(err)
	}
	result, err := pipeline.Run(t.Context(), pipeline.Options{
		Tree: files, Rules: &rules.Set{}, Inspect: true, Target: func(string) catalog.Range { return catalog.Range{From: 34, To: 34} },
	})
	if err != nil || len(result.Subjects) != 1 {
		t.Fatalf("got %d components and %v", len(result.Subjects), err)
	}
	var given, defaults []string
	for _, row := range Rows(result.Subjects[0].Component) {
		switch {
		case row.Default:
			defaults = append(defaults, fmt.Sprint(row.Name, "=", row.Value))
		case row.Unknown:
			given = append(given, row.Name+" is unknown")
		default:
			values := []string{fmt.Sprint(row.Name, "=", row.Value, " in ", row.Span.File.Path)}
			for _, old := range row.Overrode {
				values = append(values, fmt.Sprint(old.Value))
			}
			given = append(given, strings.Join(values, " over "))
		}
	}
	want := []string{
		"--config=/etc/kubelet.yaml in etc/systemd/system/kubelet.service",
		"--config-dir=/etc/kubelet.d in etc/systemd/system/kubelet.service",
		"config.clusterDomain is unknown",
		"config.kubeReserved.cpu=1m in etc/kubelet.yaml",
		"config.kubeReserved.memory=1Gi in etc/kubelet.d/a.conf",
		"config.maxPods=3 in etc/systemd/system/kubelet.service over 2 over 1",
		"gates.NodeSwap=true in etc/systemd/system/kubelet.service",
	}
	if !slices.Equal(given, want) {
		t.Errorf("got %q\nwant %q", given, want)
	}
	if !slices.Contains(defaults, "config.port=10250") || slices.Contains(defaults, "--port=10250") {
		t.Errorf("a flag and its field must be one default, in %q", defaults)
	}
}
