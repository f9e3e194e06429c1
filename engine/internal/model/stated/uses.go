package stated

import (
	"regexp"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/syntax/outline"
)

// Uses returns the stretches of a text, outside its comments, that stand where a version of Kubernetes goes. Each holds a
// version, as "1.33.2-1.1" does, or an expression in some language, as "v{{ x }}.0", "${var.x}" and "$X" do. The value of
// an expression need not be a version: that of kubelet-{{ host }} is not. A download of kubectl alone does not count.
func Uses(text source.Text) (found []source.Text) {
	for line := range outline.Lines(text) {
		for _, use := range usesIn(line.Text) {
			if use.site != ofOtherTool && use.site != ofEKS {
				found = append(found, use.Text)
			}
		}
	}
	return found
}

// site is what a version is used for.
type site uint8

const (
	// ofOtherTool is a download of kubectl, or an option of a program that does not run the tree's cluster.
	ofOtherTool site = iota
	// ofEKS is what a cluster of EKS or its nodes are made with.
	ofEKS
	// ofKind is the image of kind's nodes.
	ofKind
	// ofCluster is what a cluster is made or installed with: a tool's setting, a package, a download or an image.
	ofCluster
)

type use struct {
	source.Text
	site site
}

// lead is what stands before a version. Its pattern is tried only on lines that have its word.
type lead struct {
	word    string
	pattern *regexp.Regexp
	site    site
}

var leads = sync.OnceValue(func() []lead {
	return []lead{
		{"kubernetesVersion", regexp.MustCompile(`\bkubernetesVersion["']?[ \t]*[:=][ \t]*(?:&\w+[ \t]+)?`), ofCluster},
		{"--kubernetes-version", regexp.MustCompile(`--kubernetes-version(?:=|[ \t]+)`), ofCluster},
		{"upgrade", regexp.MustCompile(`\bkubeadm[ \t]+upgrade[ \t]+apply[ \t]+(?:-[\w=-]+[ \t]+)*`), ofCluster},
		{"kindest/node", regexp.MustCompile(`\bkindest/node:`), ofKind},
		{"stable", regexp.MustCompile(`(?:k8s|kubernetes)[\w.:-]*/core:?/stable:?/`), ofCluster},
		{"kubelet=", regexp.MustCompile(`(?:^|[^\w.-])kubelet==?`), ofCluster},
		{"kubelet-", regexp.MustCompile(`(?:^|[^\w.-])kubelet-`), ofCluster},
		{"kubeadm", regexp.MustCompile(`(?:^|[^\w.-])kubeadm(?:==?|-)`), ofCluster},
		{"dl.k8s.io", regexp.MustCompile(`\bdl\.k8s\.io/(?:release/)?`), ofCluster},
		{"/download/", regexp.MustCompile(`/(?:k3s|rke2|k0s)/releases/download/`), ofCluster},
		{"kubernetes-release", regexp.MustCompile(`/kubernetes-release/release/`), ofCluster},
		{"/kube-", regexp.MustCompile(`/kube-(?:apiserver|controller-manager|scheduler|proxy)(?:-amd64|-arm64)?:`), ofCluster},
		{"/k0s:", regexp.MustCompile(`\bk0sproject/k0s:`), ofCluster},
		{"/kubelet:", regexp.MustCompile(`/kubelet:`), ofCluster},
		{"amazon-eks-", regexp.MustCompile(`\bamazon-eks-(?:gpu-|arm64-)?node-(?:al2023-\w+-[a-z]+-(?:\d+-)?)?`), ofEKS},
		{"/optimized-ami/", regexp.MustCompile(`/eks/optimized-ami/`), ofEKS},
		{"aws-k8s-", regexp.MustCompile(`\bbottlerocket[/-]aws-k8s-`), ofEKS},
		{"ubuntu-eks", regexp.MustCompile(`\bubuntu-eks(?:-pro)?/k8s_`), ofEKS},
		{"eksctl", regexp.MustCompile(`\beksctl[ \t]+create[ \t]+cluster\b.*?--version(?:=|[ \t]+)`), ofEKS},
		{"/hyperkube", regexp.MustCompile(`/hyperkube(?:-amd64|-arm64)?:`), ofCluster},
	}
})

