package main

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/kubevet/kubevet/engine"
	"github.com/kubevet/kubevet/engine/report"
)

const allComponents = "all"

type showFlags struct {
	input      inputFlags
	output     outputFlags
	component  choice
	noDefaults bool
}

func showCommand() *cobra.Command {
	var f showFlags
	cmd := &cobra.Command{
		Use:   "show [PATH...]",
		Short: "Print each component's effective settings and their origins",
		Long: "Print, for each component that the paths take part in, its files, its version, and each setting with\n" +
			"its origin and what it overrode. In JSON, each component also has the input that rules get.",
		Example: "  kubevet show --no-defaults etc/default/kubelet\n  kubevet show --component kubelet | grep -i maxpods",
		RunE: func(cmd *cobra.Command, paths []string) error {
			var inspection *engine.Inspection
			err := query(cmd.Context(), &f.input, &f.output, paths, func(w *engine.Workspace, o engine.Options) (_ *engine.Inspection, err error) {
				if inspection, err = engine.Show(cmd.Context(), w.FS, o); err == nil {
					f.narrow(inspection)
				}
				return inspection, err
			}, report.Inspection)
			if err == nil && inspection.Crashed {
				return errCrashed
			}
			return err
		},
	}
	f.input.addVersionFlag(cmd)
	f.input.addRootFlags(cmd)
	f.input.addTreeFlags(cmd)
	f.output.add(cmd, report.Text, report.JSON)
	f.component.add(cmd, "component", "show only the component `NAME`", append([]string{allComponents}, engine.ComponentNames()...)...)
	cmd.Flags().BoolVar(&f.noDefaults, "no-defaults", false, "leave out the settings that nothing gives")
	return cmd
}

func (f *showFlags) narrow(inspection *engine.Inspection) {
	inspection.Components = slices.DeleteFunc(inspection.Components, func(c engine.Component) bool {
		return f.component.value != allComponents && f.component.value != c.Name
	})
	for i, c := range inspection.Components {
		inspection.Components[i].Settings = slices.DeleteFunc(c.Settings, func(s engine.Setting) bool {
			return f.noDefaults && s.Origin == engine.Defaulted
		})
	}
}
