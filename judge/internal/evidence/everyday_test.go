package evidence

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestWarningsNameTheCause(t *testing.T) {
	ws := layOut(t, map[string]string{"app/Report.MD": "done", "app/wide.txt": "d\x00o\x00n\x00e\x00"})
	got, err := Submission(t.Context(), ws, []string{"report.md", "wide.txt"})
	if err != nil {
		t.Fatal(err)
	}
	want := []string{
		"report.md: not found",
		"report.md: there is Report.MD",
		"wide.txt: not shown: it is binary: it looks like UTF-16 without a byte-order mark",
	}
	if diff := cmp.Diff(want, got.Warnings); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
