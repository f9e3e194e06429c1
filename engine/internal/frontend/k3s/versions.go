package k3s

import (
	"path"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/stated"
)

// clusterAround returns the cluster of a node's file: what lies in the folder that the file shares with the nearest release of its product.
func clusterAround(versions *stated.Index, file string, product catalog.Component) *model.Cluster {
	cluster := &model.Cluster{Name: string(product), Path: ".", Surmised: true}
	evidence := versions.Nearest(file, model.Distribution(product))
	if folder := sharedFolder(file, evidence); folder != "" && folder != "." {
		cluster.Name, cluster.Path = folder, folder
	}
	if len(evidence.Texts) == 1 {
		cluster.Version = evidence.Texts[0]
	}
	return cluster
}

// nearestProduct returns RKE2 if a release of it is stated nearer to a file than any of k3s, and else k3s.
func nearestProduct(versions *stated.Index, file string) catalog.Component {
	depth := func(of model.Distribution) int { return len(sharedFolder(file, versions.Nearest(file, of))) }
	if depth(model.RKE2) > depth(model.K3s) {
		return rke2
	}
	return k3s
}

// sharedFolder returns the deepest folder that holds a file and its evidence, or "" if there is none.
func sharedFolder(file string, evidence model.Evidence) string {
	if len(evidence.Texts) == 0 {
		return ""
	}
	folder := path.Dir(file)
	for folder != "." && folder != "/" && !strings.HasPrefix(evidence.Texts[0].Span().File.Path, folder+"/") {
		folder = path.Dir(folder)
	}
	return folder
}
