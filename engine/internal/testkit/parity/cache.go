package parity

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
)

// setup is raised by each change to the sandbox that may change a verdict.
const setup = 2

// stage is a way to run a trial.
type stage string

const (
	byItself  stage = "itself"
	inCluster stage = "cluster"
	// inCompany is in a cluster too, with the changes of other trials.
	inCompany stage = "company"
)

// Cache keeps real runs on disk, so that after a change to kubevet only its side runs again, and an
// interrupted sweep goes on where it was.
type Cache struct {
	Dir     string
	Sandbox Sandbox
}

// get gives the recorded run of a trial.
func (c Cache) get(t Trial, s stage) (run Run, ok bool) {
	text, err := os.ReadFile(filepath.Join(c.Dir, c.entry(t, s)))
	ok = err == nil && json.Unmarshal(text, &run) == nil
	return run, ok
}

func (c Cache) put(t Trial, s stage, run Run) error {
	text, err := json.Marshal(run)
	if err != nil {
		return err
	}
	return writeFiles(c.Dir, map[string]string{c.entry(t, s): string(text)})
}

// run gives the recorded run of a trial, and makes one if there is none.
func (c Cache) run(t Trial, s stage, start func() (Run, error)) (Run, error) {
	if run, ok := c.get(t, s); ok {
		return run, nil
	}
	run, err := start()
	if run.Log = nil; err != nil || run.Starved {
		return run, err
	}
	return run, c.put(t, s, run)
}

// entry names a trial's record. The binary's size tells patch releases apart.
func (c Cache) entry(t Trial, s stage) string {
	var size int64
	if binary, err := os.Stat(filepath.Join(c.Sandbox.folder(t.Release), "bin", string(t.Component))); err == nil {
		size = binary.Size()
	}
	key := fmt.Appendf(nil, "%d %d %q %q %q", setup, size, t.Args, t.Files, t.Env)
	if s != byItself {
		key = fmt.Appendf(key, " %q", t.Then)
	}
	sum := sha256.Sum256(key)
	return fmt.Sprintf("%s/%s-%s-%x.json", t.Release, t.Component, s, sum[:12])
}
