package engine

import (
	"slices"

	"github.com/kubevet/kubevet/engine/internal/present/baseline"
	"github.com/kubevet/kubevet/rules"
)

// Result is what [Check] found. It is the same whatever the number of cores.
type Result struct {
	// Findings are in order of path and position.
	Findings []Finding `json:"findings"`
	// Notices are sentences about the run, such as which version was assumed.
	Notices []string `json:"notices"`
	Summary Summary  `json:"summary"`
	// Crashed says that kubevet itself failed on a file. A finding names the file.
	Crashed bool `json:"crashed,omitempty"`
	// Rules describes the rules that the findings name, and those that the engine
	// applies itself, in order of id.
	Rules []Rule `json:"-"`

	// carried and baselineRoot go into a new baseline.
	carried      []baseline.Entry
	baselineRoot string
}

// Summary counts what was checked and found.
type Summary struct {
	Files      int `json:"files"`
	Components int `json:"components"`
	Errors     int `json:"errors"`
	Warnings   int `json:"warnings"`
	Notes      int `json:"notes"`
	// Unchecked counts the files that were not checked, or not in full, even if
	// the findings that say so are silenced.
	Unchecked int `json:"unchecked"`
	// Suppressed and Baselined count the findings that comments and the baseline leave out.
	Suppressed int `json:"suppressed"`
	Baselined  int `json:"baselined"`
}

// Finding is one fault.
type Finding struct {
	Rule    string      `json:"rule"`
	Level   rules.Level `json:"level"`
	Message string      `json:"message"`
	// Location holds the characters to change.
	Location Location `json:"location"`
	// Related are the other places that the finding rests on.
	Related []Related `json:"related,omitempty"`
	// Component is empty for a finding about a file.
	Component string `json:"component,omitempty"`
	// Cluster is set if all the nodes that have the fault are in one cluster, and Node if only one node has it.
	Cluster string `json:"cluster,omitempty"`
	Node    string `json:"node,omitempty"`
	// Nodes lists the nodes that have the fault at this level, if there are several.
	Nodes []NodeName `json:"nodes,omitempty"`
	// KubeVersions are the minors of the target on which the finding holds.
	KubeVersions []string `json:"kubeVersions,omitempty"`
	// Condition is what leads to the branch of a template that holds the fault.
	Condition string `json:"condition,omitempty"`
	// Fingerprint identifies the finding from run to run. It does not change when
	// lines move or messages are reworded, and no secret enters it.
	Fingerprint string `json:"fingerprint"`
	// Fix is the edit that mends it, if kubevet can work one out.
	Fix *Remedy `json:"fix,omitempty"`
	// NotFixed completes "not fixed, because ..." for a finding that [Fix] had to leave.
	NotFixed string `json:"notFixed,omitempty"`
	// LineHash is the hash by which GitHub code scanning follows the finding's line.
	LineHash string `json:"-"`
}

// Related is a place with a few words on what is there.
type Related struct {
	Message  string   `json:"message"`
	Location Location `json:"location"`
}

// Location is a stretch of a file. Lines and columns count from 1, columns in
// Unicode code points, and EndColumn is the first one after the stretch.
type Location struct {
	Path      string  `json:"path"`
	Line      int     `json:"line"`
	Column    int     `json:"column"`
	EndLine   int     `json:"endLine"`
	EndColumn int     `json:"endColumn"`
	Snippet   Snippet `json:"snippet,omitzero"`
}

// Snippet is the first line of a location, cut where the location starts and
// ends. A long line is shortened.
type Snippet struct {
	Before string `json:"before"`
	Text   string `json:"text"`
	After  string `json:"after"`
}

// Reaches reports whether any finding is at least as grave as a level.
func (r *Result) Reaches(level rules.Level) bool {
	return slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Level >= level })
}
