package judge

import (
	"slices"

	"github.com/rewardkit/rewardkit/internal/diag"
	"github.com/rewardkit/rewardkit/judge/internal/agent"
	"github.com/rewardkit/rewardkit/judge/internal/llm"
	"github.com/rewardkit/rewardkit/scoring"
)

// Lint is [Judge.Ready] without what depends on the machine, such as a key or an
// installed agent. It also warns of a judge that would be shown nothing.
func (j *Judge) Lint() diag.List {
	settings := j.Settings()
	diags := j.checkSettings(&settings)
	switch j.Kind() {
	case scoring.Agent:
		return append(diags, j.explain(agent.Check(j.agentConfig(settings)), settings)...)
	case scoring.LLM:
		diags.Add(j.explain(llm.Check(settings.Model), settings)...)
	}
	if settings.Trajectory == "" && !slices.ContainsFunc(j.plan(), func(c *call) bool { return len(c.files) > 0 }) {
		diags.Warnf(j.file.Judge.Pos(), noFilesWarning)
	}
	return diags
}
