package suite

import (
	"os"
	"slices"

	"github.com/rewardkit/rewardkit/internal/diag"
	"github.com/rewardkit/rewardkit/internal/py/syntax"
)

// reportTypos finds the misspelt criteria in a file that did not load. A file
// stops at its first, and its author should not need a run for each.
func (l *loader) reportTypos(path string, defined []string) {
	content, _ := os.ReadFile(path)
	file, err := syntax.Parse(path, content)
	if err != nil {
		return
	}
	modules := map[string]bool{"criteria": !isPython(path)} // the names that stand for rewardkit or its criteria
	defined = append(slices.Clone(defined), "criterion")
	var calls []*syntax.Attribute
	syntax.Walk(file, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.Import:
			for _, alias := range n.Names {
				modules[boundName(alias)] = alias.Name == "rewardkit"
			}
		case *syntax.ImportFrom:
			for _, alias := range n.Names {
				modules[boundName(alias)] = n.Module == "rewardkit" && alias.Name == "criteria"
			}
		case *syntax.FunctionDef:
			defined = append(defined, n.Name.ID)
		case *syntax.Call:
			if attr, ok := n.Func.(*syntax.Attribute); ok {
				calls = append(calls, attr)
			}
		}
		return true
	})

	for _, call := range calls {
		module, ok := call.X.(*syntax.Name)
		if !ok || !modules[module.ID] || slices.Contains(defined, call.Name) {
			continue
		}
		pos := call.NamePos.In(l.shown(path))
		told := slices.ContainsFunc(l.diagnostics, func(d diag.Diagnostic) bool { return d.Pos.File == pos.File && d.Pos.Line == pos.Line })
		if near := diag.Nearest(call.Name, defined); near != "" && !told {
			l.diagnostics.Add(diag.Diagnostic{Pos: pos, Msg: "no criterion is named " + call.Name, Near: near})
		}
	}
}

func boundName(alias *syntax.Alias) string {
	if alias.As != "" {
		return alias.As
	}
	return alias.Name
}
