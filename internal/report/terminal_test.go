package report

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rewardkit/rewardkit/internal/diag"
	"github.com/rewardkit/rewardkit/scoring"
)

func TestDiagnosticsShowTheSourceLine(t *testing.T) {
	path := filepath.Join(t.TempDir(), "checks.star")
	if err := os.WriteFile(path, []byte("\ufeffx = 1\r\ny = é + z\r\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	terminal := &Terminal{Out: &out, Quiet: true}
	terminal.Diagnostics(diag.List{
		{Pos: diag.Pos{File: path, Line: 2, Col: 9}, Msg: "z is not defined", Near: "x"},
		{Severity: diag.Warning, Msg: "not shown when quiet"},
	})
	want := "error: " + path + ":2:9: z is not defined; try \"x\"\n    2 | y = é + z\n      |         ^\n"
	if out.String() != want {
		t.Errorf("got\n%swant\n%s", &out, want)
	}
}

func TestShortfallsStayText(t *testing.T) {
	zero, one := new(scoring.Number(0)), new(scoring.Number(1))
	entry := &scoring.Entry{Criteria: []scoring.Criterion{
		{Name: "a\nb", Value: zero, Weight: 1, Reasoning: "found \x1b[2J\r\u202e", Source: "c.py:1"},
		{Name: "passes", Value: one, Weight: 1},
		{Name: "penalty avoided", Value: zero, Weight: -1},
		{Name: "penalty", Value: one, Weight: -1, Source: "c.py:4"},
	}}
	var out strings.Builder
	(&Terminal{Out: &out}).Shortfalls(&scoring.Result{Rewards: []scoring.Reward{{Detail: entry}, {Detail: entry}}})
	want := `a\nb scored 0.0 (c.py:1)` + "\n" + `    found \x1b[2J\x0d\u202e` + "\npenalty scored 1.0 (c.py:4)\n"
	if out.String() != want {
		t.Errorf("got\n%swant\n%s", &out, want)
	}
}
