package suite

import (
	"context"

	"github.com/rewardkit/rewardkit/builtins"
	"github.com/rewardkit/rewardkit/engine/criterion"
	"github.com/rewardkit/rewardkit/engine/internal/registry"
	"github.com/rewardkit/rewardkit/engine/internal/script"
	"github.com/rewardkit/rewardkit/internal/diag"
)

// runCheckFiles runs the top level of each file that may register criteria.
// A file that fails does not keep the others from showing their mistakes.
func (l *loader) runCheckFiles(ctx context.Context, root *folder) {
	var files []string
	sifter := &sifter{root: root.path, sources: map[string]*source{}}
	for f := range root.all() {
		for _, path := range f.files {
			if isCheckFile(path) && sifter.mayRegister(path) {
				files = append(files, path)
			}
		}
	}

	var definitions []criterion.Definition
	for _, builtin := range builtins.All() {
		definitions = append(definitions, builtin.Definition())
	}
	criteria := registry.New(definitions, files)
	embedded := script.New(script.Options{Registry: criteria, Workspace: l.Workspace, Stderr: l.Stderr, Shown: l.shown})

	for _, path := range files {
		report := embedded.Check(path)
		l.noteFile(path, report.Errors)
		l.noteFile(path, report.Unsupported)
	}
	for _, path := range files {
		if !l.broken[path] {
			criteria.Begin(path)
			l.noteFile(path, embedded.Load(ctx, path))
		}
	}

	var diagnostics diag.List
	l.entries, diagnostics = criteria.Seal()
	l.diagnostics.Add(diagnostics...)
}

func (l *loader) noteFile(path string, diagnostics diag.List) {
	l.diagnostics.Add(diagnostics...)
	l.broken[path] = l.broken[path] || diagnostics.HasErrors()
}
