package regorule

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"
)

// Libraries are the modules that the rules of one folder share. Each is parsed once.
type Libraries struct {
	// Read gives the module that `import data.lib.NAME` stands for.
	Read   func(name string) (Module, error)
	parsed sync.Map // name to func() (*ast.Module, error)
	texts  sync.Map // name to []byte
}

// Text gives a library's source without parsing it, or nothing if it cannot be read. It must not be changed.
func (l *Libraries) Text(name string) []byte {
	text, ok := l.texts.Load(name)
	if !ok {
		source, _ := l.Read(name)
		text, _ = l.texts.LoadOrStore(name, []byte(source.Text))
	}
	return text.([]byte)
}

// Libraries names, in order, the libraries that the rule imports, directly or through others.
func (r *Rule) Libraries() []string {
	var names []string
	for _, module := range r.compiler.Modules {
		if name, ok := strings.CutPrefix(module.Package.Path.String(), "data.lib."); ok {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// addImports adds to modules the libraries that a module imports, and those that they import.
func (l *Libraries) addImports(module *ast.Module, modules map[string]*ast.Module) error {
	for _, imported := range module.Imports {
		path := imported.Path.String()
		if !strings.HasPrefix(path, "data.") {
			continue
		}
		name, ok := strings.CutPrefix(path, "data.lib.")
		if !ok {
			return errorAt(imported.Location, "a rule can import only data.lib.NAME, from the file lib/NAME.rego")
		}
		name, _, _ = strings.Cut(name, ".")
		library, err := l.get(name, imported.Location)
		if err != nil {
			return err
		}
		if file := library.Package.Location.File; modules[file] == nil {
			modules[file] = library
			if err := l.addImports(library, modules); err != nil {
				return err
			}
		}
	}
	return nil
}

func (l *Libraries) get(name string, importer *ast.Location) (*ast.Module, error) {
	load, _ := l.parsed.LoadOrStore(name, sync.OnceValues(func() (*ast.Module, error) {
		source, err := l.Read(name)
		if err != nil {
			return nil, errorAt(importer, err.Error())
		}
		module, err := parse(source)
		if err == nil && module.Package.Path.String() != "data.lib."+name {
			return nil, errorAt(module.Package.Location, fmt.Sprintf("the package of this file must be lib.%s", name))
		}
		return module, err
	}))
	return load.(func() (*ast.Module, error))()
}
