// Package engine grades a submission against a suite.
//
// [Grade] does it in one call. It is [Load], which finds every mistake in the
// suite before any criterion runs, followed by [Suite.Evaluate], which runs the
// criteria and the judges and scores them.
//
// [Export] and [Import] split a run, so that the judges are called from a
// machine that the submission never touches.
//
// A submission that falls short gets a low score. A criterion that cannot give
// a verdict, because it raises or its judge has no valid answer, is an error
// instead: the rewards that it reaches have no score.
//
// The package writes no file but agents' logs and the judge cache, and does not
// change the process's variables or current folder, so runs can share a process.
// The credentials among a run's variables are removed from all that it returns or prints.
package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/rewardkit/rewardkit/builtins"
	"github.com/rewardkit/rewardkit/engine/internal/suite"
	"github.com/rewardkit/rewardkit/internal/diag"
	"github.com/rewardkit/rewardkit/internal/proc"
	"github.com/rewardkit/rewardkit/internal/workspace"
	"github.com/rewardkit/rewardkit/judge"
	"github.com/rewardkit/rewardkit/scoring"
)

// Unlimited lifts one of the limits in [Options].
const Unlimited = -1

// The defaults of [Options].
const (
	DefaultWorkspace   = "/app"
	DefaultMaxChecks   = 8
	DefaultMaxRequests = 8
	DefaultMaxAgents   = 2
)

// Options configure a run. The zero value grades /app with the process's variables.
type Options struct {
	Workspace string

	// OutputDir is where the caller will write the reward. The submission's
	// links are not followed into it.
	OutputDir string

	// Env holds the run's variables as KEY=VALUE entries, the last of a key
	// winning. Nil stands for the process's own.
	Env []string

	// Maps move prefixes in the paths of built-ins and judges. Where the machine
	// has no /app or no /tests, those lead to the workspace and the suite.
	Maps []Map

	// Deadline, if set, is when every unfinished criterion becomes an error.
	Deadline time.Time

	// ErrorsScoreZero makes a criterion in error score 0, in place of
	// withholding the reward. It covers Deadline, but not the end of the
	// context, nor a suite that needs something which is not here.
	ErrorsScoreZero bool

	MaxChecks   int // programmatic criteria at once; 1 runs them in source order
	MaxRequests int // model requests at once
	MaxAgents   int // agent runs at once

	// Builtins are criteria in Go that check files can call like the standard
	// ones, on either engine. Each needs a Name and a Score function.
	Builtins []builtins.Builtin

	// Engine says where .py files run: "auto" (the default), "starlark" or "python".
	Engine string

	// Compat selects the rules of a release of Python rewardkit: "latest", "0.2.1"
	// or "0.1". Empty leaves it to $REWARDKIT_COMPAT, and then to the suite.
	Compat string

	Judge      string // replaces every [judge].judge
	SkipJudges bool   // judges are not called, and drop out of every reward
	Model      string // replaces every agent judge's model
	Yolo       bool   // agent runs share the workspace, unless their judge is isolated

	// JudgeCache is a folder that keeps the valid answers of models, so that the
	// same question is not paid for twice. The submission must not be able to write to it.
	JudgeCache string

	// JudgeLimits replaces MaxRequests and MaxAgents with limits that runs can share.
	JudgeLimits *judge.Limits

	// OnProgress, if set, is called a few times a second during Evaluate, on its goroutine.
	OnProgress func(Progress)

	// Stderr gets what check files print. Nil stands for the process's own.
	Stderr io.Writer
}

type (
	// A Map moves the paths below the absolute folder From to the folder To.
	Map = workspace.Map

	// A Diagnostic is an error or a warning, with its place in the suite.
	Diagnostic = diag.Diagnostic

	// Diagnostics is a list of them. As an error, it is what is wrong with a suite.
	Diagnostics = diag.List
)

// Engines lists the values of [Options.Engine].
func Engines() []string { return suite.Engines() }

// Releases lists the values of [Options.Compat].
func Releases() []string { return suite.Releases() }

// Grade loads the suite in dir and evaluates it.
func Grade(ctx context.Context, dir string, opts Options) (*scoring.Result, error) {
	s, err := Load(ctx, dir, opts)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	return s.Evaluate(ctx)
}

// A Suite is a loaded suite, ready to grade its workspace once.
type Suite struct {
	opts      Options
	plan      *suite.Plan
	workspace *workspace.Workspace
	judges    *judge.Client
	censor    *censor
	warnings  diag.List
	evaluated bool

	imported bool // it comes from [Import]
	name     string
	faults   []suite.Fault // the errors of checks, on their way out of or into a run
}

// Load reads the suite in dir and runs the top level of its check files. If
// the suite has mistakes, the error is a [Diagnostics] of all of them.
func Load(ctx context.Context, dir string, opts Options) (*Suite, error) {
	return loadToRun(ctx, dir, opts, toGrade)
}

// A purpose is what a suite is loaded for.
type purpose int

const (
	toGrade purpose = iota
	toExport
	toInspect
)

func loadToRun(ctx context.Context, dir string, opts Options, why purpose) (*Suite, error) {
	s, err := load(ctx, dir, opts, why)
	if err != nil {
		return nil, err
	}
	if s.warnings.HasErrors() {
		s.Close()
		return nil, s.warnings
	}
	if info, err := os.Stat(s.workspace.Dir); err != nil || !info.IsDir() {
		s.warnings.Warnf(diag.Pos{}, "the workspace %s is not a folder that exists; --workspace names another", s.workspace.Dir)
	}
	return s, nil
}

