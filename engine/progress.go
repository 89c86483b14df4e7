package engine

import (
	"time"

	"github.com/rewardkit/rewardkit/scoring"
)

// progressInterval is the time between calls of [Options.OnProgress].
const progressInterval = 200 * time.Millisecond

// Progress tells how far an evaluation is.
type Progress struct {
	Done, Total int    // criteria
	Next        string // the name of the first that is not done
}

func (e *evaluation) progress() Progress {
	var p Progress
	count := func(c *scoring.Criterion) {
		switch p.Total++; {
		case !c.Pending():
			p.Done++
		case p.Next == "":
			p.Next = c.Name
		}
	}
	for _, check := range e.plan.Checks {
		count(check.Criterion)
	}
	for _, j := range e.plan.Judges {
		for i := range j.Node.Criteria {
			count(&j.Node.Criteria[i])
		}
	}
	e.censor.redact(&p.Next)
	return p
}
