// Package pythontest finds the Pythons that tests run check files on.
package pythontest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// variable lists the programs to test on, separated as in PATH. CI sets it.
const variable = "REWARDKIT_TEST_PYTHONS"

// Each runs a subtest on each Python in $REWARDKIT_TEST_PYTHONS, where one that
// does not run is a failure. Without the variable it takes python3, or skips.
func Each(t *testing.T, test func(t *testing.T, python string)) {
	t.Helper()
	programs := filepath.SplitList(os.Getenv(variable))
	required := len(programs) > 0
	if !required {
		programs = []string{"python3"}
	}
	for _, program := range programs {
		// The program may be a launcher that needs more than a test's variables.
		const script = "import sys; assert sys.version_info >= (3, 9); print('%d.%d' % sys.version_info[:2], sys.executable)"
		out, err := exec.Command(program, "-I", "-c", script).Output()
		if err != nil && required {
			t.Fatalf("%s, from %s: %v", program, variable, err)
		} else if err != nil {
			t.Skipf("no Python 3.9 or newer: %v", err)
		}
		version, path, _ := strings.Cut(strings.TrimSpace(string(out)), " ")
		t.Run("python"+version, func(t *testing.T) { test(t, path) })
	}
}
