package judge

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/rewardkit/rewardkit/internal/workspace"
	"github.com/rewardkit/rewardkit/judge/internal/evidence"
	"github.com/rewardkit/rewardkit/judge/internal/llm"
	"github.com/rewardkit/rewardkit/schema"
)

// tries is how often a call asks for a reply that it can use.
const tries = 3

// A call puts some criteria to the model. Its outcome follows them.
type call struct {
	criteria []schema.Criterion
	files    []string

	verdicts []Verdict // one for each criterion, unless err is set
	err      error
	replies  []llm.Reply
	warnings []string
}

// A grading is one judge at work on one workspace.
type grading struct {
	*Judge
	ws       *workspace.Workspace
	settings Settings
	model    *llm.Model
	policy   Policy

	// What most calls show is read once, and only if a call starts.
	commonFiles, reference func() (exhibit, error)
}

// An exhibit is evidence as the model sees it.
type exhibit struct {
	parts    []llm.Part
	warnings []string
}

// Grade shows the workspace to the model and returns a verdict for every
// criterion. Calls start in the order of the criteria.
func (j *Judge) Grade(ctx context.Context, ws *workspace.Workspace, policy Policy) Result {
	if policy.Halt == nil {
		policy.Halt = new(Halt)
	}
	g := &grading{Judge: j, ws: ws, settings: j.Settings(), policy: policy}
	calls := j.plan()
	model, diags := j.open(g.settings)
	if diags.HasErrors() {
		for _, c := range calls {
			g.fail(c, diags)
		}
		return g.result(calls)
	}
	g.model = model
	g.commonFiles = sync.OnceValues(func() (exhibit, error) { return g.showFiles(ctx, g.settings.Files) })
	g.reference = sync.OnceValues(func() (exhibit, error) { return g.showReference(ctx) })

	var running sync.WaitGroup
	for _, c := range calls {
		if c.err = j.client.acquire(ctx, policy.Halt); c.err != nil {
			continue
		}
		running.Go(func() {
			defer j.client.release()
			if err := g.run(ctx, c); err != nil {
				g.fail(c, err)
			}
		})
	}
	running.Wait()
	return g.result(calls)
}

// plan divides the criteria among calls, keeping their order. A call with no files shows the judge's.
func (j *Judge) plan() []*call {
	criteria := j.file.Criteria
	if j.file.Judge.Mode != schema.Individual {
		return []*call{{criteria: criteria}}
	}
	calls := make([]*call, len(criteria))
	for i, c := range criteria {
		calls[i] = &call{criteria: criteria[i : i+1], files: c.Files}
	}
	return calls
}

// acquire waits for a turn to call. A call keeps its turn while it waits out a
// rate limit, which eases the load that caused it. The wait for a turn is no
// part of the call's timeout.
func (c *Client) acquire(ctx context.Context, halt *Halt) error {
	if c.slots == nil {
		return nil
	}
	select {
	case c.slots <- struct{}{}:
		return nil
	case <-halt.channel():
	case <-ctx.Done():
	}
	return stopped(ctx, halt)
}

// stopped says why no call may start, or returns nil. The context's end comes
// first: the calls that it fails go on to stop the halt.
func stopped(ctx context.Context, halt *Halt) error {
	if halt.Stopped() && ctx.Err() == nil {
		return ErrHalted
	}
	return context.Cause(ctx)
}

func (c *Client) release() {
	if c.slots != nil {
		<-c.slots
	}
}

func (g *grading) fail(c *call, err error) {
	c.err = err
	if !errors.Is(err, ErrHalted) && (g.policy.GoOn == nil || !g.policy.GoOn(err)) {
		g.policy.Halt.Stop()
	}
}

