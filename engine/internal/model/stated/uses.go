package stated

import (
	"iter"
	"regexp"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
)

// Uses returns the stretches of a text, outside its comments, that stand where a version of Kubernetes goes. Each holds a
// version, as "1.33.2-1.1" does, or an expression in some language, as "v{{ x }}.0", "${var.x}" and "$X" do. The value of
// an expression need not be a version: that of kubelet-{{ host }} is not. A download of kubectl alone does not count.
func Uses(text source.Text) (found []source.Text) {
	for line := range codeLines(text) {
		for _, use := range usesIn(line) {
			if use.site != ofClient {
				found = append(found, use.Text)
			}
		}
	}
	return found
}

// site is the kind of place that a version is used in.
type site uint8

const (
	// ofCluster is what a tool is told to make of a whole cluster.
	ofCluster site = iota
	// ofPackage is a package, its repository, or a download.
	ofPackage
	// ofImage is the tag of a component's image.
	ofImage
	// ofClient is a download of kubectl, which may be a minor older or newer than the cluster.
	ofClient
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
		{"kindest/node", regexp.MustCompile(`\bkindest/node:`), ofImage},
		{"stable", regexp.MustCompile(`(?:k8s|kubernetes)[\w.:-]*/core:?/stable:?/`), ofPackage},
		{"kubelet", regexp.MustCompile(`(?:^|[^\w.-])kubelet(?:==?|-)`), ofPackage},
		{"kubeadm", regexp.MustCompile(`(?:^|[^\w.-])kubeadm(?:==?|-)`), ofPackage},
		{"dl.k8s.io", regexp.MustCompile(`\bdl\.k8s\.io/(?:release/)?`), ofPackage},
		{"kubernetes-release", regexp.MustCompile(`/kubernetes-release/release/`), ofPackage},
		{"kube", regexp.MustCompile(`/(?:kube-apiserver|kube-controller-manager|kube-scheduler|kube-proxy|kubelet|hyperkube)(?:-amd64|-arm64)?:`), ofImage},
	}
})

// otherTool matches a program that takes a version of Kubernetes which is not that of the tree's cluster.
var otherTool = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b(?:minikube|kubeval|kubeconform|kube-score|datree|pluto)\b`)
})

// maxLine is the length of the longest line that is searched. Longer ones are generated data.
const maxLine = 2000

func usesIn(line source.Text) (found []use) {
	text := line.String()
	if len(text) > maxLine || !strings.Contains(text, "kube") && !strings.Contains(text, "k8s") && !strings.Contains(text, "kindest") {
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
			if !mayBeVersion(value) || site == ofCluster && otherTool().MatchString(text) {
				continue
			}
			if rest, _, _ := strings.Cut(text[end:], " "); strings.HasPrefix(rest, "/") && (strings.Contains(rest, "/kubectl") || strings.Contains(rest, "-client-")) {
				site = ofClient
			}
			found = append(found, use{line.Slice(start, end), site})
		}
	}
	return found
}

// brackets are the ways in which languages enclose an expression.
var brackets = [][2]string{{"{{", "}}"}, {"${", "}"}, {"$(", ")"}, {"<%", "%>"}, {"%{", "}"}, {"#{", "}"}, {`\(`, ")"}, {"[", "]"}}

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
		if c := text[end]; !inName(c) && strings.IndexByte(".-+*~$", c) < 0 {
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

func mayBeVersion(word string) bool {
	return (isExpression(word) || Minor(word) != 0) && !fileEnding().MatchString(word)
}

func isExpression(word string) bool { return strings.ContainsAny(word, "${%[(") }

// Minor returns the minor of a value that is a version of Kubernetes and no more, such as v1.33.2, 1.33.2-1.1, 1.33.*
// or stable-1.33. For any other value it is zero.
func Minor(value string) catalog.Minor {
	value = strings.TrimPrefix(strings.TrimPrefix(value, "stable-"), "latest-")
	version, ok := catalog.Kubernetes.LeadingVersion(value)
	if minor := version.Release.Minor; !ok || version.Numbers > 3 || minor < 9 || minor > 99 || strings.ContainsAny(value, " \t/") {
		return 0
	}
	return catalog.MinorIn(strings.TrimSuffix(value, "*"))
}

// codeLines yields the lines of a text without their comments and the white space at their ends.
func codeLines(text source.Text) iter.Seq[source.Text] {
	return func(yield func(source.Text) bool) {
		start, closer := 0, ""
		for line := range strings.Lines(text.String()) {
			from := start
			start += len(line)
			content := strings.TrimLeft(line, " \t")
			switch {
			case closer != "":
			case strings.HasPrefix(content, "{#"):
				closer = "#}"
			case strings.HasPrefix(content, "/* "), strings.TrimSpace(content) == "/*":
				closer = "*/"
			}
			if closer != "" {
				if strings.Contains(line, closer) {
					closer = ""
				}
				continue
			}
			if strings.HasPrefix(content, "#") || strings.HasPrefix(content, ";") || strings.HasPrefix(content, "//") || strings.HasPrefix(content, "<%#") {
				continue
			}
			for _, comment := range []string{" # ", "\t#", " // "} {
				line, _, _ = strings.Cut(line, comment)
			}
			if at := strings.Index(line, " #"); at >= 0 && !strings.HasPrefix(line[at:], " #{") {
				line = line[:at]
			}
			if line = strings.TrimRight(line, " \t\r\n"); line != "" && !yield(text.Slice(from, from+len(line))) {
				return
			}
		}
	}
}
