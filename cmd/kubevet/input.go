package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kubevet/kubevet/cmd/kubevet/internal/terminal"
	"github.com/kubevet/kubevet/engine"
	"github.com/kubevet/kubevet/rules"
)

// maxInput bounds what is read from standard input and from the files that flags name.
const maxInput = 64 << 20

// inputFlags say what to read. Each command registers those that it takes.
type inputFlags struct {
	root, config, kubeVersion, stdinFilename    string
	exclude, policies, profiles, varFiles, vars []string
}

// addRuleFlags adds the flags that decide which rules there are.
func (f *inputFlags) addRuleFlags(cmd *cobra.Command) {
	f.addRootFlags(cmd)
	cmd.Flags().StringArrayVar(&f.policies, "policy", nil, "also run the Rego and CEL rules in `DIR` (repeatable)")
	cmd.Flags().StringSliceVar(&f.profiles, "profile", nil, "also run the rules of the profile `NAME`, such as cis (repeatable)")
	completeFolders(cmd, "policy")
	completeFrom(cmd, "profile", func() []string { return []string{"cis"} })
}

func (f *inputFlags) addRootFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.root, "root", "", "join files across `DIR` (default: the folder of .kubevet.yaml, the git work tree, or the named folder)")
	cmd.Flags().StringVar(&f.config, "config", "", "read the settings from `FILE` (default: .kubevet.yaml in the root)")
	completeFolders(cmd, "root")
}

// addTreeFlags adds the flags that decide which files are read, and with which values.
func (f *inputFlags) addTreeFlags(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.exclude, "exclude", nil, "leave out the files that `GLOB` matches, as in .gitignore (repeatable)")
	cmd.Flags().StringArrayVar(&f.varFiles, "vars", nil, "take values for templates from the YAML `FILE` (repeatable)")
	cmd.Flags().StringArrayVar(&f.vars, "var", nil, "give templates one value, as `NAME=VALUE` (repeatable)")
	cmd.Flags().StringVar(&f.stdinFilename, "stdin-filename", "", "treat standard input as the file at `PATH`")
}

func (f *inputFlags) addVersionFlag(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.kubeVersion, "kube-version", "", "the Kubernetes `VERSION`, such as 1.34 or 1.32-1.34 (default: what the settings or files say)")
	completeFrom(cmd, "kube-version", engine.KubeVersions)
}

// open finds the root of the paths, and reads the files that the flags name.
func (f *inputFlags) open(paths []string) (*engine.Workspace, engine.Options, error) {
	o := engine.Options{KubeVersion: f.kubeVersion, Exclude: f.exclude, Profiles: f.profiles}
	paths, input, err := f.readStdin(paths)
	if err != nil {
		return nil, o, err
	}
	w, err := engine.FindWorkspace(f.root, paths, input)
	if err != nil {
		return nil, o, err
	}
	o.Paths = w.Paths
	if o.Settings, err = readFile("--config", f.config); err != nil {
		return nil, o, err
	}
	for _, folder := range f.policies {
		source, err := openPolicy("--policy", folder)
		if err != nil {
			return nil, o, err
		}
		o.Policies = append(o.Policies, source)
	}
	return w, o, f.readVars(w, &o)
}

// readStdin takes "-" out of the paths.
func (f *inputFlags) readStdin(paths []string) ([]string, *engine.File, error) {
	if !slices.Contains(paths, "-") {
		if f.stdinFilename != "" {
			return nil, nil, errors.New("--stdin-filename needs the path -, which reads standard input")
		}
		return paths, nil, nil
	}
	data, err := io.ReadAll(io.LimitReader(os.Stdin, maxInput))
	if err != nil {
		return nil, nil, fmt.Errorf("standard input: %w", err)
	}
	return slices.DeleteFunc(paths, func(path string) bool { return path == "-" }), &engine.File{Name: f.stdinFilename, Data: data}, nil
}

func (f *inputFlags) readVars(w *engine.Workspace, o *engine.Options) error {
	for _, name := range f.varFiles {
		file, err := readFile("--vars", name)
		if err != nil {
			return err
		} else if file != nil {
			// Findings may lie in it, and their paths start at the root.
			file.Name = relativePath(w.Root, physicalPath(name))
			o.VarFiles = append(o.VarFiles, *file)
		}
	}
	o.Vars = map[string]string{}
	for _, assignment := range f.vars {
		name, value, ok := strings.Cut(assignment, "=")
		if !ok || name == "" {
			return errors.New("--var takes NAME=VALUE")
		}
		o.Vars[name] = value
	}
	return nil
}

// openPolicy opens a folder of rules that a flag or command names.
func openPolicy(flag, folder string) (rules.Source, error) {
	info, err := os.Stat(folder)
	if err == nil && !info.IsDir() {
		err = errors.New("not a folder")
	}
	return rules.Source{Name: filepath.ToSlash(filepath.Clean(folder)), FS: os.DirFS(folder)}, fileError(flag, folder, err)
}

// readFile reads the file that a flag names, and gives nil if it names none.
func readFile(flag, name string) (*engine.File, error) {
	if name == "" {
		return nil, nil
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, fileError(flag, name, err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxInput+1))
	if len(data) > maxInput {
		err = fmt.Errorf("larger than the limit of %d MiB", maxInput>>20)
	}
	return &engine.File{Name: name, Data: data}, fileError(flag, name, err)
}

// fileError names the flag in place of the system call.
func fileError(flag, name string, err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	if err != nil {
		return fmt.Errorf("%s %s: %w", flag, name, err)
	}
	return nil
}

// showProgress makes a run show its progress on a terminal, until stop is called.
func showProgress(o *engine.Options) (stop func()) {
	if !terminal.Is(os.Stderr) {
		return func() {}
	}
	progress := terminal.StartProgress(os.Stderr)
	o.Progress = progress.Update
	return progress.Stop
}
