// Package suite turns a tests folder into a [Plan].
//
// [Load] does everything that can fail through the author's fault: it finds
// the inputs, runs the check files, decodes the TOML and builds the scoring
// tree, and reports all mistakes together. It never looks at the submission,
// unless a check file does so itself.
package suite

import (
	"context"
	"io"
	"path/filepath"
	"strings"

	"github.com/rewardkit/rewardkit/engine/internal/registry"
	"github.com/rewardkit/rewardkit/internal/diag"
	"github.com/rewardkit/rewardkit/internal/workspace"
	"github.com/rewardkit/rewardkit/judge"
	"github.com/rewardkit/rewardkit/scoring"
)

// Options say which suite to load, and how.
type Options struct {
	// Dir is the suite's folder as messages spell it. Workspace.Suite is its absolute path.
	Dir       string
	Workspace *workspace.Workspace

	Judges     *judge.Client
	SkipJudges bool

	Stderr io.Writer // for what check files print
}

// A Plan is a loaded suite: the work to do, and the tree that the scores go into.
type Plan struct {
	Tree   *scoring.Tree
	Checks []Check // in source order
	Judges []Judge
}

// A Check is a programmatic criterion and its place in the tree.
type Check struct {
	*registry.Entry
	File      string // the check file that registered it
	Node      *scoring.Node
	Criterion *scoring.Criterion
}

// A Judge is a judge and its place in the tree.
type Judge struct {
	*judge.Judge
	Pos  diag.Pos
	Node *scoring.Node
}

// A loader holds what is known of a suite while it loads.
type loader struct {
	Options
	plan        *Plan
	diagnostics diag.List

	entries map[string][]*registry.Entry // by check file
	broken  map[string]bool              // the check files that did not load
}

// Load reads a suite. The plan is fit to run only if no diagnostic is an error.
func Load(ctx context.Context, opts Options) (*Plan, diag.List) {
	l := &loader{Options: opts, plan: &Plan{Tree: &scoring.Tree{}}, broken: map[string]bool{}}
	root := l.discover()
	l.runCheckFiles(ctx, root)
	l.buildTree(root)
	for _, j := range l.plan.Judges {
		l.diagnostics.Add(j.Ready()...)
	}
	return l.plan, l.diagnostics.Sorted()
}

// shown spells an absolute path for messages: from where the user stands, for a file of the suite.
func (l *loader) shown(path string) string {
	if rel, err := filepath.Rel(l.Workspace.Suite, path); err == nil && filepath.IsLocal(rel) {
		return filepath.Join(l.Dir, rel)
	}
	return path
}

func (l *loader) posOf(path string) diag.Pos { return diag.Pos{File: l.shown(path)} }

// source spells a position for the details, which do not depend on where the suite is.
func (l *loader) source(pos diag.Pos) string {
	pos.File, pos.Col = strings.TrimPrefix(pos.File, filepath.Clean(l.Dir)+"/"), 0
	return pos.String()
}
