package catalog

import (
	"embed"
	"strings"
)

// curated holds the tables that are kept by hand. A line is a key and its attributes, parted by
// tabs, or a comment that starts with "#". The rows are in no particular order.
//
//go:embed curated
var curated embed.FS

// readCurated decodes every row of the named curated table, in the order of the file.
func readCurated[T any](name string, decode func(row) T) []T {
	text, _ := curated.ReadFile("curated/" + name + ".tsv")
	var decoded []T
	for line := range strings.Lines(string(text)) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			key, attributes, _ := strings.Cut(line, "\t")
			decoded = append(decoded, decode(row{key: key, value: attributes}))
		}
	}
	return decoded
}
