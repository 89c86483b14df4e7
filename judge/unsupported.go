package judge

import (
	"github.com/rewardkit/rewardkit/internal/diag"
	"github.com/rewardkit/rewardkit/judge/internal/evidence"
	"github.com/rewardkit/rewardkit/schema"
)

// unsupported refuses what a judge file may say and this package cannot do
// yet. Grading without it would give a reward that the author did not ask for.
// It also reports whether the model itself is one that can be called.
func (j *Judge) unsupported(model string) (diags diag.List, callable bool) {
	config := j.file.Judge
	refuse := func(key, what string) {
		diags.Errorf(config.Pos(key), "%s is not supported yet", what)
	}

	switch {
	case kindOf(model) != KindLLM:
		refuse("judge", "the judge "+model)
	default:
		callable = true
	}

	if config.Samples > 1 {
		refuse("samples", "samples above 1")
	}
	if config.Guard != "off" {
		refuse("guard", "guard")
	}
	if config.OnError != "fail" {
		refuse("on_error", `on_error = "`+config.OnError+`"`)
	}
	if config.Trajectory != "" {
		refuse("atif-trajectory", "atif-trajectory")
	}

	checkPaths := func(table schema.Table, key string, paths ...string) {
		for i, path := range paths {
			if err := evidence.Unsupported(path); err != nil {
				diags.Errorf(table.Pos(key, i), "%v", err)
			}
		}
	}
	checkPaths(config.Table, "files", config.Files...)
	checkPaths(config.Table, "reference", config.Reference)
	for _, c := range j.file.Criteria {
		checkPaths(c.Table, "files", c.Files...)
	}
	return diags, callable
}
