package talos

import (
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// This file reads the arguments of Talos's provider for Terraform. Without machine_type they patch a configuration that is not known.

func isTerraformBlock(h frontend.Header) bool {
	return h.APIVersion == model.TerraformBlock && h.Kind == "talos_machine_configuration"
}

// readTerraformBlock gives a start whose files are the patches, in order. One that is not known is nil.
func readTerraformBlock(d *frontend.Documents, block *yaml.Node) bool {
	start, patches := newStart(d.File, block.Get("kind").Span()), block.Get("config_patches")
	start.Config = []model.Document{{Node: block, File: d.File}}
	for _, patch := range patches.Elements() {
		switch {
		case patch.Is(yaml.Null), patch.Is(yaml.String) && yaml.IsBlank(patch.String()):
		case patch.Is(yaml.String) && patch.String()[0] != '@':
			start.Files = append(start.Files, readInline(d.SharedMachine(), patch.Text()))
		default:
			start.Files = append(start.Files, nil)
		}
	}
	if distribution.IsOpen(patches) {
		start.Files = append(start.Files, nil)
	}
	d.Set.Launches = append(d.Set.Launches, start)
	return true
}

func (p *planner) recipeOfTerraformBlock(start *model.Launch) *recipe {
	block := start.Config[0].Node
	r := &recipe{
		name: start.From.Path, from: start.From, anchor: start.Anchor, role: roleOf(block.Get("machine_type").String()),
		contract: releaseIn(versionText(block.Get("talos_version"))), mayLag: true,
	}
	if r.contract.minor >= severalDocumentsSince {
		// A provider that is older than the contract generates the forms of its own time.
		r.contract = release{}
	}
	if r.role != anyRole {
		r.name, r.base = string(r.role), generatedBase
	}
	if block.Get("machine_type") != nil {
		r.cluster = model.NewCluster(block.Get("cluster_name").Text(), start.From.Path)
		r.cluster.Version = versionText(block.Get("kubernetes_version"))
	}
	var layers []*layer
	for _, file := range start.Files {
		layers = append(layers, p.take(file))
	}
	p.stack(r, layers)
	return r
}
