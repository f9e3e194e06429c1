package catalog

import (
	"slices"
	"testing"
)

func TestCommandsHaveTheirOwnAndSharedFlags(t *testing.T) {
	flags := KubeadmInit.Flags(34)
	expect(t, "the type of an own flag", flags["apiserver-bind-port"].Type, "int32")
	expect(t, "the shorthand of a shared flag", flags["v"].Shorthand, "v")
	expect(t, "a flag of kubeadm join", flags["control-plane"].Name, "")
	expect(t, "a flag of the command above", Command("kubeadm init phase preflight").Flags(34)["pod-network-cidr"].Name, "")
	expect(t, "a flag that kubeadm token shares", Command("kubeadm token create").Flags(34)["kubeconfig"].Type, "string")
}

func TestMixingDependsOnCommandAndMinor(t *testing.T) {
	apply := Command("kubeadm upgrade apply")
	expect(t, "init --pod-network-cidr", KubeadmInit.Flags(17)["pod-network-cidr"].Unmixed, true)
	expect(t, "init --upload-certs", KubeadmInit.Flags(34)["upload-certs"].Unmixed, false)
	expect(t, "upgrade apply --force on 1.29", apply.Flags(29)["force"].Unmixed, false)
	expect(t, "upgrade apply --force on 1.30", apply.Flags(30)["force"].Unmixed, true)
}

func TestCommandTree(t *testing.T) {
	expect(t, "an alias", KubeadmRoot.Subcommands(34)["certificates"], Command("kubeadm certs"))
	expect(t, "a later command", KubeadmRoot.Subcommands(17)["certs"], Command(""))
	expect(t, "the operands of join", KubeadmJoin.At(34).Operands, 1)
	for m := Oldest(); m <= Newest(); m++ {
		expect(t, "a phase on "+m.String(), slices.Contains(KubeadmInit.At(m).Phases, "addon/kube-proxy"), true)
		expect(t, "upgrade needs more on "+m.String(), Command("kubeadm upgrade").NeedsSubcommand(m), true)
		for _, command := range []Command{KubeadmInit, KubeadmJoin, "kubeadm reset", "kubeadm upgrade apply", "kubeadm upgrade node"} {
			expect(t, string(command)+" needs more on "+m.String(), command.NeedsSubcommand(m), false)
		}
	}
}

func TestFormerFlagsAreGoneAndHaveSuccessors(t *testing.T) {
	for _, r := range formerFlags() {
		expect(t, r.key+" is measured", len(KubeadmInit.FlagHistory(r.key))+len(KubeadmJoin.FlagHistory(r.key)), 0)
		expect(t, r.key+" has a successor", KubeadmInit.SuccessorOf(r.key, Oldest())+KubeadmJoin.SuccessorOf(r.key, Oldest()) != "", true)
	}
}
