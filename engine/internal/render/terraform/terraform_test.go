package terraform_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/engine/internal/render/terraform"
	"github.com/kubevet/kubevet/engine/internal/testkit/templatetest"
)

const unit = `resource "local_file" "unit" {
  filename = "kubelet.service"
  content  = "[Service]\nExecStart=/usr/bin/kubelet ${%s}\n"
}
`

func render(t *testing.T, files map[string]string) template.Rendering {
	t.Helper()
	return templatetest.Render(t, terraform.Find(templatetest.NewTree(files), template.Vars{}), 34)
}

func TestAModuleWithoutAComponentIsNoProject(t *testing.T) {
	tree := templatetest.NewTree(map[string]string{"main.tf": "resource \"aws_s3_bucket\" \"logs\" {\nbucket = = \"logs\"\n}\n", "prod.tfvars": "a = <b>"})
	if projects := terraform.Find(tree, template.Vars{}); len(projects) > 0 {
		t.Errorf("there are %d projects", len(projects))
	}
}

// A variant takes from the baseline the values that it does not change. A module's output is asked for later, through such a value.
func TestAVariantReachesThroughValuesThatItReuses(t *testing.T) {
	templatetest.Expect(t, render(t, map[string]string{
		"main.tf": `variable "loud" { default = false }
locals { all = { node = module.node } }
module "node" {
  source   = "./node"
  for_each = { a = 1 }
  loud     = var.loud
}
` + fmt.Sprintf(unit, `local.all.node["a"].flag`),
		"node/main.tf": "variable \"loud\" {}\noutput \"flag\" { value = var.loud ? \"--v=9\" : \"--v=1\" }\n",
	}), "kubelet.service: [Service]|ExecStart=/usr/bin/kubelet --v=1", "when var.loud is true: kubelet.service: [Service]|ExecStart=/usr/bin/kubelet --v=9")
}

func TestLimits(t *testing.T) {
	diamond := map[string]string{"m20/main.tf": fmt.Sprintf(unit, `"--v=2"`)}
	for i := range 20 {
		diamond[fmt.Sprintf("m%d/main.tf", i)] = fmt.Sprintf("module \"a\" { source = \"../m%d\" }\nmodule \"b\" { source = \"../m%[1]d\" }\n", i+1)
	}
	var doubling, chain strings.Builder
	for i := range 300 {
		fmt.Fprintf(&doubling, "l%d = \"${local.l%d}${local.l%[2]d}\"\n", i, i+1)
		fmt.Fprintf(&chain, "l%d = local.l%d\n", i, i+1)
	}
	locals := func(lines, first string) map[string]string {
		return map[string]string{"main.tf": "locals {\n" + lines + "l300 = \"--v=2 \"\n}\n" + fmt.Sprintf(unit, first)}
	}
	for want, files := range map[string]map[string]string{
		"calls of local modules": diamond,
		"steps":                  locals(doubling.String(), "local.l270"),
		"levels of nesting":      locals(chain.String(), "local.l0"),
	} {
		if got := render(t, files).Unchecked; len(got) == 0 || !got[0].Limit || !strings.Contains(got[0].Message, want) {
			t.Errorf("%s: got %v", want, got)
		}
	}
}

func FuzzFind(f *testing.F) {
	f.Add(fmt.Sprintf(unit, "var.a")+`module "m" { source = "./m" }`, `a = "--v=2"`)
	f.Add("data \"talos_machine_configuration\" \"c\" {\nconfig_patches = var.a\ndynamic \"x\" {\nfor_each = var.a\ncontent {}\n}\n}", `a = [yamlencode({})]`)
	f.Add("module \"eks\" {\nsource = \"a/eks/aws\"\nkubelet_extra_args = var.a\ncloudinit_pre_nodeadm = [{}]\n}", `a = ["--v=2"]`)
	f.Fuzz(func(t *testing.T, module, values string) {
		render(t, map[string]string{"main.tf": module, "variables.tf": `variable "a" {}`, "m/main.tf": module, "prod.tfvars": values})
	})
}
