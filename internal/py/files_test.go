package py_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/rewardkit/rewardkit/internal/diag"
	"github.com/rewardkit/rewardkit/internal/py"
)

// TestPrograms runs files of assertions. The .py ones pass on CPython too, and
// renaming one to .star must change nothing.
func TestPrograms(t *testing.T) {
	eachFile(t, "testdata/programs/*", func(t *testing.T, name, text string) {
		names := []string{name}
		if stem, ok := strings.CutSuffix(name, ".py"); ok && stem != "python_only" {
			names = append(names, stem+".star")
		}
		for _, name := range names {
			f := newFixture(t)
			report := f.Check(f.write(name, text))
			for _, finding := range slices.Concat(report.Errors, report.Unsupported) {
				t.Error(finding)
			}
			f.run(name, text)
		}
	})
}

// TestSuites checks and runs the file called main in each archive. The file
// "want" has what Check finds or else the traceback, if there is either.
func TestSuites(t *testing.T) {
	eachFile(t, "testdata/suites/*.txtar", func(t *testing.T, _, text string) {
		f := newFixture(t)
		var main, want string
		for _, file := range txtar.Parse([]byte(text)).Files {
			if path := f.write(file.Name, string(file.Data)); strings.Contains(file.Name, "main.") {
				main = path
			} else if file.Name == "want" {
				want = strings.TrimSpace(string(file.Data))
			}
		}
		report := f.Check(main)
		got := slices.Concat(report.Errors, report.Unsupported).Error()
		if got == "" {
			if _, err := f.RunFile(t.Context(), main); err != nil {
				got = err.(*py.Error).Traceback
				if got == "" {
					t.Fatal(err)
				}
			}
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("-want +got:\n%s", diff)
		}
	})
}

// testChunks treats the parts of each file between "---" lines as programs. A
// line on which find must report something ends in "### column: kind: message",
// which is a pattern.
func testChunks(t *testing.T, pattern string, find func(f *fixture, path string) map[string]diag.List) {
	eachFile(t, pattern, func(t *testing.T, name, text string) {
		program := "chunk.py"
		if strings.Contains(name, ".star") {
			program = "chunk.star"
		}
		above := 0
		for chunk := range strings.SplitSeq(text, "---\n") {
			chunk = strings.Repeat("\n", above) + chunk
			above = strings.Count(chunk, "\n") + 1
			f := newFixture(t)
			got := map[int]string{}
			for kind, list := range find(f, f.write(program, chunk)) {
				for _, d := range list {
					got[d.Pos.Line] += fmt.Sprintf("%d: %s: %s", d.Pos.Col, kind, d.Message())
				}
			}
			for i, line := range strings.Split(chunk, "\n") {
				if _, want, ok := strings.Cut(line, "### "); ok {
					if !regexp.MustCompile("^" + want).MatchString(got[i+1]) {
						t.Errorf("%s:%d: got %q, want %q", name, i+1, got[i+1], want)
					}
					delete(got, i+1)
				}
			}
			for line, message := range got {
				t.Errorf("%s:%d: unexpected %q", name, line, message)
			}
		}
	})
}

func TestCheck(t *testing.T) {
	testChunks(t, "testdata/check/*.txt", func(f *fixture, path string) map[string]diag.List {
		report := f.Check(path)
		return map[string]diag.List{"error": report.Errors, "unsupported": report.Unsupported}
	})
}

func TestErrors(t *testing.T) {
	kinds := map[py.Kind]string{py.Raised: "raised", py.Unsupported: "unsupported", py.Failed: "failed"}
	testChunks(t, "testdata/errors/*.txt", func(f *fixture, path string) map[string]diag.List {
		_, err := f.RunFile(f.t.Context(), path)
		if err == nil {
			return nil
		}
		e := err.(*py.Error)
		return map[string]diag.List{kinds[e.Kind]: {e.Diagnostic()}}
	})
}
