package suite

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/rewardkit/rewardkit/engine/internal/cpython"
	"github.com/rewardkit/rewardkit/engine/internal/script"
	"github.com/rewardkit/rewardkit/internal/diag"
	"github.com/rewardkit/rewardkit/internal/py"
	"github.com/rewardkit/rewardkit/internal/py/syntax"
)

// Where .py files run. A .star file is always embedded.
const (
	EngineAuto     = "auto"
	EngineStarlark = "starlark"
	EnginePython   = "python"
)

// Engines lists the values of [Options.Engine], the default first.
func Engines() []string { return []string{EngineAuto, EngineStarlark, EnginePython} }

// chooseEngine reads the check files and their helpers before any of them
// runs. If the .py files must run on the machine's Python, it returns that
// program. It reports false when no file should run.
func (l *loader) chooseEngine(embedded *script.Engine, files []string) (python string, ok bool) {
	if l.Engine != "" && !slices.Contains(Engines(), l.Engine) {
		l.diagnostics.Errorf(diag.Pos{}, "the engine is %q, want one of %s", l.Engine, strings.Join(Engines(), ", "))
		return "", false
	}
	reports := map[string]py.Report{}
	var unsupported, unparsed diag.List
	for _, path := range files {
		l.code[path] = true
		if info, err := os.Stat(path); err == nil && info.Size() > syntax.MaxSize {
			l.noteFile(path, diag.List{{Pos: diag.Pos{File: l.shown(path), Line: 1}, Msg: "the file is larger than the limit of 16 MiB"}})
		} else if !isPython(path) {
			l.refuse(path, l.check(embedded, path))
		} else if l.Engine == EnginePython {
			reports[path] = py.Report{} // What the embedded interpreter lacks does not matter.
		} else {
			reports[path] = l.check(embedded, path)
			unsupported.Add(reports[path].Unsupported...)
			unparsed.Add(reports[path].Errors...)
		}
	}

	needed := l.Engine == EnginePython && len(reports) > 0 || l.Engine != EngineStarlark && len(unsupported) > 0
	// What does not parse here may be in the syntax of a newer Python, so one that is there has the last word.
	if needed || l.Engine != EngineStarlark && len(unparsed) > 0 {
		python, err := cpython.Find(l.Workspace.Env)
		if err == nil || needed {
			l.plan.OnPython, l.plan.NeedsPython = true, slices.Concat(unsupported, unparsed).Sorted()
		}
		if err == nil {
			return python, true
		}
		if needed {
			l.diagnostics.Add(unparsed...)
			l.reportNoPython(unsupported.Sorted(), err)
			return "", false
		}
	}
	for path, report := range reports {
		l.refuse(path, report)
	}
	return "", true
}

func (l *loader) check(embedded *script.Engine, path string) py.Report {
	report := embedded.Check(path)
	for _, file := range report.Files {
		l.code[file] = true
	}
	return report
}

// refuse reports what keeps a file from running embedded.
func (l *loader) refuse(path string, report py.Report) {
	l.noteFile(path, append(report.Errors, report.Unsupported...))
}

func (l *loader) reportNoPython(reasons diag.List, cause error) {
	if len(reasons) == 0 {
		l.diagnostics.Errorf(diag.Pos{}, "--engine python needs Python 3.9 or newer, but %v", cause)
		return
	}
	const most = 5
	for i, reason := range reasons[:min(len(reasons), most)] {
		if i == 0 {
			reason.Msg, reason.Near = fmt.Sprintf("%s\nThe suite therefore needs Python 3.9 or newer, but %v", reason.Message(), cause), ""
		}
		l.diagnostics.Add(reason)
	}
}
