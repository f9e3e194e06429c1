// Package release puts the binaries of Kubernetes releases into a store, a folder for each minor.
package release

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

// firstSplit is the first minor whose server and node programs conda-forge packages apart.
const firstSplit = 17

// Store is a folder that holds binaries as 1.MINOR/bin/COMPONENT.
type Store string

// DefaultStore is $KUBE_BINARIES, or else a folder in the user's cache.
func DefaultStore() (Store, error) {
	if folder := os.Getenv("KUBE_BINARIES"); folder != "" {
		folder, err := filepath.Abs(folder)
		return Store(folder), err
	}
	cache, err := os.UserCacheDir()
	return Store(filepath.Join(cache, "kubernetes-binaries")), err
}

// Folder gives the folder of one minor.
func (s Store) Folder(minor int) string { return filepath.Join(string(s), "1."+strconv.Itoa(minor)) }

// Has reports whether a minor is in the store.
func (s Store) Has(minor int) bool {
	_, err := os.Stat(filepath.Join(s.Folder(minor), "bin", "kubelet"))
	return err == nil
}

// Install installs conda-forge's build of a release such as "1.34.3", or for "1.34" its newest one.
func (s Store) Install(ctx context.Context, minor int, release string) error {
	packages := []string{"kubernetes-server=" + release, "kubernetes-node=" + release}
	if minor < firstSplit {
		packages = []string{"kubernetes=" + release}
	}
	return installPackages(ctx, s.Folder(minor), packages...)
}

func installPackages(ctx context.Context, folder string, packages ...string) error {
	args := []string{"create", "--quiet", "--yes", "--no-deps", "--channel", "conda-forge", "--prefix", folder}
	_, err := output(exec.CommandContext(ctx, "micromamba", append(args, packages...)...))
	return err
}

// output runs a command. If it fails, the error holds what it said.
func output(cmd *exec.Cmd) ([]byte, error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w\n%s", strings.Join(cmd.Args[:2], " "), err, bytes.TrimSpace(stderr.Bytes()))
	}
	return stdout, nil
}
