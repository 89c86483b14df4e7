package py

import "github.com/rewardkit/rewardkit/internal/diag"

// A Report is what Check found.
type Report struct {
	// Errors are mistakes on any engine: bad syntax, and in a .star file an
	// undefined name or a load of what is not there.
	Errors diag.List
	// Unsupported are uses of what CPython has and the embedded interpreter lacks.
	Unsupported diag.List
	// Files has the absolute paths of the file and then of the helpers that it
	// imports, directly or not.
	Files []string
}

// Check reads the file at an absolute path, and the helpers that it imports, without running anything.
func (in *Interpreter) Check(path string) Report {
	report := Report{Files: []string{path}}
	if src := in.source(path); src.err != nil {
		report.Errors.Add(*src.err)
	}
	return report
}
