package suite

import (
	"context"
	"slices"
	"strings"

	"github.com/rewardkit/rewardkit/engine/internal/cpython"
	"github.com/rewardkit/rewardkit/engine/internal/registry"
	"github.com/rewardkit/rewardkit/engine/internal/script"
	"github.com/rewardkit/rewardkit/internal/criterion"
	"github.com/rewardkit/rewardkit/internal/diag"
)

// A runner is an engine: it runs the top level of a check file.
type runner interface {
	Load(ctx context.Context, path string) diag.List
}

func isPython(path string) bool { return strings.HasSuffix(path, ".py") }

// runCheckFiles runs the top level of each file that may register criteria.
// A file that fails does not keep the others from showing their mistakes.
func (l *loader) runCheckFiles(ctx context.Context, root *folder) {
	files := l.checkFiles(root)
	criteria := registry.New(l.Builtins, files)
	criteria.CallAdds = l.plan.callAdds
	embedded := script.New(script.Options{
		Registry: criteria, Workspace: l.Workspace, Stderr: l.Stderr, Shown: l.shown,
		RunsElsewhere: func(path string) bool { return l.plan.python != nil && isPython(path) && slices.Contains(files, path) },
	})
	l.plan.embedded = embedded

	python, ok := l.chooseEngine(embedded, files)
	if ok && python != "" {
		var err error
		l.plan.python, err = cpython.Start(ctx, cpython.Options{
			Python: python, Registry: criteria, Workspace: l.Workspace, Stderr: l.Stderr, Shown: l.shown, CheckFiles: files,
		})
		if ok = err == nil; !ok {
			l.diagnostics.Errorf(diag.Pos{}, "cannot run the .py files on %s: %v", python, err)
		}
	}
	for _, path := range files {
		var engine runner = embedded
		if l.plan.python != nil && isPython(path) {
			engine = l.plan.python
		}
		if l.broken[path] = l.broken[path] || !ok; !l.broken[path] {
			criteria.Begin(path)
			l.noteFile(path, engine.Load(ctx, path))
			ok = ctx.Err() == nil || !l.broken[path] // One file is enough to tell that the run was stopped.
		}
	}

	var diagnostics diag.List
	l.entries, diagnostics = criteria.Seal()
	l.diagnostics.Add(diagnostics...)
	for _, path := range files {
		if l.broken[path] {
			l.reportTypos(path, criteria.Names())
		}
	}
	if !l.diagnostics.HasErrors() { // The call that seems to be missing may stand after a mistake.
		l.diagnostics.Add(criteria.Unused()...)
	}
	l.plan.criteria = criteria
	l.diagnostics.Add(l.plan.Warnings()...)
}

// checkFiles lists the files to run, in order.
func (l *loader) checkFiles(root *folder) []string {
	var files []string
	sifter := &sifter{root: root.path, sources: map[string]*source{}}
	for f := range root.all() {
		for _, path := range f.files {
			if !isCheckFile(path) {
				continue
			}
			if sifter.mayRegister(path) {
				files = append(files, path)
			} else if sifter.read(path).misspellsRewardkit() {
				l.diagnostics.Warnf(l.posOf(path), "this file is not run: the package is imported as rewardkit, in exactly that spelling")
			} else if slices.ContainsFunc(l.Builtins, func(d criterion.Definition) bool { return sifter.read(path).freeCalls[d.Name] }) {
				l.diagnostics.Warnf(l.posOf(path), "this file calls a criterion but is not run, since it does not import rewardkit; import it, or make this a .star file")
			}
		}
	}
	return files
}

func (l *loader) noteFile(path string, diagnostics diag.List) {
	l.diagnostics.Add(diagnostics...)
	l.broken[path] = l.broken[path] || diagnostics.HasErrors()
}
