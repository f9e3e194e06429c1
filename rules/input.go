package rules

// Input is what rules know of one component. It is safe for concurrent use.
type Input struct{ values map[string]any }

// NewInput wraps values of the types bool, int64, float64, string, nil, []any and map[string]any,
// as docs/rule-input.md lays them out. They are neither copied nor changed, and are converted only
// as far as rules read them.
func NewInput(values map[string]any) *Input { return &Input{values: values} }
