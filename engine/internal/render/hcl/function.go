package hcl

import (
	"path"
	"strings"
	"sync"

	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

var builtins struct {
	once   sync.Once
	byName map[string]builtin
}

// functions returns the functions that are evaluated, other than try and can.
func functions() map[string]builtin {
	builtins.once.Do(func() { builtins.byName = declareFunctions() })
	return builtins.byName
}

func declareFunctions() map[string]builtin {
	all := map[string]builtin{}
	declare := func(names string, apply func(*call) eval.Value, result eval.Kind, parameters ...parameter) {
		for name := range strings.FieldsSeq(names) {
			all[name] = builtin{apply, result, parameters}
		}
	}

	declare("lookup", lookup, eval.Unknown, table, anything, anything|optional)
	declare("coalesce coalescelist", coalesce, eval.Unknown, anything, anything|repeated)
	declare("sensitive nonsensitive ephemeralasnull", func(c *call) eval.Value { return c.args[0] }, eval.Unknown, anything)
	declare("tostring", cast, eval.String, anything)
	declare("tonumber", cast, eval.Int, anything)
	declare("tobool", cast, eval.Bool, anything)
	declare("tolist toset", cast, eval.List, anything)
	declare("tomap", cast, eval.Map, anything)

	declare("list", func(c *call) eval.Value { return c.list(c.args, false) }, eval.List, anything|repeated)
	declare("map", pairs, eval.Map, anything|repeated)
	declare("merge", merge, eval.Map, anything|repeated)
	declare("keys values", keysOrValues, eval.List, table)
	declare("zipmap", zipmap, eval.Map, list, list)
	declare("transpose", transpose, eval.Map, table)
	declare("length", length, eval.Int, anything)
	declare("concat", concat, eval.List, list, list|repeated)
	declare("flatten", flatten, eval.List, list)
	declare("compact", compact, eval.List, list)
	declare("distinct", distinctItems, eval.List, list)
	declare("sort", sortItems, eval.List, list)
	declare("reverse", reverse, eval.List, list)
	declare("element", element, eval.Unknown, closed, integer)
	declare("slice", slice, eval.List, closed, integer, integer)
	declare("chunklist", chunklist, eval.List, closed, integer)
	declare("one", one, eval.Unknown, closed)
	declare("index", index, eval.Int, closed, anything)
	declare("contains", contains, eval.Bool, list, anything)
	declare("alltrue anytrue", allOrAny, eval.Bool, list)
	declare("sum", sum, eval.Int, closed)
	declare("setunion", setUnion, eval.List, list, list|repeated)
	declare("setintersection", setFilter, eval.List, closed, closed|repeated)
	declare("setsubtract", setFilter, eval.List, closed, closed)
	declare("setproduct", setProduct, eval.List, list, list, list|repeated)

	declare("join", join, eval.String, text, list, list|repeated)
	declare("split", split, eval.List, word, text)
	declare("format", format, eval.String, text, anything|repeated)
	declare("formatlist", formatList, eval.List, text, anything|repeated)
	declare("indent", indent, eval.String, integer, text)
	declare("replace", replace, eval.String, text, word, text)
	declare("regex", regex, eval.Unknown, word, word)
	declare("regexall", regex, eval.List, word, word)
	declare("trimspace chomp", trim, eval.String, text)
	declare("trim trimprefix trimsuffix", trim, eval.String, text, word)
	declare("lower", recase(strings.ToLower), eval.String, text)
	declare("upper", recase(strings.ToUpper), eval.String, text)
	declare("substr", substr, eval.String, word, integer, integer)
	declare("startswith endswith strcontains", hasPart, eval.Bool, text, word)
	declare("title", fromLibrary(stdlib.TitleFunc), eval.String, word)
	declare("strrev", fromLibrary(stdlib.ReverseFunc), eval.String, word)

	declare("min", fromLibrary(stdlib.MinFunc), eval.Int, number, number|repeated)
	declare("max", fromLibrary(stdlib.MaxFunc), eval.Int, number, number|repeated)
	declare("abs", fromLibrary(stdlib.AbsoluteFunc), eval.Int, number)
	declare("floor", fromLibrary(stdlib.FloorFunc), eval.Int, number)
	declare("ceil", fromLibrary(stdlib.CeilFunc), eval.Int, number)
	declare("signum", fromLibrary(stdlib.SignumFunc), eval.Int, number)
	declare("pow", fromLibrary(stdlib.PowFunc), eval.Int, number, number)
	declare("log", fromLibrary(stdlib.LogFunc), eval.Int, number, number)
	declare("parseint", parseInt, eval.Int, word, integer)
	declare("range", fromLibrary(stdlib.RangeFunc), eval.List, number, number|repeated)

	declare("cidrhost", cidrHost, eval.String, word, integer)
	declare("cidrnetmask", cidrNetmask, eval.String, word)
	declare("cidrsubnet", cidrSubnet, eval.String, word, integer, integer)
	declare("cidrsubnets", cidrSubnets, eval.List, word, integer|repeated)

	declare("yamlencode", func(c *call) eval.Value { return c.string(YAML(c.Run, c.args[0])) }, eval.String, anything)
	declare("jsonencode", func(c *call) eval.Value { return c.string(JSON(c.Run, c.args[0])) }, eval.String, anything)
	declare("yamldecode jsondecode", decode, eval.Unknown, text)
	declare("csvdecode", fromLibrary(stdlib.CSVDecodeFunc), eval.List, word)
	declare("base64encode base64gzip urlencode", func(c *call) eval.Value { return c.encode(c.args[0].Text) }, eval.String, text)
	declare("md5 sha1 sha256 sha512", digest, eval.String, word)
	declare("base64decode", base64Decode, eval.String, word)

	declare("file filebase64", file, eval.String, text)
	declare("templatefile", templateFile, eval.String, text, table)
	declare("templatestring", templateString, eval.String, text, table)
	declare("fileexists", fileExists, eval.Bool, word)
	declare("fileset", fileSet, eval.List, word, word)
	declare("basename", onPath(path.Base), eval.String, word)
	declare("dirname", onPath(path.Dir), eval.String, word)
	// A path stays relative to the tree, since it is only good for naming one of its files.
	declare("abspath", onPath(path.Clean), eval.String, word)
	declare("pathexpand", pathExpand, eval.String, word)
	return all
}

// fromLibrary is for a function of known scalars whose result has no characters of its arguments.
func fromLibrary(f function.Function) func(*call) eval.Value {
	return func(c *call) eval.Value { return c.compute(f, c.args, c.at) }
}

func parseInt(c *call) eval.Value {
	if c.args[0].Text.Len() > maxNumber {
		return c.opaque()
	}
	return c.compute(stdlib.ParseIntFunc, c.args, c.at)
}

// cast is tostring and its like.
func cast(c *call) eval.Value {
	v := c.args[0]
	if _, ok := unified(c.Run, membersOf(v)); !ok {
		return c.refuse()
	}
	return c.convert(v, reference{names: []string{strings.TrimPrefix(c.name, "to")}})
}
