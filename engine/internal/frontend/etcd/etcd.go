// Package etcd is the front end for etcd's configuration file, which has no kind, and for etcd as a service of Docker Compose.
// Units, pods, scripts and the distributions start etcd through their own front ends.
package etcd

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// ownKeys are the keys that no other program's file has at its top.
var ownKeys = []string{
	"listen-client-urls", "advertise-client-urls", "listen-peer-urls", "initial-advertise-peer-urls", "initial-cluster",
	"client-transport-security", "peer-transport-security",
}

// tuningKeys stand at the top of a map of flags too, but not beside data-dir.
var tuningKeys = []string{"auto-compaction-retention", "quota-backend-bytes", "snapshot-count", "election-timeout", "initial-cluster-state", "log-outputs"}

// FrontEnd keeps a configuration file for the join, and gives a launch for each service that runs etcd.
var FrontEnd = &frontend.FrontEnd{
	Signs: signs.Signs{
		Words:  []string{"-client-urls", "-peer-urls", "-transport-security"},
		Nested: []string{"/etcd:", "bitnami/etcd", "coreos/etcd"},
	},
	Shapes:     []*frontend.Shape{{Match: isConfiguration, Read: readConfiguration, LooksOurs: frontend.Always}},
	ReadInner:  readService,
	ShowsInner: showsService,
	Parser: func(_ *model.File, headers []frontend.Header) (yaml.Reader, bool) {
		return yaml.Kubeconfig, isConfiguration(headers[0])
	},
}

// isConfiguration takes a document that has one of etcd's own keys, and more of etcd's keys than others.
func isConfiguration(h frontend.Header) bool {
	if h.APIVersion != "" || h.Kind != "" || !h.Has(ownKeys...) && (!h.Has("data-dir") || !h.Has(tuningKeys...)) {
		return false
	}
	others := slices.DeleteFunc(slices.Clone(h.Keys), func(key string) bool {
		return len(catalog.EtcdKeyHistory(key))+len(catalog.FlagHistory(catalog.Etcd, key)) > 0
	})
	return 2*len(others) < len(h.Keys)
}

func readConfiguration(d *frontend.Documents, node *yaml.Node) bool {
	// Gardener's sidecar reads a file of the same keys, with the URLs of every member, and makes etcd's from it.
	for _, key := range ownKeys {
		if value := node.Get(key); strings.HasSuffix(key, "-urls") && (value.Is(yaml.Map) || strings.Contains(value.String(), "@")) {
			return false
		}
	}
	if len(d.File.Documents) == 0 || d.File.Documents[0].Node != node {
		return false
	}
	d.File.Documents[0].Kind = model.EtcdConfiguration
	return true
}
