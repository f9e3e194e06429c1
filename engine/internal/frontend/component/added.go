package component

import (
	"fmt"
	"path"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
)

// readAdded checks the fields that a step adds to the kubelet's configuration.
func readAdded(r *frontend.Reader, file *model.File) bool {
	extension := path.Ext(file.Name)
	named := strings.HasSuffix(file.Install, "/kubelet/config"+extension) || file.Name == "kubelet-config"+extension
	if h := frontend.Skim(file.Text.String()); !named || !signs.NamesDocuments(extension) || h.Kind != "" && h.APIVersion != "" {
		return false
	}
	kind := catalog.Kubelet.ConfigKind()
	apiVersion := catalog.Kubelet.Descriptor().ConfigGroup + "/v1beta1"
	fields := frontend.AddedFields(file.Text, func(key string) bool { return len(catalog.FieldHistory(apiVersion, kind, key)) > 0 })
	if fields.Len() > 0 {
		header := source.Mapped(fmt.Sprintf("apiVersion: %s\nkind: %s\n", apiVersion, kind), file.Text.Slice(0, 0).Span())
		file.Format, file.Text = model.Documents, source.Concat(header, fields)
		r.ReadDocuments(file)
	}
	return true
}
