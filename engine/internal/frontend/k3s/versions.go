package k3s

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/catalog/naming"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/locate"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/rules/suggest"
)

// A release of k3s or RKE2 shows by its suffix what it is, so it can be found wherever people state it:
// in variables, inventories, scripts and upgrade plans.

// versionSetting matches an assignment to a name that has to do with a version, with the start of its value.
var versionSetting = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)([\w.-]*(?:version|release|channel)\w*)["']?\s*[:=]\s*(?:&\w+\s+)?["']?(\S+)`)
})

// suffixedRelease matches a release or a minor's channel that says which product it is of.
var suffixedRelease = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`v1\.\d+\.\d+(?:-rc\d+)?(?:\+|%2B)(?:k3s|rke2)|update\.(?:k3s|rke2)\.io/v1-release/channels/v1\.\d+`)
})

// versionsIn finds the releases that a file states for the clusters around it. A statement whose text names
// no minor is a variable of that sort with another value, such as a template.
func versionsIn(file *source.File) (found []model.VersionStatement) {
	// A cluster that Rancher provisions has a version of its own, and so does one that a CI workflow starts.
	hidden := strings.HasPrefix(file.Path, ".") && strings.Contains(file.Path, "/")
	if hidden || !signs.ContainsAny(file.Content, []string{"k3s", "rke2", "K3S", "RKE2"}) || strings.Contains(file.Content, "provisioning.cattle.io") {
		return nil
	}
	for _, line := range file.Text().Split("\n") {
		line, _, _ = line.TrimSpace().Cut(" #")
		code := line.String()
		if strings.HasPrefix(code, "#") || strings.HasPrefix(code, "echo ") || strings.HasPrefix(code, "printf ") || productNamedIn(code) == "" {
			continue
		}
		if at := versionSetting().FindStringSubmatchIndex(code); at != nil {
			if statement, ok := statementOf(code[at[2]:at[3]], line.Slice(at[4], at[5])); ok {
				found = append(found, statement)
			}
		}
	}
	return found
}

func statementOf(name string, given source.Text) (model.VersionStatement, bool) {
	words := slices.DeleteFunc(suggest.Words(name), func(word string) bool { return word == "install" || word == "release" })
	// A bound or an earlier version is not the one that runs.
	if slices.ContainsFunc(words, func(word string) bool {
		return slices.Contains([]string{"min", "minimum", "max", "maximum", "old", "previous", "from"}, word)
	}) {
		return model.VersionStatement{}, false
	}
	if at := suffixedRelease().FindStringIndex(given.String()); at != nil {
		found := given.Slice(at[0], at[1])
		statement := model.VersionStatement{Of: productNamedIn(found.String()), Name: name, Text: naming.VersionIn(found)}
		return statement, statement.Text.Len() > 0
	}
	// Without a suffix the name must say it all: k3s_cilium_version is not the cluster's.
	product := productNamedIn(name)
	if plain := strings.Join(words, ""); product == "" || plain != string(product)+"version" && plain != string(product)+"channel" {
		return model.VersionStatement{}, false
	}
	if version := naming.VersionIn(given); version.Len() > 0 {
		given = version
	}
	return model.VersionStatement{Of: product, Name: name, Text: given}, true
}

// nearestVersions returns the statements about a product, or about either, that share the deepest folder with a file.
func nearestVersions(index *locate.Index, file string, product catalog.Component) []model.VersionStatement {
	// A role's default yields to any other value of its variable.
	isDefault := func(v model.VersionStatement) bool {
		return strings.Contains("/"+v.Text.Span().File.Path, "/defaults/")
	}
	// What a role is tested with is for that test alone.
	isOtherTest := func(v model.VersionStatement) bool {
		at := v.Text.Span().File.Path
		return strings.Contains("/"+at, "/molecule/") && path.Dir(at) != path.Dir(file)
	}
	overridden := sync.OnceValue(func() map[string]bool {
		names := map[string]bool{}
		for _, v := range index.VersionsBelow(".") {
			names[v.Name] = names[v.Name] || !isDefault(v) && !isOtherTest(v)
		}
		return names
	})
	for folder := path.Dir(file); ; folder = path.Dir(folder) {
		stated := slices.DeleteFunc(slices.Clone(index.VersionsBelow(folder)), func(v model.VersionStatement) bool {
			return product != "" && v.Of != product || catalog.MinorIn(v.Text.String()) == 0 || isOtherTest(v) || isDefault(v) && overridden()[v.Name]
		})
		if len(stated) > 0 || folder == "." || folder == "/" {
			// A script's own statement is for the nodes that it sets up.
			if own := slices.DeleteFunc(slices.Clone(stated), func(v model.VersionStatement) bool { return v.Text.Span().File.Path != file }); len(own) > 0 {
				return own
			}
			return stated
		}
	}
}

// agreed returns the first statement if all are of one minor, and else empty text.
func agreed(stated []model.VersionStatement) source.Text {
	first := stated[0].Text
	if slices.ContainsFunc(stated, func(v model.VersionStatement) bool {
		return catalog.MinorIn(v.Text.String()) != catalog.MinorIn(first.String())
	}) {
		return source.Text{}
	}
	return first
}

// productOf returns the product that some statements are all about, or "".
func productOf(stated []model.VersionStatement) catalog.Component {
	if len(stated) == 0 || slices.ContainsFunc(stated, func(v model.VersionStatement) bool { return v.Of != stated[0].Of }) {
		return ""
	}
	return stated[0].Of
}

func commonFolder(a, b string) string {
	folder := path.Dir(a)
	for folder != "." && folder != "/" && !strings.HasPrefix(b, folder+"/") {
		folder = path.Dir(folder)
	}
	return folder
}
