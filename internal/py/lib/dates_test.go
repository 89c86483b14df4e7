package lib_test

import (
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// TestDatesAndXML compares datetime and ElementTree with what CPython 3.12 prints.
func TestDatesAndXML(t *testing.T) {
	for _, program := range []string{"testdata/dates/dates.py", "testdata/dates/elements.py"} {
		want, err := os.ReadFile(program + ".out")
		if err != nil {
			t.Fatal(err)
		}
		got := runInEmptyFolder(t, program)
		if diff := cmp.Diff(strings.Split(string(want), "\n"), strings.Split(got, "\n")); diff != "" {
			t.Errorf("%s: -want +got:\n%s", program, diff)
		}
	}
}
