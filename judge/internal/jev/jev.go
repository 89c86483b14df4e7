// Package jev asks TypeSafe's jev, a classifier that answers questions about a
// text with numbers and gives no reasons.
//
// [Open] reads the run's variables, and [Model.Ask] puts any number of
// questions in one request. What the numbers are worth is the caller's to decide.
package jev

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/rewardkit/rewardkit/internal/proc"
	"github.com/rewardkit/rewardkit/judge/internal/llm"
)

// A Request is some questions about one text.
type Request struct {
	State     string // the text
	Questions []Question

	Timeout time.Duration   // for all attempts and the waits between them
	Stop    <-chan struct{} // once closed, no attempt starts; may be nil
}

// A Question asks yes or no or, if it has levels, which of them fits.
type Question struct {
	Name         string // unique in a request
	Instructions string
	Levels       []string // none, or at least two
}

// A Model is jev at some address, with the key to call it. It is safe for concurrent use.
type Model struct{}

// Open finds the service and its key. An empty model stands for
// $TYPESAFE_DEFAULT_MODEL, or else jev-latest. It makes no request.
func Open(model string, env *proc.Env) (*Model, error) {
	return nil, errors.New("jev is not supported yet")
}

// Ask sends a request as [llm.Model.Ask] does, with the same errors. The
// reply's Text is the body of the response, for [Answers].
func (m *Model) Ask(ctx context.Context, client *http.Client, req Request) (llm.Reply, error) {
	return llm.Reply{}, errors.New("jev is not supported yet")
}

// Answers reads the text of a reply, and returns a number for each question:
// the probability of yes, or a level counted from 0, which may be fractional.
// An answer that is missing, of the wrong type or out of range is an error.
func Answers(text string, questions []Question) ([]float64, error) {
	return nil, errors.New("jev is not supported yet")
}

// Name returns the model that is asked for.
func (m *Model) Name() string { return "" }

// Redact removes credentials from text.
func (m *Model) Redact(text string) string { return text }
