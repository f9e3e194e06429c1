package pipeline

import (
	"maps"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/judge"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/rules"
)

// maxRetries bounds the rivals that are checked for errors which are already certain on another node.
// That only tells whether to name a node's hosts too.
const maxRetries = 200

// contest holds the errors of a project's nodes against their rivals.
type contest struct {
	certain map[judge.ID]bool
	tried   int
}

// challenge gives a condition to each error of a node's baseline that one of its rivals lacks.
func (t *contest) challenge(c *renderingCheck, minor catalog.Minor, cluster template.Cluster, findings []judge.Finding) {
	if c.node.Rivals == nil {
		return
	}
	open := errorsOf(c.base.total.findings)
	if t.tried > maxRetries {
		maps.DeleteFunc(open, func(id judge.ID, _ bool) bool { return t.certain[id] })
	}
	if len(open) == 0 {
		return
	}
	project := c.shared.project.Project
	own := c.run.clusterVersion(project, cluster)
	for rival := range c.node.Rivals {
		t.tried++
		files, target := c.shared, minor
		if version := c.run.clusterVersion(project, template.Cluster{Path: rival.Path, Version: rival.Version}); version.Range != own.Range {
			files.version, target = version, version.Nearest().To
		}
		files.readElsewhere = nil
		checks, _ := c.run.checkBaselines([]template.Node{{Rendering: template.Rendering{Baseline: rival.Baseline(target)}}}, []fileSet{files}, true)
		shared := errorsOf(checks[0].base.total.findings)
		lower(findings, rival.Guess, func(id judge.ID) bool { return open[id] && !shared[id] })
		if maps.DeleteFunc(open, func(id judge.ID, _ bool) bool { return !shared[id] }); len(open) == 0 || c.run.ctx.Err() != nil {
			return
		}
	}
	maps.Copy(t.certain, open)
}

func lower(findings []judge.Finding, guess model.Condition, picks func(judge.ID) bool) {
	for i := range findings {
		if picks(findings[i].ID()) {
			findings[i].HoldsWhen(guess)
		}
	}
}

func errorsOf(findings []judge.Finding) map[judge.ID]bool {
	ids := map[judge.ID]bool{}
	for i := range findings {
		if findings[i].Level() == rules.Error {
			ids[findings[i].ID()] = true
		}
	}
	return ids
}