func (opts Options) withDefaults() Options {
	if opts.Env == nil {
		opts.Env = os.Environ()
	}
	if opts.Stderr == nil {
		opts.Stderr = os.Stderr
	}
	return opts
}

// load leaves the mistakes of the suite among its warnings.
func load(ctx context.Context, dir string, opts Options, why purpose) (*Suite, error) {
	opts = opts.withDefaults()
	known, err := builtins.With(opts.Builtins...)
	if err != nil {
		return nil, err
	}
	ws, err := newWorkspace(dir, opts)
	if err != nil {
		return nil, err
	}
	s := &Suite{name: basename(ws.Env, dir), opts: opts, workspace: ws, judges: newJudgeClient(ws.Env, opts), censor: newCensor(ws.Env, opts.Stderr)}
	ctx, release := s.untilDeadline(ctx)
	defer release()
	s.plan, s.warnings = loadOrGiveUp(ctx, suite.Options{
		Dir:        dir,
		Workspace:  ws,
		Builtins:   known,
		Engine:     opts.Engine,
		Compat:     opts.Compat,
		Judges:     s.judges,
		SkipJudges: opts.SkipJudges,
		Stderr:     s.censor,
		Lint:       why == toInspect,
		Export:     why == toExport,
		Anywhere:   why == toInspect && opts.Workspace == "" && len(opts.Maps) == 0,
	})
	s.censor.flush()
	s.censor.diagnostics(s.warnings)
	return s, nil
}

// loadOrGiveUp is suite.Load, but leaves behind a check file that is in a call
// which the end of ctx cannot interrupt.
func loadOrGiveUp(ctx context.Context, opts suite.Options) (*suite.Plan, diag.List) {
	var plan *suite.Plan
	var diagnostics diag.List
	loaded := make(chan struct{})
	go func() {
		defer close(loaded)
		plan, diagnostics = suite.Load(ctx, opts)
	}()
	select {
	case <-loaded:
	case <-ctx.Done():
		select {
		case <-loaded:
		case <-time.After(windDown):
			return &suite.Plan{Tree: &scoring.Tree{}}, diag.List{{Msg: fmt.Sprintf("%s was still loading when %v", opts.Dir, context.Cause(ctx))}}
		}
	}
	return plan, diagnostics
}

// Warnings returns what is doubtful about the suite and, after [Suite.Evaluate], about the run.
func (s *Suite) Warnings() Diagnostics { return s.warnings }

// Close kills what the suite's commands left running.
func (s *Suite) Close() {
	s.plan.Close()
	s.workspace.Procs.Close()
	s.judges.Close()
	s.censor.flush()
}

func (s *Suite) untilDeadline(ctx context.Context) (context.Context, context.CancelFunc) {
	if s.opts.Deadline.IsZero() {
		return ctx, func() {}
	}
	return context.WithDeadlineCause(ctx, s.opts.Deadline, errors.New("the deadline passed"))
}

// limit turns a limit of [Options] into one where 0 is unlimited.
func limit(n, fallback int) int { return max(cmp.Or(n, fallback), 0) }

func newWorkspace(suiteDir string, opts Options) (*workspace.Workspace, error) {
	ws := &workspace.Workspace{
		Dir:    cmp.Or(opts.Workspace, DefaultWorkspace),
		Suite:  suiteDir,
		Output: opts.OutputDir,
		Env:    proc.NewEnv(opts.Env),
		Procs:  &proc.Group{},
		Cache:  &workspace.Cache{},
	}
	if suiteDir == "" {
		return nil, fmt.Errorf("the suite's folder has an empty name")
	}
	for _, path := range []*string{&ws.Dir, &ws.Suite, &ws.Output} {
		if *path != "" {
			*path = absolute(ws.Env, *path)
		}
	}
	for _, m := range opts.Maps {
		if !filepath.IsAbs(m.From) || m.To == "" {
			return nil, fmt.Errorf("cannot map %q to %q: want an absolute prefix and a folder", m.From, m.To)
		}
		// The first of equal prefixes wins, and a later flag is to replace an earlier.
		ws.Maps = slices.Insert(ws.Maps, 0, Map{From: filepath.Clean(m.From), To: absolute(ws.Env, m.To)})
	}
	for _, m := range []Map{{From: "/app", To: ws.Dir}, {From: "/tests", To: ws.Suite}} {
		mapped := slices.ContainsFunc(ws.Maps, func(given Map) bool { return given.From == m.From })
		if _, err := os.Lstat(m.From); err != nil && !mapped {
			ws.Maps = append(ws.Maps, m)
		}
	}
	return ws, nil
}

// absolute returns a clean absolute path to the same place. Cleaning as text
// would change that place where ".." follows a link.
func absolute(env *proc.Env, path string) string {
	path = env.Abs(path)
	clean := filepath.Clean(path)
	if clean == path {
		return path
	}
	target, err := filepath.EvalSymlinks(path)
	if cleanTarget, _ := filepath.EvalSymlinks(clean); err == nil && cleanTarget != target {
		return target
	}
	return clean
}
