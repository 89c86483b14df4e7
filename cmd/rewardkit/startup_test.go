package main

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// initBudget returns the bytes that a package may allocate before main, which
// every run pays for. Those that are named come with a library that we need.
func initBudget(pkg string) int {
	switch pkg {
	case "github.com/rogpeppe/go-internal/testscript", "github.com/santhosh-tekuri/jsonschema/v6":
		return math.MaxInt // Only tests import them.
	case "github.com/russross/blackfriday/v2": // The tag urfave_cli_no_docs leaves it out of a release.
		return 320 << 10
	case "go.yaml.in/yaml/v4", "encoding/xml":
		return 40 << 10
	case "unicode", "go.starlark.net/starlark", "github.com/dustin/go-humanize",
		"vendor/golang.org/x/net/http2/hpack", "github.com/richardlehane/msoleps/types",
		"github.com/klauspost/compress/flate":
		return 20 << 10
	}
	if pkg == "main" || strings.HasPrefix(pkg, "github.com/rewardkit/") {
		return 512
	}
	return 7 << 10
}

func TestPackagesDoLittleInInit(t *testing.T) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	cmd := &exec.Cmd{Path: self, Args: []string{"rewardkit", "--version"}, Env: []string{"GODEBUG=inittrace=1", "GOCOVERDIR=" + t.TempDir()}}
	trace, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, trace)
	}
	traced := 0
	for line := range strings.Lines(string(trace)) {
		var pkg, start, clock string
		var bytes int
		if _, err := fmt.Sscanf(line, "init %s %s ms, %s ms clock, %d bytes", &pkg, &start, &clock, &bytes); err != nil {
			continue
		}
		traced++
		if budget := initBudget(pkg); bytes > budget {
			t.Errorf("%s allocates %d bytes before main, want at most %d; build its values on first use", pkg, bytes, budget)
		}
	}
	if traced == 0 {
		t.Errorf("no package is in the trace:\n%s", trace)
	}
}