// otherTool matches a program that takes a version of Kubernetes which is not that of the tree's cluster.
var otherTool = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b(?:minikube|kubeval|kubeconform|kube-score|datree|pluto)\b`)
})

// optionOwner says that minikube is the last program so far that takes a version as an option. A command may run over many lines.
type optionOwner bool

// isMinikube takes the next line of a text, and reports whether it gives minikube its version.
func (o *optionOwner) isMinikube(line string) bool {
	if containsFold(line, "minikube") {
		*o = true
	} else if bool(*o) && signs.ContainsAny(line, []string{"kubeadm ", "talosctl ", "kops ", "clusterctl ", "az aks ", "aws eks "}) {
		*o = false
	}
	return bool(*o) && strings.Contains(line, "--kubernetes-version")
}

// message matches the start of a line that only tells or tests something.
var message = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[\s@-]*(?:(?:echo|printf|print|puts|log\w*|info|warn|error|die|fail|grep|if|elif)[ (]|(?:msg|fail_msg|description|desc|when|that|prompt|error_message)\s*[:=])`)
})

// isMessage reports whether a line sets no version. What echo prints may be written to a file, and
// what sed replaces is as likely to be an old version as a new one.
func isMessage(line string) bool {
	return strings.Contains(line, "sed -i") || message().MatchString(line) && !strings.Contains(line, " >") && !strings.Contains(line, "tee ") && !strings.Contains(line, "deb ")
}

// subjects are the words of which each line with a use has one.
var subjects = []string{"kube", "k8s", "k3s", "rke2", "k0s", "kindest", "eks"}

// maxLine is the length of the longest line that is searched. Longer ones are generated data.
const maxLine = 2000

func usesIn(line source.Text) (found []use) {
	text := line.String()
	if len(text) > maxLine || !signs.ContainsAny(text, subjects) {
		return nil
	}
	for _, lead := range leads() {
		if !strings.Contains(text, lead.word) {
			continue
		}
		for _, at := range lead.pattern.FindAllStringIndex(text, -1) {
			start := len(text) - len(strings.TrimLeft(text[at[1]:], `"'\`))
			end := start + wordLength(text[start:])
			value, site := text[start:end], lead.site
			if !mayBeVersion(value) || isMessage(text) {
				continue
			}
			rest, _, _ := strings.Cut(text[end:], " ")
			isClient := strings.HasPrefix(rest, "/") && (strings.Contains(rest, "/kubectl") || strings.Contains(rest, "-client-"))
			if isClient || otherTool().MatchString(text) {
				site = ofOtherTool
			} else if strings.Contains(text, "aws eks ") {
				site = ofEKS
			}
			found = append(found, use{line.Slice(start, end), site})
		}
	}
	return found
}

// brackets are the ways in which languages enclose an expression.
var brackets = [][2]string{{"{{", "}}"}, {"${", "}"}, {"$(", ")"}, {"<%", "%>"}, {"%{", "}"}, {"#{", "}"}, {"(", ")"}, {"[", "]"}}

// wordLength returns the length of the version or the expressions that a text starts with.
func wordLength(text string) int {
	end := 0
next:
	for end < len(text) {
		for _, pair := range brackets {
			if strings.HasPrefix(text[end:], pair[0]) {
				length := strings.Index(text[end:], pair[1])
				if length < 0 {
					return end
				}
				end += length + len(pair[1])
				continue next
			}
		}
		if c := text[end]; !inName(c) && strings.IndexByte(".-+*~$", c) < 0 && !strings.HasPrefix(text[end:], "%2B") {
			break
		}
		end++
	}
	return end
}

func inName(c byte) bool { return c == '_' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z' }

// fileEnding matches the end of a file's name, as in kubeadm-1.30.yaml and kubelet-{{ host }}.conf.
var fileEnding = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\.(?:ya?ml|json|conf|cfg|j2|sh|txt|log|service|pem|crt|key|csr|kubeconfig)$`)
})

// leadingExpression matches the start of a word that is an expression, but for the start of a version.
var leadingExpression = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:stable-|latest-)?v?[\d.]*(?:[$(\[]|\{\{|[%#]\{|<%)`)
})

func mayBeVersion(word string) bool {
	return (Minor(word) != 0 || leadingExpression().MatchString(word)) && !fileEnding().MatchString(word)
}

// Minor returns the minor of a value that is a version of Kubernetes and no more, such as v1.33.2, 1.33.2-1.1, 1.33.*
// or stable-1.33. For any other value it is zero.
func Minor(value string) catalog.Minor {
	value = strings.TrimPrefix(strings.TrimPrefix(value, "stable-"), "latest-")
	version, ok := catalog.Kubernetes.LeadingVersion(value)
	if minor := version.Release.Minor; !ok || version.Numbers > 3 || minor < 9 || minor > 99 || strings.ContainsAny(value, " \t/") {
		return 0
	}
	return catalog.MinorIn(strings.TrimRight(value, "*"))
}
