package main

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/kubevet/kubevet/engine"
	"github.com/kubevet/kubevet/engine/report"
)

func showCommand() *cobra.Command {
	var input inputFlags
	var output outputFlags
	var noDefaults, crashed bool
	cmd := &cobra.Command{
		Use:   "show [PATH...]",
		Short: "Print each component's effective settings and their origins",
		Long: "Print, for each component that the paths take part in, its files, its version, and each setting with\n" +
			"its origin and what it overrode. In JSON, each component also has the input that rules get.",
		Example: "  kubevet show --no-defaults etc/default/kubelet\n  kubevet show | grep -i maxpods",
		RunE: func(cmd *cobra.Command, paths []string) error {
			err := query(&input, &output, paths, func(w *engine.Workspace, o engine.Options) (*engine.Inspection, error) {
				inspection, err := engine.Show(cmd.Context(), w.FS, o)
				if crashed = err == nil && inspection.Crashed; err == nil && noDefaults {
					dropDefaults(inspection)
				}
				return inspection, err
			}, report.Inspection)
			if err == nil && crashed {
				return errCrashed
			}
			return err
		},
	}
	input.addVersionFlag(cmd)
	input.addRootFlags(cmd)
	input.addTreeFlags(cmd)
	output.add(cmd, report.Text, report.JSON)
	cmd.Flags().BoolVar(&noDefaults, "no-defaults", false, "leave out the settings that nothing gives")
	return cmd
}

func dropDefaults(inspection *engine.Inspection) {
	for i, c := range inspection.Components {
		inspection.Components[i].Settings = slices.DeleteFunc(c.Settings, func(s engine.Setting) bool { return s.Origin == engine.Defaulted })
	}
}
