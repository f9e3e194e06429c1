package template_test

import (
	"testing"

	"github.com/kubevet/kubevet/engine/internal/render/template"
)

func TestASingleValueIsReadAsYAML(t *testing.T) {
	nodes := template.Vars{Values: map[string]string{"list": "[a, b]", "version": "1.30", "text": "a: b"}}.Nodes()
	if len(nodes["list"].Items) != 2 || nodes["version"].String() != "1.30" || nodes["text"].String() != "a: b" {
		t.Errorf("got %+v", nodes)
	}
}
