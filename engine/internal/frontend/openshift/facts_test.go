package openshift

import (
	"testing"

	"github.com/kubevet/kubevet/engine/internal/testkit/factstest"
)

func TestFactsAreInTheCatalog(t *testing.T) { factstest.Check(t, facts()) }
