package helper

var _ = unary("repeats", repeats)

// repeats gives a pair of indexes for each duplicate string: its own, and that of its first occurrence.
func repeats(items []any) ([]any, bool) {
	pairs, seen := []any{}, map[string]int64{}
	for i, item := range items {
		text, ok := item.(string)
		if !ok {
			continue
		}
		if first, ok := seen[text]; ok {
			pairs = append(pairs, []any{int64(i), first})
		} else {
			seen[text] = int64(i)
		}
	}
	return pairs, true
}
