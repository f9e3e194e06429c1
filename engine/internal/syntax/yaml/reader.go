package yaml

import (
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// A Reader reads a text as one family of programs does. They differ in where a
// document ends, in when they read it as JSON, and in a few corners of YAML.
type Reader struct {
	// kubernetes says that YAML goes through sigs.k8s.io/yaml, which converts it to JSON.
	kubernetes bool
	json       jsonUse
	documents  documentUse
	// fewBools says that yes, no, on and off are strings.
	fewBools bool
	// talos says that $patch and $$patch are keys and no placeholders.
	talos bool
}

// jsonUse says when a document that starts with { is read as JSON.
type jsonUse uint8

const (
	jsonNever jsonUse = iota
	jsonIfValid
	jsonAlways
	// jsonAndYAML is for a document that must pass both readers.
	jsonAndYAML
)

// documentUse says what a program does with the documents of a file.
type documentUse uint8

const (
	// parsedAll leaves the separators to the parser.
	parsedAll documentUse = iota
	// parsedFirst does so too, and reads only the first document.
	parsedFirst
	// cutAll cuts the text at its separator lines before parsing, and skips empty documents.
	cutAll
	// cutAllNoneEmpty cuts it likewise, and refuses an empty document.
	cutAllNoneEmpty
)

// The readers.
var (
	// Libyaml stands for the programs outside Kubernetes: Ansible, Salt, cloud-init and kind.
	Libyaml = Reader{json: jsonIfValid, documents: parsedAll}
	// Ruby reads the data of Puppet and BOSH. It has libyaml too, but stops after one document.
	Ruby = Reader{json: jsonIfValid, documents: parsedFirst}
	// Talos reads the configuration and the patches of Talos.
	Talos = Reader{json: jsonNever, documents: parsedAll, fewBools: true, talos: true}
	// Kustomize reads the resources and the strategic merge patches of a kustomization.
	Kustomize = Reader{json: jsonIfValid, documents: parsedAll, fewBools: true}
	// Component reads a component's configuration file, or a static pod.
	Component = Reader{kubernetes: true, json: jsonAlways, documents: parsedFirst}
	// Kubeconfig reads a kubeconfig, which is YAML even if it looks like JSON.
	Kubeconfig = Reader{kubernetes: true, json: jsonNever, documents: parsedFirst}
	// Kubeadm reads kubeadm's configuration.
	Kubeadm = Reader{kubernetes: true, json: jsonAndYAML, documents: cutAllNoneEmpty}
	// Kubectl reads objects that are sent to the API server, and patches.
	Kubectl = Reader{kubernetes: true, json: jsonIfValid, documents: cutAll}
)

// After returns the reader for a file that had a byte order mark. Kubernetes
// looks for the { before it takes the mark off, so such a file is never JSON.
func (r Reader) After(mark source.Mark) Reader {
	if mark != "" && r.kubernetes {
		r.json = jsonNever
	}
	return r
}

// Refuses reports whether the program cannot read a file that starts with a
// byte order mark. kubeadm cuts lines at single bytes, which splits the line ends of UTF-16.
func (r Reader) Refuses(mark source.Mark) bool {
	return r.documents == cutAllNoneEmpty && mark == source.UTF16LE
}

// Language names what a text has to be valid in: YAML or JSON.
func (r Reader) Language(text source.Text) string {
	if r.readsAsJSON(text) {
		return "JSON"
	}
	return "YAML"
}

func (r Reader) readsAsJSON(text source.Text) bool {
	return r.json >= jsonAlways && startsWithBrace(text.String())
}

func startsWithBrace(s string) bool { return strings.HasPrefix(strings.TrimSpace(s), "{") }

// stopsEarly reports whether the program never looks at what follows a document.
func (r Reader) stopsEarly() bool { return r.documents != parsedAll }

func (r Reader) cutsLines() bool { return r.documents >= cutAll }
