// Package script runs check files in the embedded interpreter, and is the
// rewardkit module as they see it.
//
// An [Engine] first checks a file without running it, and then loads it. What
// the file defines and calls goes to the suite's registry.
package script

import (
	"context"
	"errors"
	"io"
	"strings"
	"time"

	"github.com/rewardkit/rewardkit/engine/internal/registry"
	"github.com/rewardkit/rewardkit/internal/criterion"
	"github.com/rewardkit/rewardkit/internal/diag"
	"github.com/rewardkit/rewardkit/internal/py"
	"github.com/rewardkit/rewardkit/internal/py/lib/files"
	"github.com/rewardkit/rewardkit/internal/py/runtime"
)

// Options configure an [Engine].
type Options struct {
	Registry  *registry.Registry
	Workspace *criterion.Workspace
	Stderr    io.Writer

	// Shown spells the absolute path of a file for messages.
	Shown func(path string) string

	// RunsElsewhere reports whether a file is a check file of the other engine.
	RunsElsewhere func(path string) bool
}

// An Engine is the embedded interpreter of one suite.
type Engine struct {
	Options
	interpreter *py.Interpreter
	sandbox     *sandbox
}

// New returns an engine whose registry holds the built-ins and nothing else yet.
func New(opts Options) *Engine {
	e := &Engine{Options: opts}
	e.sandbox = newSandbox(e)
	modules, predeclared := e.modules()
	e.interpreter = py.New(py.Options{
		Root:        opts.Workspace.Suite,
		Modules:     modules,
		Predeclared: predeclared,
		UndefinedCall: func(name string) string {
			return "a criterion from another file is called as criteria." + name
		},
		Env:         opts.Workspace.Env,
		Processes:   opts.Workspace.Procs,
		Stderr:      opts.Stderr,
		CheckRead:   func(th *runtime.Thread, path string) error { return e.workspaceOf(th).CheckRead(path) },
		DisplayName: opts.Shown,
	})
	return e
}

// Close releases what check files have left open, and removes their temporary files.
func (e *Engine) Close() {
	e.sandbox.pool.Close()
	closed := make(chan struct{})
	go func() {
		defer close(closed)
		e.interpreter.Close()
	}()
	select {
	case <-closed:
	case <-time.After(time.Second): // A criterion that could not be interrupted still holds the interpreter.
	}
}

// Check reads a file and the helpers that it imports, and runs nothing.
func (e *Engine) Check(path string) py.Report { return e.interpreter.Check(path) }

// Load runs the top level of a check file, unless another has imported it.
func (e *Engine) Load(ctx context.Context, path string) diag.List {
	var warnings []string
	_, err := e.interpreter.RunFile(runtime.WithWarnings(ctx, &warnings), path)
	if err == nil {
		err = e.interpreter.Do(ctx, func(th *runtime.Thread) error {
			files.CloseAbandoned(th)
			return nil
		})
	}
	if err == nil {
		var list diag.List
		for _, warning := range warnings {
			list.Warnf(diag.Pos{File: e.Shown(path)}, "%s", warning)
		}
		return list
	}
	d := diag.Diagnostic{Msg: err.Error()}
	if stopped, ok := errors.AsType[*py.Error](err); ok {
		d = diagnosticOf(stopped)
		if strings.Count(d.Detail, "\n") <= 3 { // One frame says no more than the position does.
			d.Detail = ""
		}
	}
	if d.Pos.File == "" {
		d.Pos.File = e.Shown(path)
	}
	return diag.List{d}
}

func diagnosticOf(err *py.Error) diag.Diagnostic {
	d := err.Diagnostic()
	if err.Kind == py.Unsupported && strings.HasSuffix(d.Pos.File, ".star") {
		d.Msg += ", and move this to a .py file"
	}
	return d
}

// failureOf turns what stopped a criterion into the error that the engine reports.
func failureOf(err error) error {
	stopped, ok := errors.AsType[*py.Error](err)
	if !ok {
		return err
	}
	d := diagnosticOf(stopped)
	failure := &registry.Failure{Msg: d.Message(), Traceback: d.Detail, CannotRun: stopped.Kind == py.Unsupported || stopped.Kind == py.Crashed}
	if inner, ok := errors.AsType[*registry.Failure](stopped.Err); ok && inner.CannotRun {
		failure.CannotRun = true
	}
	return failure
}

type workspaceKey struct{}

// workspaceOf returns the workspace of the criterion that th runs, which may be a private view.
func (e *Engine) workspaceOf(th *runtime.Thread) *criterion.Workspace {
	if ws, ok := th.Context.Value(workspaceKey{}).(*criterion.Workspace); ok {
		return ws
	}
	return e.Workspace
}

// site returns the place of the Python code that called the running native function.
func (e *Engine) site(th *runtime.Thread) registry.Site {
	site := registry.Site{Pos: py.Caller(th)}
	site.Pos.Col = 0 // The line is what both engines can tell.
	for _, module := range e.interpreter.Loading(th) {
		site.Loading = append(site.Loading, module.Path)
		site.Again = site.Again || e.RunsElsewhere(module.Path)
	}
	return site
}
