// Package judge has a model grade a submission against a rubric.
package judge

import (
	"context"

	"github.com/rewardkit/rewardkit/internal/diag"
	"github.com/rewardkit/rewardkit/internal/proc"
	"github.com/rewardkit/rewardkit/internal/workspace"
	"github.com/rewardkit/rewardkit/schema"
)

// Options configure a [Client].
type Options struct {
	// Env holds the run's variables. It is required.
	Env *proc.Env

	// MaxRequests limits the model requests in flight, over all judges. 0 is unlimited.
	MaxRequests int

	// Judge replaces every file's [judge].judge. It defaults to $REWARDKIT_JUDGE.
	Judge string
}

// A Client holds what the judges of a run share. It is safe for concurrent use.
type Client struct{ opts Options }

// NewClient returns a client. It costs nothing until a judge is called.
func NewClient(opts Options) *Client { return &Client{opts} }

// Close releases idle connections.
func (c *Client) Close() {}

// Load prepares the judge that file describes; path is where the file is, and
// is absolute. It needs no key. The judge is never nil, even for a faulty
// file, so that its criteria can be listed.
func (c *Client) Load(file *schema.JudgeFile, path string) (*Judge, diag.List) {
	return &Judge{file}, nil
}

// A Judge is a rubric and the model that answers it. It is safe for concurrent use.
type Judge struct{ file *schema.JudgeFile }

// Criteria returns the judge's criteria, in the order of its file.
func (j *Judge) Criteria() []schema.Criterion { return j.file.Criteria }

// Kind returns "llm", "agent" or "jev".
func (j *Judge) Kind() string { return "llm" }

// Settings returns the settings in force.
func (j *Judge) Settings() Settings { return Settings{} }

// Ready reports what keeps the judge from being called here: a missing key, an
// unknown provider, a setting that is not supported. It makes no request. Call
// it after check files have loaded, since they may set variables, and not at
// all for a judge that is skipped.
func (j *Judge) Ready() diag.List {
	return diag.List{{Pos: j.file.Pos(), Msg: "judges cannot be called yet"}}
}

// Grade shows the workspace to the model and returns a verdict for every criterion.
func (j *Judge) Grade(ctx context.Context, ws *workspace.Workspace, policy Policy) Result {
	return Result{}
}
