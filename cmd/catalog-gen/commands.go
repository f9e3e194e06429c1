package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/cmd/catalog-gen/internal/celfacts"
	"github.com/kubevet/kubevet/cmd/catalog-gen/internal/measure"
	"github.com/kubevet/kubevet/cmd/catalog-gen/internal/release"
	"github.com/kubevet/kubevet/cmd/catalog-gen/internal/sandbox"
	"github.com/kubevet/kubevet/cmd/catalog-gen/internal/tables"
)

type generator struct {
	data        string
	celData     string
	kubeadmData string
	catalog     tables.Catalog
	// patches holds the releases that the user has chosen.
	patches map[int]string
	store   release.Store
	out     io.Writer
}

// wanted names the patch release that the tables describe, so that tests meet the same binaries.
// For a new minor, and for one that only dates removals, it names no patch, which means the newest.
func (g *generator) wanted(minor int) string {
	if patch, ok := g.patches[minor]; ok {
		return patch
	}
	if patch := g.catalog[minor].Release(); patch != "" && minor >= tables.OldestTarget {
		return patch
	}
	return "1." + strconv.Itoa(minor)
}

func (g *generator) install(ctx context.Context, minor int) error {
	if g.store.Has(minor) {
		return nil
	}
	fmt.Fprintf(g.out, "installing %s\n", g.wanted(minor))
	return g.store.Install(ctx, minor, g.wanted(minor))
}

func (g *generator) build(ctx context.Context, minor int) error {
	if g.store.Has(minor) {
		return nil
	}
	fmt.Fprintf(g.out, "building %s, which takes some minutes\n", g.wanted(minor))
	return g.store.Build(ctx, minor, g.wanted(minor))
}

// sandboxFor gets the binaries from conda-forge, or else builds them.
func (g *generator) sandboxFor(ctx context.Context, minor int) (sandbox.Sandbox, error) {
	if installErr := g.install(ctx, minor); installErr != nil {
		if err := g.build(ctx, minor); err != nil {
			return sandbox.Sandbox{}, errors.Join(installErr, err)
		}
	}
	return sandbox.Sandbox{Folder: g.store.Folder(minor)}, nil
}

func (g *generator) add(ctx context.Context, minor int) error {
	box, err := g.sandboxFor(ctx, minor)
	if err != nil {
		return err
	}
	facts, err := measure.Release(ctx, box, minor)
	if err != nil {
		return err
	}
	// The probe takes minutes to build, and what it finds changes only with the patch.
	isNewPatch := g.catalog[minor].Release() != facts.Release()
	g.catalog[minor] = facts
	fmt.Fprintf(g.out, "%s: %d facts\n", facts.Release(), len(facts))
	if err := g.addKubeadm(ctx, minor); err != nil {
		return err
	}
	if minor >= celfacts.FirstMinor && isNewPatch {
		if err := g.addCEL(ctx, minor); err != nil {
			return err
		}
	}
	return g.catalog.Write(g.data)
}

// addCEL measures the libraries of the patch release that the other tables describe.
func (g *generator) addCEL(ctx context.Context, minor int) error {
	patch := g.catalog[minor].Release()
	if minor < celfacts.FirstMinor || patch == "" {
		return fmt.Errorf("not a measured minor from 1.%d on", celfacts.FirstMinor)
	}
	known, err := tables.Read(os.DirFS(g.celData))
	if err != nil {
		return fmt.Errorf("%s: %w", g.celData, err)
	}
	if known[minor], err = celfacts.Measure(ctx, patch, celfacts.Expressions(known)); err != nil {
		return err
	}
	fmt.Fprintf(g.out, "%s: %d facts about CEL\n", patch, len(known[minor]))
	return known.Write(g.celData)
}

func (g *generator) verify(ctx context.Context, minor int) error {
	if g.catalog[minor] == nil || minor < tables.OldestTarget {
		return errors.New("not a measured target")
	}
	box, err := g.sandboxFor(ctx, minor)
	if err != nil {
		return err
	}
	verdict, err := measure.Verify(ctx, box, g.catalog, minor)
	if err != nil {
		return err
	}
	commands, err := g.verifyKubeadm(ctx, box, minor)
	if err != nil {
		return err
	}
	verdict.Checked, verdict.Wrong = verdict.Checked+commands.Checked, append(verdict.Wrong, commands.Wrong...)
	fmt.Fprintf(g.out, "%s: %d checks, %d failed\n", g.wanted(minor), verdict.Checked, len(verdict.Wrong))
	if len(verdict.Wrong) > 0 {
		return errors.New("the binaries contradict the tables:\n" + strings.Join(verdict.Wrong, "\n"))
	}
	return nil
}

func (g *generator) update(ctx context.Context) error {
	newest, err := release.Newest(ctx)
	if err != nil {
		return err
	}
	for minor := tables.OldestTarget; minor <= newest; minor++ {
		if g.catalog[minor] != nil {
			continue
		}
		if err := g.add(ctx, minor); err != nil {
			return fmt.Errorf("1.%d: %w", minor, err)
		}
		if err := g.verify(ctx, minor); err != nil {
			return fmt.Errorf("1.%d: %w", minor, err)
		}
	}
	fmt.Fprintf(g.out, "the tables reach 1.%d\n", g.catalog.Newest())
	return nil
}
