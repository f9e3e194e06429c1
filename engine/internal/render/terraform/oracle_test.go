package terraform_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/engine/internal/render/terraform"
	"github.com/kubevet/kubevet/engine/internal/testkit/templatetest"
)

// generator writes a root module whose outputs are units. Their flags come through each layer of values, and through modules.
type generator struct {
	*rand.Rand
	files map[string]string
}

func (g generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g generator) add(file, format string, args ...any) {
	g.files[file] += fmt.Sprintf(format, args...) + "\n"
}

func (g generator) flags() string {
	return g.pick(`[]`, `["--v=1"]`, fmt.Sprintf(`["--max-pods=%d", "--v=2"]`, g.IntN(200)), fmt.Sprintf(`["--node-labels=n=%d"]`, g.IntN(200)))
}

func (g generator) unit(n int) {
	g.add("variables.tf", "variable \"v%d\" {\ntype = list(string)\ndefault = %s\n}", n, g.flags())
	if g.IntN(4) == 0 {
		g.add("override.tf", "variable \"v%d\" {\ndefault = %s\n}", n, g.flags())
	}
	for _, file := range []string{"terraform.tfvars", "b.auto.tfvars", "a.auto.tfvars", "site.tfvars"} {
		if g.IntN(3) == 0 {
			g.add(file, "v%d = %s", n, g.flags())
		}
	}
	g.add("locals.tf", "locals {\nl%d = concat(var.v%d, %s)\n}", n, n, g.flags())
	g.add("main.tf", "resource \"terraform_data\" \"d%d\" {\ninput = local.l%d\n}", n, n)
	flags := g.pick(fmt.Sprintf("local.l%d", n), fmt.Sprintf("terraform_data.d%d.output", n), "null")
	more := g.pick("", "node = { name = \"a\" }", "node = { name = \"b\", pods = 7 }", "level = null", "level = \"4\"")
	call, text := fmt.Sprintf("name = \"u%d\"", n), fmt.Sprintf("module.m%d.unit", n)
	switch g.IntN(3) {
	case 0:
		call, text = fmt.Sprintf("count = %d\nname = \"u%d-${count.index}\"", 1+g.IntN(3), n), fmt.Sprintf(`join("", module.m%d[*].unit)`, n)
	case 1:
		call = fmt.Sprintf("for_each = %s\nname = \"u%d-${each.key}-${each.value}\"", g.pick(`toset(["y", "x"])`, `{ b = 1, a = 2 }`), n)
		text = fmt.Sprintf(`join("", [for m in module.m%d : m.unit])`, n)
	}
	g.add("main.tf", "module \"m%d\" {\nsource = \"./%s\"\n%s\nflags = %s\n%s\n}", n, g.pick("modules/node", "modules/outer"), call, flags, more)
	g.add("outputs.tf", "output \"o%d\" {\nvalue = %s\n}", n, text)
}

const nodeVariables = `
variable "name" {}
variable "flags" {
  default  = ["--fail-swap-on=false"]
  nullable = false
}
variable "level" {
  type    = number
  default = 3
}
variable "node" {
  type    = object({ name = string, pods = optional(number, 110) })
  default = { name = "none" }
}
`

func generated(seed uint64, units int) map[string]string {
	g := generator{rand.New(rand.NewPCG(seed, 0)), map[string]string{
		"modules/node/main.tf": nodeVariables + `output "unit" {
  value = templatefile("${path.module}/unit.tftpl", { name = var.name, flags = var.flags, level = var.level, node = var.node, dir = path.module })
}`,
		"modules/node/unit.tftpl": "[Service]\n# ${name} ${dir}\nExecStart=/usr/bin/kubelet %{ for flag in flags }${flag} %{ endfor ~}\n" +
			"%{ if level != null }--v=${level + 1}%{ endif } --hostname-override=${node.name} --max-pods=${node.pods}\n",
		"modules/outer/main.tf": nodeVariables + `module "inner" {
  source = "../node"
  name   = "outer-${var.name}"
  flags  = reverse(var.flags)
  node   = merge(var.node, { pods = var.node.pods * 2 })
}
output "unit" {
  value = module.inner.unit
}`,
	}}
	for n := range units {
		g.unit(n)
	}
	return g.files
}

// The module has no provider but the built-in one, so nothing is fetched or made.
func TestModulesGiveTheTextOfTofu(t *testing.T) {
	files := generated(1, 120)
	content := templatetest.Tofu(t, files, []string{"init"}, []string{"apply", "-auto-approve", "-var-file=site.tfvars"})
	var state struct {
		Outputs map[string]struct{ Value string }
	}
	if err := json.Unmarshal(content, &state); err != nil || len(state.Outputs) == 0 {
		t.Fatalf("tofu gave no outputs: %v", err)
	}
	clusters := terraform.Find(templatetest.NewTree(files), template.Vars{})[0].Clusters()
	at := slices.IndexFunc(clusters, func(c template.Cluster) bool { return c.Name == "site" })
	if at < 0 {
		t.Fatal("site.tfvars is no cluster")
	}
	outputs := clusters[at].Render(34).Baseline
	for name, want := range state.Outputs {
		own := slices.IndexFunc(outputs, func(o template.Output) bool { return strings.Contains(o.ID, " output."+name+" ") })
		if own < 0 {
			t.Errorf("%s is missing", name)
		} else if got := outputs[own].Text.String(); got != want.Value {
			t.Errorf("%s:\n got %q\ntofu %q", name, got, want.Value)
		}
	}
}
