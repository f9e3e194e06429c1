package parity

import (
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/kubevet/kubevet/engine/internal/catalog"
)

// object is a mapping of decoded JSON data.
type object = map[string]any

const separator = "---\n"

func parseDocuments(text string) ([]object, error) {
	var documents []object
	for part := range strings.SplitSeq(text, separator) {
		var document object
		if err := yaml.Unmarshal([]byte(part), &document); err != nil {
			return nil, err
		}
		documents = append(documents, document)
	}
	return documents, nil
}

func formatDocuments(documents []object) (string, error) {
	parts := make([]string, len(documents))
	for i, document := range documents {
		text, err := yaml.Marshal(document)
		if err != nil {
			return "", err
		}
		parts[i] = string(text)
	}
	return strings.Join(parts, separator), nil
}

// typeOfDocument gives the catalog's type for a document, or else the type that its values show.
func typeOfDocument(document object, release catalog.Release) *catalog.Type {
	if release.Product == catalog.EtcdProduct && document["kind"] == nil {
		return typeOfEtcdFile(catalog.EtcdKeys(catalog.Minor(release.Minor)), "")
	}
	apiVersion, _ := document["apiVersion"].(string)
	name, _ := document["kind"].(string)
	if kind, ok := catalog.KindAt(apiVersion, name, catalog.Minor(release.Minor)); ok {
		return kind.Root
	}
	return typeOfValue(document)
}

// typeOfValue describes what the catalog does not, such as the arguments of a plugin.
func typeOfValue(value any) *catalog.Type {
	switch v := value.(type) {
	case object:
		fields := map[string]*catalog.Type{}
		for name, field := range v {
			fields[name] = typeOfValue(field)
		}
		return &catalog.Type{Kind: catalog.Object, Fields: fields}
	case []any:
		return &catalog.Type{Kind: catalog.List, Elem: &catalog.Type{Kind: catalog.Any}}
	case bool:
		return &catalog.Type{Kind: catalog.Bool}
	case float64:
		return &catalog.Type{Kind: catalog.Int64}
	default:
		return &catalog.Type{Kind: catalog.String}
	}
}

// prune removes the fields that t lacks, so that one file serves several minors.
func prune(value any, t *catalog.Type) {
	if items, ok := value.([]any); ok && t.Kind == catalog.List {
		for _, item := range items {
			prune(item, t.Elem)
		}
	}
	if fields, ok := value.(object); ok && t.Kind == catalog.Object {
		for name, field := range fields {
			if t.Fields[name] == nil {
				delete(fields, name)
			} else {
				prune(field, t.Fields[name])
			}
		}
	}
}
