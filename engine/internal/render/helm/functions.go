package helm

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/gotemplate"
	"github.com/kubevet/kubevet/rules/suggest"
)

// function stands in for the one define of Bitnami's library chart that values pass through. Few trees keep that chart.
func (*session) function(c gotemplate.Call) (eval.Value, bool) {
	if c.Name != "common.tplvalues.render" || len(c.Args) != 1 {
		return eval.Value{}, false
	}
	value := c.Apply("index", c.Args[0], eval.Plain("value"))
	if value.Kind != eval.String {
		value = c.Apply("toYaml", value)
	}
	return c.Apply("tpl", value, c.Apply("index", c.Args[0], eval.Plain("context"))), true
}

// unevaluated are the other functions of Helm 4.2, whose results are unknown.
const unevaluated = `and or call html js urlquery lookup fromToml toToml abbrev abbrevboth adler32sum ago b32dec b32enc bcrypt biggest
buildCustomCert camelcase chunk date dateInZone dateModify date_in_zone date_modify decryptAES derivePassword duration durationRound
encryptAES genCA genCAWithKey genPrivateKey genSelfSignedCert genSelfSignedCertWithKey genSignedCert genSignedCertWithKey getHostByName
hello htmlDate htmlDateInZone htpasswd initials isAbs now osBase osClean osDir osExt osIsAbs plural randAlpha randAlphaNum randAscii
randBytes randInt randNumeric round seq sha1sum sha512sum shuffle swapcase toDate toDecimal trimall unixEpoch untitle urlJoin urlParse
uuidv4 wrap wrapWith add1f`

var helmFunctions = sync.OnceValue(func() []string {
	return slices.Sorted(slices.Values(append(strings.Fields(unevaluated), gotemplate.Functions()...)))
})

// misspeltFunction returns why Helm refuses a template that calls a function which is a slip away from one of its own.
// Any other name may be that of a newer Helm, or of a program that embeds it.
func misspeltFunction(file *gotemplate.File) *source.Error {
	for _, name := range file.Functions {
		if _, known := slices.BinarySearch(helmFunctions(), name.String()); known || strings.HasPrefix(name.String(), "must") {
			continue
		}
		if meant, _ := suggest.Within(1, name.String(), helmFunctions()); len(meant) > len("tpl") {
			return &source.Error{Span: name.Span(), Message: fmt.Sprintf("Helm has no function %s, but it has %s", name, meant)}
		}
	}
	return nil
}
