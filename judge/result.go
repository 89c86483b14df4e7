package judge

import (
	"errors"

	"github.com/rewardkit/rewardkit/judge/internal/llm"
)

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
	Output   string    // the last reply of each call, in order, with a blank line between
	Usage    Usage
	Warnings []string
}

// A Verdict is the answer to one criterion, or the reason that there is none.
type Verdict struct {
	Score     float64 // from 0 to 1, after negate
	Raw       any     // the answer: "yes" or "no", an int64 or a float64
	Reasoning string
	Err       error // when set, the other fields are zero
}

// TimedOut reports whether the verdict is missing because its call timed out.
func (v Verdict) TimedOut() bool { return errors.Is(v.Err, ErrTimeout) }

// Usage sums tokens over all calls and tries. It marshals as reward-details.json has it.
type Usage struct {
	Tokens
	Models map[string]Tokens `json:"models,omitempty"` // by model string; nil when no reply came
}

// Tokens are the counts that providers report. Input includes cached tokens, and Output reasoning.
type Tokens struct {
	Input      int64 `json:"input_tokens"`
	Output     int64 `json:"output_tokens"`
	Total      int64 `json:"total_tokens"`
	CacheRead  int64 `json:"cache_read_input_tokens,omitempty"`
	CacheWrite int64 `json:"cache_creation_input_tokens,omitempty"`
	Reasoning  int64 `json:"reasoning_output_tokens,omitempty"`
}

func (t *Tokens) add(u llm.Usage) {
	t.Input += u.Input
	t.Output += u.Output
	t.Total += u.Input + u.Output
	t.CacheRead += u.CacheRead
	t.CacheWrite += u.CacheWrite
	t.Reasoning += u.Reasoning
}

// Settings are those of a judge that are in force, after overrides. They
// marshal as reward-details.json has them.
type Settings struct {
	Model           string   `json:"model"`
	ReasoningEffort string   `json:"reasoning_effort"`
	Mode            string   `json:"mode"`
	Timeout         float64  `json:"timeout"` // seconds
	Files           []string `json:"files,omitempty"`
	Reference       string   `json:"reference,omitempty"`
	PromptTemplate  string   `json:"prompt_template,omitempty"`
	ResponseFormat  string   `json:"response_format"`
}
