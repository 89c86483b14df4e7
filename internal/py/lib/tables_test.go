package lib_test

import (
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// TestTables compares csv, io, statistics, textwrap and unicodedata with what CPython 3.12 prints.
func TestTables(t *testing.T) {
	const program = "testdata/tables/generated.py"
	want, err := os.ReadFile(program + ".out")
	if err != nil {
		t.Fatal(err)
	}
	got := runInEmptyFolder(t, program)
	if diff := cmp.Diff(strings.Split(string(want), "\n"), strings.Split(got, "\n")); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}
