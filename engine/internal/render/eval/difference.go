package eval

import (
	"crypto/sha256"
	"fmt"

	"github.com/kubevet/kubevet/engine/internal/render/template"
)

// fingerprint is equal for variants that make the same changes.
func fingerprint(variant template.Variant) string {
	sum := sha256.New()
	fmt.Fprintln(sum, variant.Undecided, variant.OnlyTestsGuess, variant.Removed)
	for _, output := range variant.Outputs {
		fmt.Fprintln(sum, output.ID, output.Install, output.Text.Len(), output.Text.String())
	}
	return string(sum.Sum(nil))
}
