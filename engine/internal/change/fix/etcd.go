package fix

import (
	"errors"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/change/edit"
	"github.com/kubevet/kubevet/engine/internal/join/effective"
	"github.com/kubevet/kubevet/engine/internal/join/setting"
	"github.com/kubevet/kubevet/rules"
)

var (
	errEnvironment = errors.New("it is a variable, which other programs may read too")
	errBesideFile  = errors.New("etcd would ignore a flag beside its configuration file")
)

// isVariable reports whether an environment variable gives a setting.
func (p *planner) isVariable(o setting.Origin) bool {
	prefix := p.Name.Descriptor().EnvPrefix
	return prefix != "" && o.Words == nil && o.Parent == nil && strings.HasPrefix(o.Name, prefix)
}

// editVariable changes a variable's value. Its name stays, as nothing shows what else reads it.
func (p *planner) editVariable(o setting.Origin, e rules.Edit) error {
	text, err := flagText(e.Value)
	if e.Op != rules.OpSet || err != nil {
		return errEnvironment
	}
	p.change.reach.adds = true
	p.mayChange(o)
	p.mayHarm(errEnvironment)
	return p.take(edit.ReplaceValue(o.Value, text))
}

// readsEtcdFile reports whether the component is an etcd that takes no flags.
func (p *planner) readsEtcdFile() bool {
	return p.Name == catalog.Etcd && p.Root.Get(effective.Flags, p.Name.Descriptor().ConfigFlag) != nil
}
