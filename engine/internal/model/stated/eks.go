package stated

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/syntax/outline"
)

// This file finds the version of EKS, which its tools take under keys that say little by themselves.

const eksctlVersion = "eksctl.io/v1alpha"

// eksNodeSigns are the texts by which a file shows that it sets up nodes of EKS.
var eksNodeSigns = []string{eksctlVersion, "node.eks.aws/", "kind: EC2NodeClass", "/etc/eks/bootstrap.sh"}

var (
	// eksResource matches the start of a block of Terraform whose version is that of Kubernetes.
	eksResource = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^resource +"aws_eks_(?:cluster|node_group)"`) })
	// eksSource matches the source of a module for EKS.
	eksSource = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s*source\s*=.*[^a-z]eks[^a-z]`) })
)

// eksPlaces are the parts of a text in which EKS is given its version.
type eksPlaces struct {
	eksctl, cloudFormation bool
	// modules holds the first line of each block that calls a module for EKS.
	modules map[string]bool
}

func eksPlacesIn(text source.Text) eksPlaces {
	content := text.String()
	places := eksPlaces{eksctl: strings.Contains(content, eksctlVersion), cloudFormation: strings.Contains(content, "AWS::EKS::Cluster")}
	if !strings.Contains(content, "eks") || !strings.Contains(content, "source") {
		return places
	}
	places.modules = map[string]bool{}
	for line := range outline.Lines(text) {
		if len(line.Outer) == 1 && line.Len() <= maxLine && eksSource().MatchString(line.String()) {
			// Terragrunt names the module in one block, and has its variables in another.
			places.modules[strings.Replace(line.Outer[0].String(), "terraform {", "inputs = {", 1)] = true
		}
	}
	return places
}

// takes reports whether a definition on a line gives EKS its version.
func (p eksPlaces) takes(d definition, line outline.Line) bool {
	switch {
	case d.isDefault && !strings.Contains(line.String(), "${"):
		return false
	case p.eksctl && d.name == "metadata.version", p.cloudFormation && d.name == "Properties.Version":
		return true
	case len(line.Outer) != 1:
		return false
	}
	block, key := line.Outer[0].String(), d.name[strings.LastIndexByte(d.name, '.')+1:]
	if key == "version" {
		// In a module's block, that is the module's.
		return eksResource().MatchString(block)
	}
	return (key == "cluster_version" || Names(key) || namesEKSVersion(wordsOf(key))) &&
		(p.modules[block] || strings.HasPrefix(block, "module ") && slices.Contains(wordsOf(block), "eks"))
}

// NamesEKSVersion reports whether a name says that its value is the version of EKS.
func NamesEKSVersion(name string) bool {
	return containsFold(name, "eks") && namesEKSVersion(wordsOf(name))
}

// namesEKSVersion reports whether a name's words say that and no more, as in eks_version and eks.cluster_version.
func namesEKSVersion(words []string) bool {
	return slices.Contains(words, "eks") && slices.ContainsFunc(words, func(word string) bool { return word == "version" }) &&
		!slices.ContainsFunc(words, func(word string) bool {
			return word != "eks" && word != "aws" && word != "locals" && word != "inputs" && (roleOf(word) == foreign || roleOf(word) == ofOther || word == "module" || word == "controller")
		})
}

// liesWithEKS reports whether the name of a file, or of a folder above it, says that it is about EKS.
func liesWithEKS(file string) bool {
	return slices.ContainsFunc(strings.Split(file, "/"), func(name string) bool { return slices.Contains(nameWords(name), "eks") })
}

// continuedEKSCommand returns the start of a command of EKS's tools, if a line has one that goes on in the next.
func continuedEKSCommand(line string) source.Text {
	for _, command := range []string{"eksctl create cluster ", "aws eks "} {
		if strings.HasSuffix(line, `\`) && strings.Contains(line, command) {
			return source.Plain(command)
		}
	}
	return source.Text{}
}

// passesInEKS reports whether a statement gets from its entry of a folder, which holds something, to another entry. The cluster
// and its nodes are mostly set up by different tools, each in a folder of its own. Tests and examples stand alone.
func passesInEKS(a arrival, holds holding, entry string, isPart bool) bool {
	if folder := path.Dir(entry); a.from != a.path && folder != "." && keepsToItself(path.Base(folder), true, model.EKS) {
		return false
	}
	namesTool := func(name string) bool {
		words := slices.DeleteFunc(nameWords(path.Base(name)), func(word string) bool {
			return slices.Contains([]string{"aws", "eks", "eksctl", "karpenter", "cloudformation", "terragrunt", "iac"}, word)
		})
		return namesPart(strings.Join(words, "-"))
	}
	return holds == holdsNothing || isPart || a.from == a.path || namesTool(a.from) || namesTool(entry)
}

// setsUpEKS reports whether a kubelet's own file, such as a drop-in, is for a node of EKS.
func (s *survey) setsUpEKS(name string) bool {
	own := s.readings[name]
	return own != nil && own.holds == holdsComponent && (own.ofEKS || liesWithEKS(name) && !s.installsKubernetes)
}

// forEKS settles which statements are for a node of EKS, given those that are known to be of EKS.
func (s *survey) forEKS(name string, found []reached) []reached {
	if own := s.readings[name]; own != nil && own.ofEksctl {
		// Another file for eksctl is as likely for another cluster.
		found = slices.DeleteFunc(found, func(r reached) bool { return r.path != name && s.readings[r.path].ofEksctl })
	}
	if len(found) > 0 || s.installsKubernetes {
		return found
	}
	// A variable may reach EKS through a module that is not in the tree. One in YAML is as likely for a role or a chart.
	return slices.DeleteFunc(s.inForceAt(name, model.Upstream), func(r reached) bool { return r.weight != byName || signs.NamesDocuments(path.Ext(r.path)) })
}
