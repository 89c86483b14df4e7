package judge

import "github.com/rewardkit/rewardkit/judge/internal/llm"

// Errors that a [Verdict] may wrap. One that the context ended wraps the context's cause.
var (
	// ErrTimeout is a call that got no reply within the judge's timeout. A
	// provider that answers with errors until then is not one.
	ErrTimeout = llm.ErrTimeout

	// ErrHalted is a call that was not made, or not repeated, because of a [Halt].
	ErrHalted = llm.ErrStopped
)

// A Result is what a judge made of one workspace. No credential appears in it.
type Result struct {
	Verdicts []Verdict // one for each of [Judge.Criteria], in order

	// Guard scores 1 if the submission addresses its grader. It is nil when the guard is off.
	Guard     *Verdict
	Penalized bool // the guard flagged it, and the judge is to score at most 0

	Output   string // the last reply of each call and sample, in order, with a blank line between
	Usage    Usage
	Warnings []string
	Logs     []string // the paths of an agent's logs
}

// A Verdict is the answer to one criterion, or the reason that there is none.
type Verdict struct {
	Score     float64 // from 0 to 1, after negate
	Raw       any     // the answer: "yes" or "no", an int64 or a float64
	Reasoning string

	Err     error // when set, the fields above are zero
	Dropped bool  // the judge's settings let the score of 0 stand, despite Err

	Samples *Samples // nil unless there are several
}

// Samples are the answers that a [Verdict] is the median of.
type Samples struct {
	Scores    []*float64 // nil where a sample has no valid answer
	Valid     int
	Agreement float64 // the share of the valid ones that equal the verdict
}
