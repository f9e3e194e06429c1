package main

import (
	"context"
	"fmt"
	"os"

	"github.com/kubevet/kubevet/cmd/catalog-gen/internal/measure"
	"github.com/kubevet/kubevet/cmd/catalog-gen/internal/sandbox"
	"github.com/kubevet/kubevet/cmd/catalog-gen/internal/tables"
)

// addKubeadm measures kubeadm's commands and their flags, whose tables lie apart from the others.
func (g *generator) addKubeadm(ctx context.Context, minor int) error {
	if minor < tables.OldestTarget {
		// The packages of these releases have no kubeadm.
		return nil
	}
	box, err := g.sandboxFor(ctx, minor)
	if err != nil {
		return err
	}
	known, err := tables.Read(os.DirFS(g.kubeadmData))
	if err != nil {
		return fmt.Errorf("%s: %w", g.kubeadmData, err)
	}
	if known[minor], err = measure.Commands(ctx, box, minor); err != nil {
		return err
	}
	fmt.Fprintf(g.out, "%s: %d facts about kubeadm's commands\n", known[minor].Release(), len(known[minor]))
	return known.Write(g.kubeadmData)
}

func (g *generator) verifyKubeadm(ctx context.Context, box sandbox.Sandbox, minor int) (measure.Verdict, error) {
	known, err := tables.Read(os.DirFS(g.kubeadmData))
	if err != nil {
		return measure.Verdict{}, fmt.Errorf("%s: %w", g.kubeadmData, err)
	}
	if known[minor] == nil {
		return measure.Verdict{Wrong: []string{"kubeadm's commands have not been measured"}}, nil
	}
	return measure.VerifyCommands(ctx, box, known, minor)
}
