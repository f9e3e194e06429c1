package engine

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/judge"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/pipeline"
)

func TestAFindingNamesItsNodes(t *testing.T) {
	file := source.NewFile("a.yaml", []byte("password: tR0ub4dor-x91\n"))
	p := (&setup{}).newPresenter(pipeline.Result{}, []judge.Finding{{Span: source.Span{File: file}}})
	node := func(cluster, path, name string) model.LaunchID {
		return model.LaunchID{Node: model.NodeID{Cluster: cluster, ClusterPath: path, Name: name}}
	}
	for want, launches := range map[string][]model.LaunchID{
		`"" "" null`:                   {{}},
		`"prod" "a" null`:              {node("prod", "p", "a"), node("prod", "p", "a")},
		`"***" "a\\x1b[31m" null`:      {node("tR0ub4dor-x91", "p", "a\x1b[31m")},
		`"" "" [{"node":"nodes/one"}]`: {{}, node("", "", "nodes/one")},
		`"prod" "" [{"cluster":"prod","node":"a"},{"cluster":"prod","node":"b"}]`: {node("prod", "p", "b"), node("prod", "p", "a")},
		`"" "" [{"cluster":"prod","node":"a"},{"cluster":"prod","node":"a"}]`:     {node("prod", "p", "a"), node("prod", "q", "a")},
	} {
		var f Finding
		p.nameNodes(&f, judge.Finding{Launches: launches})
		var got []string
		for _, value := range []any{f.Cluster, f.Node, f.Nodes} {
			data, err := json.Marshal(value)
			if err != nil {
				t.Fatal(err)
			}
			got = append(got, string(data))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%v gives %s, want %s", launches, got, want)
		}
	}
}
