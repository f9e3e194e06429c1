package inspect

import (
	"os"
	"slices"
	"strings"
	"testing"
)

func TestComponentsAreThoseOfTheCatalog(t *testing.T) {
	table, err := os.ReadFile("../../../../engine/internal/catalog/curated/components.tsv")
	if err != nil {
		t.Fatal(err)
	}
	var want []string
	for line := range strings.Lines(string(table)) {
		if row := strings.Fields(line); slices.Contains(row, "measured-gates") && slices.Contains(row, "product=kubernetes") {
			want = append(want, row[0])
		}
	}
	if !slices.Equal(Components(), want) {
		t.Errorf("got %v, want %v", Components(), want)
	}
}
