package ansible

import (
	"slices"

	"github.com/kubevet/kubevet/engine/internal/base/memo"
	"github.com/kubevet/kubevet/engine/internal/render/jinja"
)

// book is a playbook with all that it imports and includes.
type book struct {
	path  string
	plays []*play
	// setters are the calls that give each variable a value with set_fact or register, and loaders those of include_vars, in order.
	setters map[string][]*call
	loaders []*loader
	// defining holds the loaders that may define each variable.
	defining memo.Map[string, []*loader]
	// groupers are the calls of group_by.
	groupers []*call
	// madeUp says that it holds what no playbook reaches, so that the order of its plays means nothing.
	madeUp bool
}

func (b *book) loadersOf(name string) []*loader {
	if len(b.loaders) == 0 {
		return nil
	}
	return b.defining.Get(name, func() []*loader { return keep(b.loaders, func(l *loader) bool { return l.mayDefine(name) }) })
}

// play is a play as a book reaches it.
type play struct {
	book *book
	// written is nil for a play that is made up.
	written *task
	// dir is the folder of its playbook.
	dir string
	// vars are its own and those of the imports that lead to it, and files are its vars_files. Both have the strongest first.
	vars  []variables
	files []*loader
	// roles are those whose variables its other tasks see, weakest first.
	roles []*roleUse
	// ran holds the calls of each role with its parameters, up to one that is sure to run. Ansible skips it the next time.
	ran map[string][]*call
	// exits are the calls of meta that end it, for a host or for all.
	exits []*call
	// ends has a call for each of its files of tasks, with the variables that are set by the end of that file.
	ends []*call
}

// call is a task as a play reaches it.
type call struct {
	*task
	// parent is the block, include, role or import around it.
	parent *call
	play   *play
	role   *roleUse
	// order is its position in the book, and epoch counts the tasks before it that may have started a component.
	order, epoch int
	// picked is the file or role that an include is followed to, if its name has tags.
	picked string
	// unreached says that it stands for a file that no task is known to include.
	unreached bool
}

// chain returns the call with those around it, outermost first.
func (c *call) chain() (chain []*call) {
	for ; c != nil; c = c.parent {
		chain = append(chain, c)
	}
	slices.Reverse(chain)
	return chain
}

// leadingTo returns an include as it leads to one file or role. The argument names that.
func (c *call) leadingTo(target, argument string) *call {
	if !jinja.HasTags(c.args.Get(argument).String()) {
		return c
	}
	picking := *c
	picking.picked = target
	return &picking
}

func (c *call) isWithin(outer *call) bool {
	for c != nil && c != outer {
		c = c.parent
	}
	return c != nil
}
