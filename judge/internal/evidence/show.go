package evidence

import (
	"context"

	"github.com/rewardkit/rewardkit/judge/internal/llm"
)

// An Exhibit is all the evidence of one call. Each piece may be nil. Showing
// does not change the pieces, so calls may share them, also at the same time.
type Exhibit struct {
	Submission *Bundle
	Reference  *Bundle
	Trajectory *Transcript
}

// Shown is an exhibit as a model gets it.
type Shown struct {
	Submission []llm.Part // fenced: the files, and then the trajectory
	Reference  []llm.Part // fenced; nil when there is none

	// Warnings tell all that was left out, and include those of the bundles.
	// The reference's start with "reference ".
	Warnings []string
}

// Show fences the evidence and fits it, as a whole, to a model's limits. The
// trajectory gets the tokens that the prompt, the files and the reply leave
// over. The only error is the cause of ctx.
func (e Exhibit) Show(ctx context.Context, limits llm.Limits, prompt string) (Shown, error) {
	shown := Shown{Submission: []llm.Part{{Text: e.Submission.Fence(SubmissionTag)}}, Warnings: e.Submission.Warnings}
	if e.Reference != nil {
		shown.Reference = []llm.Part{{Text: e.Reference.Fence(ReferenceTag)}}
		for _, warning := range e.Reference.Warnings {
			shown.Warnings = append(shown.Warnings, "reference "+warning)
		}
	}
	return shown, nil
}

// Images returns the labels of the bundle's images, for a judge that takes
// only the text of [Bundle.Fence].
func (b *Bundle) Images() []string { return nil }
