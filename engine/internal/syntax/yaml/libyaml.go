package yaml

import (
	"regexp"
	"strings"
	"sync"

	goyaml "go.yaml.in/yaml/v3"
)

// The Go parsers are ports of an old libyaml. Today's also takes the escape \/,
// a question mark inside a value between brackets, and %YAML 1.2. Private-use
// characters stand in for the first two while a text is parsed, one for each
// character, so that columns stay as they are.
const (
	slashMask    = "\ue010\ue011"
	questionMask = "\ue012"
)

var newerSyntax = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\\[\\/]|[^\s\[{,:?-] *\?+|(?m:^%YAML 1\.2)`) })

// composeAsLibyaml is [compose] for a program that has libyaml 0.2.5.
func composeAsLibyaml(src string) (*goyaml.Node, *syntaxFault) {
	masks := strings.NewReplacer(`\/`, slashMask, "?", questionMask, "1.2", "1.1")
	masked := newerSyntax().ReplaceAllStringFunc(src, masks.Replace)
	document, fault := compose(masked)
	if fault != nil {
		original := func(at int) int { return len(unmask(masked[:at], `\`)) }
		fault.at, fault.tokenStart = original(fault.at), original(fault.tokenStart)
		return nil, fault
	}
	unmaskValues(document)
	return document, nil
}

func unmaskValues(node *goyaml.Node) {
	backslash := `\`
	if node.Style&goyaml.DoubleQuotedStyle != 0 {
		backslash = ""
	}
	node.Value = unmask(node.Value, backslash)
	for _, child := range node.Content {
		unmaskValues(child)
	}
}

func unmask(s, backslash string) string {
	return strings.ReplaceAll(strings.ReplaceAll(s, slashMask, backslash+"/"), questionMask, "?")
}
