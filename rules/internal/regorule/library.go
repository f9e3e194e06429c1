package regorule

import (
	"fmt"
	"strings"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"
)

// Libraries are the modules that the rules of one folder share. Each is parsed once.
type Libraries struct {
	// Read gives the module that `import data.lib.NAME` stands for.
	Read   func(name string) (Module, error)
	parsed sync.Map // name to func() (*ast.Module, error)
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
			return at(imported.Location, "a rule can import only data.lib.NAME, from the file lib/NAME.rego")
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
			return nil, at(importer, err.Error())
		}
		module, err := parse(source)
		if err == nil && module.Package.Path.String() != "data.lib."+name {
			return nil, at(module.Package.Location, fmt.Sprintf("the package of this file must be lib.%s", name))
		}
		return module, err
	}))
	return load.(func() (*ast.Module, error))()
}
