package report

import (
	"io"
	"strings"
	"testing"
	"time"
)

func TestBar(t *testing.T) {
	var out strings.Builder
	if NewBar(&out) != nil {
		t.Error("there is a bar where there is no terminal")
	}
	bar := &Bar{out: &out, start: time.Now().Add(time.Hour), width: func() int { return 48 }}
	bar.Show(0, 4, "too early")

	bar.start = time.Now().Add(-time.Hour)
	bar.Show(1, 4, "\x1b[2J and a long name")
	_, _ = io.WriteString(bar, "half a ")
	bar.Show(2, 4, "not over that")
	_, _ = io.WriteString(bar, "line\n")
	bar.Show(4, 4, "")
	bar.Clear()

	want := eraseLine + `[=====               ] 1/4  1h0m0s  \x1b[2J an…` + eraseLine + "half a line\n" +
		eraseLine + "[====================] 4/4  1h0m0s  " + eraseLine
	if out.String() != want {
		t.Errorf("got  %q\nwant %q", &out, want)
	}
}
