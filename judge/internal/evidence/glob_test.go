package evidence

import (
	"fmt"
	"strings"
	"testing"
)

func TestGlobs(t *testing.T) {
	ws := layOut(t, map[string]string{
		"app/a.md": "x", "app/b.txt": "x", "app/[ab].txt": "x", "decoy.py": "x", "notes/n.md": "x",
		"app/src/m.js": "x", "app/src/ui/v.js": "x", "app/src/ui/v.css": "x", "app/src/[id]/p.js": "x",
		"app/src/.git/h.js": "x", "app/src/node_modules/p/i.js": "x", "app/src/ui/__pycache__/o.js": "x",
		"app/odd/f.js": "x", "app/odd/loop": "-> ..", "app/odd/suite": "-> ../../tests", "tests/key.js": "x",
		"app/sly/*.js": "x", "app/sly/real.js": "x",
	})
	const refused = "[not shown: it is refused: a link leads it into the suite]"
	for patterns, want := range map[string]string{
		"*.md":                     "a.md",
		"*.md a.md ?.{md,txt}":     "a.md b.txt",
		"[ab].txt":                 "[ab].txt",
		"[!a].txt":                 "b.txt",
		"src/**/*.js":              "src/[id]/p.js src/m.js src/ui/v.js",
		"/app/src/**/**/v.*":       "/app/src/ui/v.css /app/src/ui/v.js",
		"src/ui/**":                "src/ui/v.css src/ui/v.js",
		"src/[id]/*.js":            "src/[id]/p.js",
		"src/u*":                   "src/ui/[" + subfolder + "]",
		"src/[[]*/":                "src/[id]/p.js",
		"src/**/node_modules/*/*s": "src/node_modules/p/i.js",
		"notes/*.md":               "notes/n.md",
		"*.py":                     "*.py[not found]",
		"none/[":                   "none/[[not found]",
		"odd/**/*.js":              "odd/f.js odd/loop/[a link to a folder, which ** does not follow] odd/suite" + refused,
		"odd/suite/*.js":           "odd/suite/*.js" + refused,
		"sly/*.js":                 "sly/*.js[something has this very name, so it is not read as a pattern, and no other match is shown] sly/*.js",
	} {
		bundle, err := Submission(t.Context(), ws, strings.Fields(patterns))
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		remarks := 0
		for _, item := range bundle.Items {
			if item.Text != "x" {
				item.Label += item.Text
				remarks++
			}
			got = append(got, item.Label)
		}
		if strings.Join(got, " ") != want || len(bundle.Warnings) != remarks {
			t.Errorf("%s: got %q with the warnings %q, want %s", patterns, got, bundle.Warnings, want)
		}
	}
}

func TestTooManyFilesAreTold(t *testing.T) {
	files := map[string]string{}
	for i := range maxListed + 1 {
		files[fmt.Sprint("app/many/", i)] = ""
	}
	ws := layOut(t, files)
	for _, path := range []string{"many", "**"} {
		got, err := Submission(t.Context(), ws, []string{path})
		if err != nil || len(got.Warnings) != 1 || len(got.Items) != maxListed+1 || !strings.Contains(got.Items[maxListed].Text, "not shown") {
			t.Errorf("%s: got %d items and the warnings %q, %v", path, len(got.Items), got.Warnings, err)
		}
	}
}
