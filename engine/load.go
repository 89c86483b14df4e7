package engine

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/rewardkit/rewardkit/builtins"
	"github.com/rewardkit/rewardkit/engine/internal/suite"
	"github.com/rewardkit/rewardkit/internal/diag"
	"github.com/rewardkit/rewardkit/scoring"
)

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

// load leaves the mistakes of the suite among its warnings.
func load(ctx context.Context, dir string, opts Options, why purpose) (*Suite, error) {
	opts = opts.withDefaults()
	known, err := builtins.Definitions(opts.Builtins...)
	if err != nil {
		return nil, err
	}
	ws, err := newWorkspace(dir, opts)
	if err != nil {
		return nil, err
	}
	s := &Suite{name: basename(ws.Env, dir), opts: opts, workspace: ws, judges: newJudgeClient(ws.Env, ws.Maps, opts), censor: newCensor(ws.Env, opts.Stderr)}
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
