package eks

import (
	"testing"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
	"github.com/kubevet/kubevet/engine/internal/testkit/factstest"
)

func TestFactsAreInTheCatalog(t *testing.T) { factstest.Check(t, facts()) }

func TestToolsNameFieldsOfTheKubelet(t *testing.T) {
	for _, name := range karpenterFields {
		if !distribution.IsField(catalog.Kubelet, name) {
			t.Errorf("the kubelet has no field %s", name)
		}
	}
}
