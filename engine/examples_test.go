package engine_test

import (
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/rewardkit/rewardkit/engine"
	"github.com/rewardkit/rewardkit/internal/judgetest"
	"github.com/rewardkit/rewardkit/internal/report"
)

func TestExamples(t *testing.T) {
	want := map[string]string{
		"custom":        "reward: 0.5\n",
		"dimensions":    "correctness: 1.0\ndocs: 0.5\nstructure: 1.0\nreward: 0.875\n",
		"judge":         "reward: 0.8125\n",
		"quickstart":    "reward: 1.0\n",
		"quickstart-py": "reward: 1.0\n",
		"shared":        "notes: 0.5\npoem: 1.0\n",
	}
	suites, err := filepath.Glob("../examples/*/tests")
	if err != nil || len(suites) != len(want) {
		t.Fatalf("found the examples %v (%v), want %d", suites, err, len(want))
	}
	server := judgetest.Start(t, judgetest.Script{Scores: map[string]any{"gives_the_time": "yes", "clarity": 3}})
	for _, dir := range suites {
		example := filepath.Dir(dir)
		t.Run(filepath.Base(example), func(t *testing.T) {
			suite, err := engine.Load(t.Context(), dir, engine.Options{
				Workspace: filepath.Join(example, "app"),
				Env:       append(server.Env(), "PATH=/usr/bin:/bin", "HOME="+os.TempDir()),
				Stderr:    io.Discard,
			})
			if err != nil {
				t.Fatal(err)
			}
			defer suite.Close()
			result, err := suite.Evaluate(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			if got := report.Scores(result); got != want[filepath.Base(example)] {
				t.Errorf("got\n%swant\n%s", got, want[filepath.Base(example)])
			}
			if warnings := suite.Warnings(); len(warnings) > 0 {
				t.Errorf("warnings: %v", []engine.Diagnostic(warnings))
			}
		})
	}
}
