package lib_test

import (
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// TestContainers compares what a program prints with what CPython 3.12 prints.
func TestContainers(t *testing.T) {
	const program = "testdata/containers/containers.py"
	want, err := os.ReadFile(program + ".out")
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(string(want), runInEmptyFolder(t, program)); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}
