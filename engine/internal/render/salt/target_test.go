package salt

import (
	"testing"

	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/fleet"
	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/engine/internal/testkit/templatetest"
)

func TestCompoundTargets(t *testing.T) {
	p := newProject(templatetest.Archive("-- master.d/groups.conf --\nnodegroups:\n  web: ['G@role:web', or, 'w*']\n  loop: N@loop\n"), template.Vars{}, ".")
	minion := fleet.Hosts{fleet.Is(fleet.HostName, "w1"), fleet.Is("role", "db")}
	for target, want := range map[string]eval.Truth{
		"w* and G@role:db":              eval.Yes,
		"w* not G@role:db":              eval.No,
		"a* and b* or w1":               eval.Yes,
		"a* and ( b* or w1 )":           eval.No,
		"not ( L@a,b or P@role:(x|y) )": eval.Yes,
		"w* and G@os:Debian":            eval.Maybe,
		"S@10.0.0.0/8 and a*":           eval.No,
		"N@web":                         eval.Yes,
		"N@loop":                        eval.Maybe,
		"( w1":                          eval.Maybe,
	} {
		got := eval.No
		for _, hosts := range p.match(target, "compound") {
			got = max(got, minion.Within(hosts))
		}
		if got != want {
			t.Errorf("%s: got %d, want %d", target, got, want)
		}
	}
}

func FuzzTopFiles(f *testing.F) {
	f.Add("prod:\n  'not a* or L@b,c': [{match: compound}, 'a', '{{ grains.id }}']\n", "include: [.a, {b: {key: 'c:d'}}]\n")
	f.Fuzz(func(t *testing.T, top, pillar string) {
		tree := templatetest.NewTree(map[string]string{
			"salt/a.sls": "/kubelet: {file.managed: [{contents: '{{ pillar.a }}'}]}", "salt/top.sls": top, "pillar/top.sls": top, "pillar/a.sls": pillar, "pillar/b.sls": "a: 1",
		})
		templatetest.Render(t, Find(tree, template.Vars{}), 34)
	})
}
