package terraform

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/syntax/skim"
	"github.com/kubevet/kubevet/rules/suggest"
)

// userDataPart is what the modules for EKS do with one of their inputs.
type userDataPart uint8

const (
	noPart userDataPart = iota
	// commandsBefore and commandsAfter stand around the run of bootstrap.sh.
	commandsBefore
	commandsAfter
	// bootstrapOptions are that script's, and kubeletFlags the value of its --kubelet-extra-args.
	bootstrapOptions
	kubeletFlags
	// partsBefore and partsAfter are MIME parts around the module's own NodeConfig.
	partsBefore
	partsAfter
)

// userDataInputs are the inputs of a group of nodes.
// Source: terraform-aws-modules/terraform-aws-eks 12 to 21, cloudposse/terraform-aws-eks-node-group 0.25 to 3.4, and
// aws-ia/terraform-aws-eks-blueprints 4.
var userDataInputs = map[string]userDataPart{
	"pre_bootstrap_user_data": commandsBefore, "pre_userdata": commandsBefore, "before_cluster_joining_userdata": commandsBefore,
	"post_bootstrap_user_data": commandsAfter, "post_userdata": commandsAfter, "additional_userdata": commandsAfter, "after_cluster_joining_userdata": commandsAfter,
	"bootstrap_extra_args": bootstrapOptions, "bootstrap_additional_options": bootstrapOptions,
	"kubelet_extra_args": kubeletFlags, "kubelet_additional_options": kubeletFlags,
	"cloudinit_pre_nodeadm": partsBefore, "cloudinit_post_nodeadm": partsAfter,
}

func isForEKS(b *block) bool {
	return b.kind == callKind && b.callee == nil && slices.Contains(suggest.Words(b.source), "eks")
}

// takeNodeGroup emits the user data that a module for EKS makes of a map's inputs, and returns the rest of the map.
func (w *writer) takeNodeGroup(group eval.Value) eval.Value {
	given, rest := map[userDataPart][]eval.Value{}, eval.NewMap(group.Span())
	for _, e := range group.Map.Entries() {
		// Modules for other clusters have inputs for the kubelet's flags too.
		part := userDataInputs[e.Key.String()]
		if part == noPart || part == kubeletFlags && (!isForEKS(w.block) || e.Value.Kind == eval.Map) {
			rest.Map.Set(e.Key, e.Value)
		} else {
			given[part] = append(given[part], itemsOf(e.Value)...)
		}
	}
	if parts := slices.Concat(given[partsBefore], given[partsAfter]); len(parts) > 0 {
		w.multipart(parts)
	}
	system := strings.ToLower(member(group, "ami_type").String() + member(group, "platform").String())
	options := w.r.Join(given[bootstrapOptions], source.Plain(" "))
	switch first := strings.TrimSpace(skim.FirstLine(options.String())); {
	case strings.Contains(system, "windows") || strings.HasPrefix(first, "-") && !strings.HasPrefix(first, "--"):
		// PowerShell gets them.
	case strings.Contains(system, "bottlerocket") || first != "" && first[0] != '-' && !source.StartsWithHole(first):
		// They go on from the module's own lines of this table.
		if options.TrimSpace().Len() > 0 {
			w.built("user-data", w.r.Concat(source.Plain("[settings.kubernetes]\n"), options))
		}
	default:
		w.bootstrap(given, options)
	}
	return rest
}

// bootstrap emits the script of a node with Amazon Linux 2. A module for a later image passes the same flags on in a NodeConfig.
func (w *writer) bootstrap(given map[userDataPart][]eval.Value, options source.Text) {
	lines := w.texts(eval.NewList(given[commandsBefore], source.Span{}))
	if flags := w.r.Join(given[kubeletFlags], source.Plain(" ")); flags.TrimSpace().Len() > 0 {
		// The modules paste them between double quotes, where the shell expands commands.
		options = w.r.Concat(options, source.Plain(` --kubelet-extra-args "`), flags, source.Plain(`"`))
	}
	setsVariable := slices.ContainsFunc(lines, func(line source.Text) bool { return strings.Contains(line.String(), "export KUBELET_EXTRA_ARGS=") })
	if options.TrimSpace().Len() > 0 || setsVariable {
		at := w.block.name.Span()
		lines = append(lines, w.r.Concat(source.Mapped("/etc/eks/bootstrap.sh ", at), source.Hole("cluster_name", at), source.Plain(" "), options.TrimSpace()))
	}
	if lines = append(lines, w.texts(eval.NewList(given[commandsAfter], source.Span{}))...); len(lines) > 0 {
		w.built("user-data.sh", w.lines(lines))
	}
}

// versionArgument returns the argument with which a block gives EKS its version, or "".
func versionArgument(b *block) string {
	switch {
	case b.kind == "aws_eks_cluster", b.kind == "aws_eks_node_group":
		return "version"
	case !isForEKS(b):
		return ""
	case b.body.Get("cluster_version") != nil:
		return "cluster_version"
	}
	return "kubernetes_version"
}
