// Package judge has a model grade a submission against a rubric.
//
// A run makes one [Client], which holds its connections and its limit on
// requests. [Client.Load] turns a decoded judge file into a [Judge];
// [Judge.Ready] tells, before anything runs, whether it can be called; and
// [Judge.Grade] gives a [Verdict] for each criterion.
//
// Grading is made of calls. A call puts some criteria to the model, all of them
// in batched mode and one in individual mode, along with the files that they
// concern. It has three tries at a reply that answers each of them within its
// range. A reply is never clamped, patched or guessed at: a criterion has the
// score that the model gave it, or an error.
//
// How the criteria's scores combine, and what an error does to the reward, is
// the caller's business.
package judge

import (
	"cmp"
	"net/http"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rewardkit/rewardkit/internal/diag"
	"github.com/rewardkit/rewardkit/internal/proc"
	"github.com/rewardkit/rewardkit/judge/internal/llm"
	"github.com/rewardkit/rewardkit/schema"
)

// The kinds of judge.
const (
	KindLLM   = "llm"
	KindAgent = "agent"
	KindJev   = "jev"
)

const effortVariable = "REWARDKIT_REASONING_EFFORT"

// Options configure a [Client].
type Options struct {
	// Env holds the run's variables. It is required. It is read when a judge
	// is used, not when it is loaded, since check files may set variables.
	Env *proc.Env

	// MaxRequests limits the model requests in flight, over all judges. 0 is unlimited.
	MaxRequests int

	// Judge replaces every file's [judge].judge. It defaults to $REWARDKIT_JUDGE.
	Judge string
}

// A Client holds what the judges of a run share. It is safe for concurrent use.
type Client struct {
	opts  Options
	http  *http.Client
	slots chan struct{} // one element for each call under way; nil when unlimited
}

// NewClient returns a client. It connects to nothing until a judge is called.
func NewClient(opts Options) *Client {
	c := &Client{opts: opts, http: llm.NewHTTPClient(opts.Env)}
	if opts.MaxRequests > 0 {
		c.slots = make(chan struct{}, opts.MaxRequests)
	}
	return c
}

// Close releases idle connections.
func (c *Client) Close() { c.http.CloseIdleConnections() }

// A Judge is a rubric and the model that answers it. It is safe for concurrent use.
type Judge struct {
	client   *Client
	file     *schema.JudgeFile
	dir      string // of the file
	template string
}

// Load prepares the judge that file describes; path is where the file is, and
// is absolute. It needs no key. The judge is never nil, so that the criteria of
// a faulty one can be listed; but one whose file or Load has errors must not grade.
func (c *Client) Load(file *schema.JudgeFile, path string) (*Judge, diag.List) {
	j := &Judge{client: c, file: file, dir: filepath.Dir(path), template: defaultTemplate}
	var diags diag.List
	if name := file.Judge.PromptTemplate; name != "" {
		var err error
		if j.template, err = readTemplate(j.dir, name); err != nil {
			diags.Errorf(file.Judge.Pos("prompt_template"), "the prompt template %s %v", name, err)
		}
	}
	return j, diags
}

// Criteria returns the judge's criteria, in the order of its file.
func (j *Judge) Criteria() []schema.Criterion { return j.file.Criteria }

// Kind returns KindLLM, KindAgent or KindJev.
func (j *Judge) Kind() string { return kindOf(j.Settings().Model) }

func kindOf(name string) string {
	switch {
	case slices.Contains(agents, name):
		return KindAgent
	case name == "jev":
		return KindJev
	}
	return KindLLM
}

var agents = []string{"claude-code", "codex", "fx"}

// Settings returns the settings in force.
func (j *Judge) Settings() Settings {
	config, opts := j.file.Judge, j.client.opts
	return Settings{
		Model:           cmp.Or(opts.Judge, opts.Env.Get("REWARDKIT_JUDGE"), config.Judge),
		ReasoningEffort: cmp.Or(opts.Env.Get(effortVariable), config.ReasoningEffort),
		Mode:            config.Mode,
		Timeout:         config.Timeout,
		Files:           config.Files,
		Reference:       config.Reference,
		PromptTemplate:  config.PromptTemplate,
		ResponseFormat:  config.ResponseFormat,
	}
}

// Ready reports what keeps the judge from being called here: a missing key, an
// unknown provider, a setting that is not supported. It makes no request. Call
// it after check files have loaded, since they may set variables, and not at
// all for a judge that is skipped.
func (j *Judge) Ready() diag.List {
	_, diags := j.open(j.Settings())
	return diags
}

func (j *Judge) open(settings Settings) (*llm.Model, diag.List) {
	config := j.file.Judge
	diags, callable := j.unsupported(settings.Model)
	if effort := settings.ReasoningEffort; !slices.Contains(llm.Efforts(), effort) {
		diags.Add(diag.Diagnostic{
			Pos:  config.Pos(),
			Msg:  "$" + effortVariable + " is " + effort + ", want one of " + strings.Join(llm.Efforts(), ", "),
			Near: diag.Nearest(effort, llm.Efforts()),
		})
	}
	if !callable {
		return nil, diags
	}
	model, err := llm.Open(settings.Model, j.client.opts.Env)
	if err != nil {
		d := diag.Diagnostic{Pos: config.Pos("judge"), Msg: err.Error(), Near: nearestJudge(settings.Model)}
		if settings.Model != config.Judge {
			d.Msg += " (--judge or $REWARDKIT_JUDGE chose this judge)"
		}
		diags.Add(d)
	}
	return model, diags
}

// nearestJudge mends a misspelt provider or agent, or returns "".
func nearestJudge(name string) string {
	route, id := llm.Split(name)
	if route == "" {
		return diag.Nearest(name, agents)
	}
	if near := diag.Nearest(route, llm.Routes()); near != "" && !slices.Contains(llm.Routes(), route) {
		return near + "/" + id
	}
	return ""
}
