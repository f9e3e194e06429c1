package eval

import (
	"crypto/sha256"
	"fmt"

	"github.com/kubevet/kubevet/engine/internal/render/template"
)

// compare adds to a variant how a job's outputs differ from those of the baseline.
func compare(variant *template.Variant, baseline, outputs []template.Output) {
	old := make(map[string]template.Output, len(baseline))
	for _, output := range baseline {
		old[output.ID] = output
	}
	for _, output := range outputs {
		before, found := old[output.ID]
		delete(old, output.ID)
		if !found || before.Install != output.Install || before.Text.String() != output.Text.String() {
			variant.Outputs = append(variant.Outputs, output)
		}
	}
	for _, output := range baseline {
		if _, gone := old[output.ID]; gone {
			variant.Removed = append(variant.Removed, output.ID)
		}
	}
}

// fingerprint is equal for variants that make the same changes.
func fingerprint(variant template.Variant) string {
	sum := sha256.New()
	fmt.Fprintln(sum, variant.Undecided, variant.OnlyTestsGuess, variant.Removed)
	for _, output := range variant.Outputs {
		fmt.Fprintln(sum, output.ID, output.Install, output.Text.Len(), output.Text.String())
	}
	return string(sum.Sum(nil))
}
