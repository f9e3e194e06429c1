package stated_test

import (
	"testing"

	"github.com/kubevet/kubevet/engine/internal/model"
)

const (
	nodeClass   = "apiVersion: karpenter.k8s.aws/v1\nkind: EC2NodeClass\n"
	eksctl      = "apiVersion: eksctl.io/v1alpha5\nkind: ClusterConfig\n"
	eksResource = "resource \"aws_eks_cluster\" \"main\" {\n  version = \"1.33\"\n}"
)

func TestWhatStatesTheVersionOfEKS(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"cluster.yaml", eksctl + "metadata:\n  version: 1.30", "1.30"},
		{"cluster.yaml", eksctl + `metadata: {name: a, version: "1.33"}`, "1.33"},
		{"main.tf", eksResource, "1.33"},
		{"main.tf", "variable \"kubernetes_version\" {\n  default = \"1.33\"\n}\nresource \"aws_eks_cluster\" \"a\" {\n  version = var.kubernetes_version\n}", "1.33"},
		{"main.tf", "module \"eks\" {\n  version = \"1.20.0\"\n  cluster_version = \"1.33\"\n}", "1.33"},
		{"main.tf", "locals {\n  release = \"1.33\"\n}\nmodule \"a\" {\n  kubernetes_version = local.release\n  source = \"terraform-aws-modules/eks/aws\"\n}", "1.33"},
		{"terragrunt.hcl", "terraform {\n  source = \"../modules/eks\"\n}\ninputs = {\n  cluster_version = \"1.33\"\n}", "1.33"},
		{"terraform.tfvars", `eks_cluster_version = "1.33"`, "1.33"},
		{"values.yaml", "eks:\n  version: \"1.33\"", "1.33"},
		{"ami.tf", `values = ["amazon-eks-node-al2023-x86_64-standard-1.33-v*"]`, "1.33"},
		{"ami.tf", "locals {\n  k8s_version = \"1.33\"\n  name = \"amazon-eks-gpu-node-${local.k8s_version}-v*\"\n}", "1.33"},
		{"other.yaml", nodeClass + "spec:\n  amiSelectorTerms:\n  - ssmParameter: /aws/service/eks/optimized-ami/1.33/amazon-linux-2023/x86_64/standard/recommended/image_id", "1.33"},
		{"ami.sh", "aws ssm get-parameter --name /aws/service/bottlerocket/aws-k8s-1.33/x86_64/latest/image_id", "1.33"},
		{"create.sh", "eksctl create cluster \\\n  --name a \\\n  --version 1.33", "1.33"},
		{"create.sh", "aws eks create-cluster \\\n  --kubernetes-version 1.33", "1.33"},
		{"stack.yaml", "Resources:\n  Cluster:\n    Type: AWS::EKS::Cluster\n    Properties:\n      Version: '1.33'", "1.33"},

		{"main.tf", "module \"eks_addons\" {\n  source = \"a/eks-addons/aws\"\n  version = \"1.21.0\"\n}", ""},
		{"main.tf", "resource \"aws_eks_addon\" \"a\" {\n  addon_version = \"v1.19.0-eksbuild.1\"\n}", ""},
		{"main.tf", "module \"aks\" {\n  kubernetes_version = \"1.33\"\n}", ""},
		{"terraform.tfvars", "eks_cni_version = \"1.19.0\"\neks_module_version = \"1.20.0\"", ""},
	} {
		texts := files{c.name: c.text, "class.yaml": nodeClass, "kubelet": kubelet}
		if got := nearest(t, texts, "class.yaml", model.EKS); got != c.want {
			t.Errorf("%s with %q states %q, want %q", c.name, c.text, got, c.want)
		}
		if got := nearest(t, texts, "kubelet", model.Upstream); got != "" {
			t.Errorf("%s with %q gives another cluster the version %q", c.name, c.text, got)
		}
	}
}

func TestWhereTheVersionOfEKSReaches(t *testing.T) {
	const class, variable = "apps/karpenter/class.yaml", `k8s_version = "1.33"`
	for _, c := range []struct {
		texts    files
		to, want string
	}{
		{files{"terraform/eks/main.tf": eksResource, class: nodeClass}, class, "1.33"},
		{files{"terraform/main.tf": eksResource, "terraform/class.yaml": nodeClass, class: nodeClass}, class, "1.33"},
		{files{"eks/terraform.tfvars": variable, "kubeadm.yaml": cluster, class: nodeClass}, class, "1.33"},
		{files{"terraform.tfvars": variable, class: nodeClass}, class, "1.33"},
		{files{"eksctl.yaml": eksctl + "metadata: {version: '1.33'}", class: nodeClass}, class, "1.33"},
		{files{"environment/north/a.tfvars": `eks_version = "1.33"`, class: nodeClass}, class, "1.33"},

		{files{"terraform.tfvars": variable, "kubeadm.yaml": cluster, class: nodeClass}, class, ""},
		{files{"install.sh": repo33, class: nodeClass}, class, ""},
		{files{"group_vars/all.yml": "kube_version: 1.33", class: nodeClass}, class, ""},
		{files{"east/main.tf": eksResource, "east/class.yaml": nodeClass, "west/class.yaml": nodeClass}, "west/class.yaml", ""},
		{files{"envs/prod/main.tf": eksResource, "envs/dev/class.yaml": nodeClass}, "envs/dev/class.yaml", ""},
		{files{"examples/a/main.tf": eksResource, "examples/b/class.yaml": nodeClass}, "examples/b/class.yaml", ""},
		{files{"a.yaml": eksctl + "metadata: {version: '1.33'}", "b.yaml": eksctl}, "b.yaml", ""},
	} {
		if got := nearest(t, c.texts, c.to, model.EKS); got != c.want {
			t.Errorf("%v gives %s the version %q, want %q", c.texts, c.to, got, c.want)
		}
	}
}

func TestTheKubeletsOwnFilesGetTheVersionOfEKS(t *testing.T) {
	texts := files{"main.tf": eksResource, "eks/kubelet": kubelet, "class.yaml": nodeClass, "metal/kubelet": kubelet}
	for path, want := range map[string]string{"eks/kubelet": "1.33", "class.yaml": "1.33", "metal/kubelet": ""} {
		if got := nearest(t, texts, path, model.Upstream); got != want {
			t.Errorf("%s has the version %q, want %q", path, got, want)
		}
	}
}
