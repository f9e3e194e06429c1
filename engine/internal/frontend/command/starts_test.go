package command

import (
	"testing"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
)

func TestSubcommandsThatStartAComponent(t *testing.T) {
	component := &catalog.Descriptor{Subcommands: []string{"server", "agent"}}
	for line, want := range map[string]bool{
		"server --debug": true, "--debug agent": true, "kubectl logs server": false, "--debug": false,
	} {
		if got := starts(component, source.Plain(line).Split(" ")); got != want {
			t.Errorf("%s: got %t", line, got)
		}
	}
	if starts(component, nil) || !starts(component, []source.Text{source.Hole("arguments", source.Span{})}) {
		t.Error("no arguments must not start it, and unknown ones may")
	}
}
