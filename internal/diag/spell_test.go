package diag

import "testing"

func TestNearest(t *testing.T) {
	known := []string{"file_contains", "file_exists", "all-pass", "any-pass", "id", "weights"}
	for word, want := range map[string]string{
		"file_contians": "file_contains",
		"wieghts":       "weights",
		"ALL_PASS":      "all-pass",
		"anny-pass":     "any-pass",
		"colour":        "",
		"i":             "",
		"":              "",
	} {
		if got := Nearest(word, known); got != want {
			t.Errorf("Nearest(%q) = %q, want %q", word, got, want)
		}
	}
}
