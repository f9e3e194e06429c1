package k3s

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/locate"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/rules/suggest"
)

// A release of k3s or RKE2 shows by its suffix what it is, so it can be found wherever people state it:
// in variables, inventories, scripts and upgrade plans.

// statedRelease matches a setting whose name has to do with a version, and whose value is a release or a minor's channel.
var statedRelease = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)([\w.-]*(?:version|release|channel)\w*)["']?\s*[:= ][^#]*?(?:(v1\.\d+\.\d+)(?:-rc\d+)?(?:\+|%2B)(k3s|rke2)|update\.(k3s|rke2)\.io/v1-release/channels/(v1\.\d+))`)
})

// versionsIn finds the releases that a file states for the clusters around it.
func versionsIn(file *source.File) (found []model.VersionStatement) {
	// A cluster that Rancher provisions has a version of its own, and so does one that a CI workflow starts.
	if !signs.ContainsAny(file.Content, []string{"k3s", "rke2"}) || strings.Contains(file.Content, "provisioning.cattle.io") || strings.HasPrefix(file.Path, ".") && strings.Contains(file.Path, "/") {
		return nil
	}
	for _, line := range file.Text().Split("\n") {
		code, _, _ := strings.Cut(" "+line.String(), " #")
		if !strings.Contains(code, "v1.") {
			continue
		}
		at := statedRelease().FindStringSubmatchIndex(code[min(1, len(code)):])
		if at == nil {
			continue
		}
		group := func(a, b int) source.Text { return line.Slice(max(at[2*a], at[2*b]), max(at[2*a+1], at[2*b+1])) }
		name := group(1, 1).String()
		// A bound or an earlier version is not the one that runs.
		if !slices.ContainsFunc(suggest.Words(name), func(word string) bool {
			return slices.Contains([]string{"min", "minimum", "max", "maximum", "old", "previous", "from"}, word)
		}) {
			found = append(found, model.VersionStatement{Of: catalog.Component(strings.ToLower(group(3, 4).String())), Name: name, Text: group(2, 5)})
		}
	}
	return found
}

// nearestVersions returns the statements about a product, or about either, that share the deepest folder with a file.
func nearestVersions(index *locate.Index, file string, product catalog.Component) []model.VersionStatement {
	ofProduct := func(v model.VersionStatement) bool { return product == "" || v.Of == product }
	for folder := path.Dir(file); ; folder = path.Dir(folder) {
		stated := slices.DeleteFunc(slices.Clone(index.VersionsBelow(folder)), func(v model.VersionStatement) bool { return !ofProduct(v) || isOverridden(index, v) })
		if len(stated) > 0 || folder == "." || folder == "/" {
			// A script's own statement is for the nodes that it sets up.
			if own := slices.DeleteFunc(slices.Clone(stated), func(v model.VersionStatement) bool { return v.Text.Span().File.Path != file }); len(own) > 0 {
				return own
			}
			return stated
		}
	}
}

// isOverridden reports whether a statement is a role's default, and the tree gives the variable another value.
func isOverridden(index *locate.Index, v model.VersionStatement) bool {
	isDefault := func(v model.VersionStatement) bool {
		return strings.Contains("/"+v.Text.Span().File.Path, "/defaults/")
	}
	return isDefault(v) && slices.ContainsFunc(index.VersionsBelow("."), func(other model.VersionStatement) bool { return other.Name == v.Name && !isDefault(other) })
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
