package inspect

import (
	"maps"
	"slices"

	"github.com/kubevet/kubevet/cmd/catalog-gen/internal/goproc"
)

// runToFlags gives the flags, by name, of the set that parses the command line.
func runToFlags(p *goproc.Process) map[string]goproc.Value {
	// With seven words of arguments and five of results, this one leaves room for every call made later.
	p.RunTo(p.Func("spf13/pflag.(*FlagSet).parseLongArg"))
	flags := map[string]goproc.Value{}
	for _, entry := range p.At(p.Type("*pflag.FlagSet").Elem(), p.Arg(0)).Field("formal").Entries() {
		flags[entry.Key.Text()] = entry.Value.Elem()
	}
	return flags
}

func readFlags(p *goproc.Process, set map[string]goproc.Value) []Flag {
	var flags []Flag
	for _, name := range slices.Sorted(maps.Keys(set)) {
		flag := set[name]
		typeName := flag.Field("Value").CallMethod("Type", 2)
		flags = append(flags, Flag{
			Name:        name,
			Shorthand:   flag.Field("Shorthand").Text(),
			Type:        p.Text(typeName[0], typeName[1]),
			Default:     flag.Field("DefValue").Text(),
			Bare:        flag.Field("NoOptDefVal").Text(),
			Usage:       flag.Field("Usage").Text(),
			Deprecation: flag.Field("Deprecated").Text(),
			Hidden:      flag.Field("Hidden").Bool(),
		})
	}
	return flags
}

// findKubeletFields sets each flag in turn, and sees which field of the configuration follows. The
// kubelet, unlike kube-proxy and the scheduler, has no flag to write its configuration out.
func findKubeletFields(p *goproc.Process, config goproc.Value, kinds []registered, set map[string]goproc.Value, flags []Flag) {
	i := slices.IndexFunc(kinds, func(k registered) bool { return k.name == "KubeletConfiguration" })
	if i < 0 {
		p.Failf("the kubelet has no configuration kind")
		return
	}
	kind := kinds[i]
	fields := fieldsOf(kind.goType)
	convert := p.Func(schemeType + ".Convert")
	current := func() Settings {
		versioned := p.New(kind.goType)
		args := slices.Concat([]uint64{kind.scheme.Address()}, config.AsAny(), versioned.AsAny(), []uint64{0, 0})
		if p.Call(convert, 1, args...)[0] != 0 {
			p.Failf("the kubelet's configuration cannot be converted")
		}
		return kind.settings(p, versioned, fields)
	}
	before := current()
	for i, flag := range flags {
		for _, sample := range flag.Samples() {
			if set[flag.Name].Field("Value").CallMethod("Set", 1, p.NewString(sample)...)[0] != 0 {
				continue
			}
			after := current()
			flags[i].Field = flag.FieldSet(sample, before, after)
			before = after
			break
		}
	}
}