// run asks until a reply counts.
func (g *grading) run(ctx context.Context, c *call) error {
	if err := stopped(ctx, g.policy.Halt); err != nil {
		return err
	}
	request, err := g.request(ctx, c)
	if err != nil {
		return err
	}
	var flaw error
	for range tries {
		reply, err := g.model.Ask(ctx, g.client.http, request)
		if err != nil {
			return err
		}
		c.replies = append(c.replies, reply)
		c.warnings = append(c.warnings, reply.Warnings...)
		if reply.Unfinished != "" {
			flaw = errors.New(reply.Unfinished)
		} else if c.verdicts, flaw = readReply(reply.Text, c.criteria); flaw == nil {
			return nil
		}
	}
	return fmt.Errorf("no valid answer in %d tries; in the last, %s", tries, g.model.Redact(flaw.Error()))
}

func (g *grading) request(ctx context.Context, c *call) (llm.Request, error) {
	reference, err := g.reference()
	if err != nil {
		return llm.Request{}, err
	}
	var submission exhibit
	if len(c.files) > 0 {
		submission, err = g.showFiles(ctx, c.files)
	} else {
		submission, err = g.commonFiles()
	}
	if err != nil {
		return llm.Request{}, err
	}
	c.warnings = slices.Concat(submission.warnings, reference.warnings)

	const maxSeconds = 1e9 // within the range of a Duration
	return llm.Request{
		System:  instructions(g.template, c.criteria, g.settings.Reference != ""),
		User:    slices.Concat(reference.parts, submission.parts),
		Format:  llm.Format(g.settings.ResponseFormat),
		Schema:  replySchema(c.criteria),
		Effort:  g.settings.ReasoningEffort,
		Timeout: time.Duration(min(g.settings.Timeout, maxSeconds) * float64(time.Second)),
		Stop:    g.policy.Halt.channel(),
	}, nil
}

func (g *grading) showFiles(ctx context.Context, files []string) (exhibit, error) {
	bundle, err := evidence.Submission(ctx, g.ws, files)
	if err != nil {
		return exhibit{}, err
	}
	shown := exhibit{[]llm.Part{{Text: bundle.Fence(evidence.SubmissionTag)}}, bundle.Warnings}
	if len(files) == 0 {
		shown.warnings = append(shown.warnings, "the judge names no files, so the model sees nothing of the submission")
	}
	return shown, nil
}

func (g *grading) showReference(ctx context.Context) (exhibit, error) {
	if g.settings.Reference == "" {
		return exhibit{}, nil
	}
	bundle, err := evidence.Reference(ctx, g.ws, g.dir, g.settings.Reference)
	if err != nil {
		return exhibit{}, fmt.Errorf("reference %w", err)
	}
	shown := exhibit{parts: []llm.Part{{Text: bundle.Fence(evidence.ReferenceTag)}}}
	for _, warning := range bundle.Warnings {
		shown.warnings = append(shown.warnings, "reference "+warning)
	}
	return shown, nil
}

// result joins the outcomes of calls, and removes credentials from what the model wrote.
func (g *grading) result(calls []*call) Result {
	var (
		result  Result
		outputs []string
		warned  = map[string]bool{}
	)
	for _, c := range calls {
		for i := range c.criteria {
			verdict := Verdict{Err: c.err}
			if c.err == nil {
				verdict = c.verdicts[i]
				verdict.Reasoning = g.model.Redact(verdict.Reasoning)
			}
			result.Verdicts = append(result.Verdicts, verdict)
		}
		for _, reply := range c.replies {
			result.Usage.add(reply.Usage)
		}
		if n := len(c.replies); n > 0 {
			outputs = append(outputs, g.model.Redact(c.replies[n-1].Text))
		}
		for _, warning := range c.warnings {
			if !warned[warning] {
				warned[warning] = true
				result.Warnings = append(result.Warnings, g.model.Redact(warning))
			}
		}
	}
	result.Output = strings.Join(outputs, "\n\n")
	if len(outputs) > 0 {
		result.Usage.Models = map[string]Tokens{g.settings.Model: result.Usage.Tokens}
	}
	return result
}
