// Package paths answers questions about the clean, slash-separated paths of a tree.
package paths

import (
	"slices"
	"strings"
)

// Below returns the part of a sorted list that lies inside a folder other than the root.
func Below(sorted []string, folder string) []string {
	start, _ := slices.BinarySearch(sorted, folder+"/")
	end, _ := slices.BinarySearch(sorted, folder+"0") // the character after the slash
	return sorted[start:end]
}

// SharedStart counts the leading names that two paths have in common.
func SharedStart(a, b string) (count int) {
	left, right := strings.Split(a, "/"), strings.Split(b, "/")
	for count < min(len(left), len(right)) && left[count] == right[count] {
		count++
	}
	return count
}
