package engine

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/rewardkit/rewardkit/engine/internal/suite"
	"github.com/rewardkit/rewardkit/judge"
	"github.com/rewardkit/rewardkit/scoring"
)

// startJudges starts the waiting judges whose scores are needed, and skips
// those behind closed gates, or all of them after an error.
func (e *evaluation) startJudges(ctx context.Context) {
	if len(e.waiting) == 0 {
		return
	}
	demands := e.plan.Tree.Demands()
	// With nothing left running, a gate can only be undecided because its score overflowed.
	stuck := e.checksLeft == 0 && e.judgesRunning == 0 &&
		!slices.ContainsFunc(e.waiting, func(j suite.Judge) bool { return demands[j.Node] == scoring.Needed })

	e.waiting = slices.DeleteFunc(e.waiting, func(j suite.Judge) bool {
		switch demand := demands[j.Node]; {
		case demand == scoring.Unneeded || e.halt.Stopped() || stuck:
			for i := range j.Node.Criteria {
				j.Node.Criteria[i].Skipped = true
			}
		case demand == scoring.Needed:
			e.judgesRunning++
			go e.runJudge(ctx, j)
		default:
			return false
		}
		return true
	})
}

func (e *evaluation) runJudge(ctx context.Context, j suite.Judge) {
	start := time.Now()
	result := j.Grade(ctx, e.workspace, judge.Policy{Halt: &e.halt, GoOn: e.scoresZero})
	took := time.Since(start)

	e.finished <- func() {
		e.judgesRunning--
		j.Node.Notes.JudgeOutput, j.Node.Notes.Usage = &result.Output, result.Usage
		for _, warning := range result.Warnings {
			e.warn(j.Node, j.Pos, warning)
		}
		criteria := j.Criteria()
		for i, verdict := range result.Verdicts {
			c := &j.Node.Criteria[i]
			if errors.Is(verdict.Err, judge.ErrHalted) {
				c.Skipped = true
				continue
			}
			c.DurationMS = milliseconds(took)
			if verdict.Err != nil {
				e.fail(c, criteria[i].Pos(), verdict.Err)
				continue
			}
			c.Value, c.Raw, c.Reasoning = new(scoring.Number(verdict.Score)), spelled(verdict.Raw), verdict.Reasoning
		}
	}
}
