package terraform

import (
	"strings"

	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

// This file reads the provider of Talos. Source: the documentation of siderolabs/terraform-provider-talos, 0.1 to 0.11.

const talosGenerator = "talos_machine_configuration"

// generatesTalos reports whether a type of block generates a configuration. Before 0.2 each role had its own.
func generatesTalos(kind string) bool {
	return kind == talosGenerator || kind == talosGenerator+"_controlplane" || kind == talosGenerator+"_worker"
}

// generateTalos emits a configuration, unless a resource goes on to patch it.
func (w *writer) generateTalos() {
	if w.survey != nil || !w.found.applied[symbol(w.module, w.block.address)] {
		patches := w.patchesOf(w.turn)
		if w.found.patchedElsewhere {
			patches.List.Extend(w.r, w.r.Unknown("more patches", w.block.name.Span()))
		}
		w.talos(w.turn, patches)
	}
}

// applyTalos emits the configuration that a resource is given, with the resource's patches after its own.
func (w *writer) applyTalos() {
	patches := w.patchesOf(w.turn)
	for _, name := range []string{"machine_configuration_input", "machine_configuration_input_wo", "machine_configuration"} {
		if generator, found := w.generators[w.argument(name).String()]; found {
			if w.survey != nil {
				w.survey.applied[symbol(generator.module, generator.block.address)] = true
			}
			all := w.patchesOf(generator)
			all.List.Extend(w.r, patches)
			w.talos(generator, all)
			return
		}
	}
	if len(patches.Items()) > 0 {
		if w.survey != nil {
			w.survey.patchedElsewhere = true
		}
		w.talos(turn{}, patches)
	}
}

func (w *writer) patchesOf(t turn) eval.Value {
	patches := eval.NewList(nil, w.block.name.Span())
	if given := t.eval(w.r, t.block.body.Get("config_patches")); given.Kind != eval.Null {
		patches.List.Extend(w.r, given)
	}
	return patches
}

// talos emits the patches for what a block generates, or with the zero turn, for a configuration that is not known.
func (w *writer) talos(generator turn, patches eval.Value) {
	entries := []entry{{"apiVersion", w.word(model.TerraformBlock)}, {"kind", w.word(talosGenerator)}, {"config_patches", patches}}
	if generator.block != nil {
		role := generator.eval(w.r, generator.block.body.Get("machine_type"))
		if own, found := strings.CutPrefix(generator.block.kind, talosGenerator+"_"); found {
			role = w.word(own)
		}
		entries = append(entries, entry{"machine_type", role})
		for _, name := range []string{"cluster_name", "kubernetes_version", "talos_version"} {
			entries = append(entries, entry{name, generator.eval(w.r, generator.block.body.Get(name))})
		}
	}
	if len(patches.Items()) > 0 {
		w.document("talos.yaml", w.newMap(entries...))
	}
}
