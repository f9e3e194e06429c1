package parity

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
)

// Cache keeps real runs on disk, so that after a change to kubevet only its side runs again.
type Cache struct {
	Dir     string
	Sandbox Sandbox
}

// Run gives the recorded run of a trial, and makes one if there is none.
func (c Cache) Run(ctx context.Context, t Trial) (Run, error) {
	name, err := c.entry(t)
	if err != nil {
		return Run{}, err
	}
	var run Run
	if text, err := os.ReadFile(filepath.Join(c.Dir, name)); err == nil && json.Unmarshal(text, &run) == nil {
		return run, nil
	}
	if run, err = c.Sandbox.Run(ctx, t); err != nil {
		return Run{}, err
	}
	text, err := json.Marshal(run)
	if err != nil {
		return Run{}, err
	}
	return run, writeFiles(c.Dir, map[string]string{name: string(text)})
}

// entry names a trial's record. The binary's size tells patch releases apart.
func (c Cache) entry(t Trial) (string, error) {
	binary, err := os.Stat(c.Sandbox.binary(t))
	if err != nil {
		return "", err
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%d %q %q", binary.Size(), t.Args, t.Files))
	name := fmt.Sprintf("%s-%s-%x", t.Minor, t.Component, sum[:12])
	if t.Patient {
		name += "-patient"
	}
	return name + ".json", nil
}
