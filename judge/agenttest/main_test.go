package agenttest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const (
	prefixVariable = "REWARDKIT_TEST_AGENTS"
	dummyKey       = "sk-dummy-0123456789abcdefghijklmnop"
)

// bin is the whole PATH of a run: rewardkit, the two CLIs and a few tools.
var bin string

func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == mcpArgument {
		if err := serveMCP(os.Args[2]); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		return
	}
	if prefix := os.Getenv(prefixVariable); prefix != "" {
		err := fillBin(prefix)
		defer func() { _ = os.RemoveAll(bin) }()
		if err != nil {
			fmt.Fprintln(os.Stderr, err)
			_ = os.RemoveAll(bin)
			os.Exit(1)
		}
	}
	m.Run()
}

func requireLoopbackOnly() error {
	interfaces, err := net.Interfaces()
	for _, i := range interfaces {
		if i.Flags&net.FlagUp != 0 && i.Flags&net.FlagLoopback == 0 {
			return fmt.Errorf("%s is up; run these tests in a network namespace that has only loopback", i.Name)
		}
	}
	return err
}

func fillBin(prefix string) (err error) {
	if err := requireLoopbackOnly(); err != nil {
		return err
	}
	if bin, err = os.MkdirTemp("", "agenttest"); err != nil {
		return err
	}
	if prefix, err = filepath.Abs(prefix); err != nil {
		return err
	}
	installed := filepath.Join(prefix, "node_modules", ".bin")
	for _, name := range []string{installed + "/claude", installed + "/codex", "node", "bash", "sh", "cat", "env", "git", "rm", "touch"} {
		path, err := exec.LookPath(name)
		if err != nil {
			return err
		}
		if err := os.Symlink(path, filepath.Join(bin, filepath.Base(name))); err != nil {
			return err
		}
	}
	if out, err := exec.Command("go", "build", "-o", bin, "../../cmd/rewardkit").CombinedOutput(); err != nil {
		return fmt.Errorf("building rewardkit: %w\n%s", err, out)
	}
	return nil
}

// A task is the folders of one run, and the model that it talks to.
type task struct {
	*testing.T
	root  string // holds app, home, marks, out, tests and tmp
	model *model
}

func newTask(t *testing.T, m *model) *task {
	if bin == "" {
		t.Skip(prefixVariable + " is not set")
	}
	t.Parallel()
	k := &task{T: t, root: t.TempDir(), model: m}
	for _, dir := range []string{"app", "home", "marks", "out", "tmp"} {
		if err := os.Mkdir(k.path(dir), 0o777); err != nil {
			t.Fatal(err)
		}
	}
	m.start(t)
	return k
}

func (k *task) path(name string) string { return filepath.Join(k.root, name) }

func (k *task) write(name, content string) {
	k.Helper()
	path := k.path(name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(content), 0o666)); err != nil {
		k.Fatal(err)
	}
}

func (k *task) exists(name string) bool {
	_, err := os.Stat(k.path(name))
	return err == nil
}

// run runs a program of bin in the workspace, and returns all that it printed.
func (k *task) run(env []string, name string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(k.Context(), 3*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, filepath.Join(bin, name), args...)
	cmd.Dir = k.path("app")
	cmd.Env = append([]string{
		"PATH=" + bin, "HOME=" + k.path("home"), "TMPDIR=" + k.path("tmp"),
		"ANTHROPIC_API_KEY=" + dummyKey, "ANTHROPIC_BASE_URL=" + k.model.url,
		"OPENAI_API_KEY=" + dummyKey, "OPENAI_BASE_URL=" + k.model.url + "/v1",
	}, env...)
	cmd.WaitDelay = time.Second
	out, err := cmd.CombinedOutput()
	return string(out), err
}

// grade runs a judge of two criteria, and checks that the key is in nothing
// that the run printed or left behind.
func (k *task) grade(judge string, env ...string) (string, error) {
	k.Helper()
	k.write("tests/review.toml", "[judge]\ntimeout = 60\n"+judge+`
[[criterion]]
name = "builds"
description = "Does the project build?"

[[criterion]]
name = "depth"
description = "How thorough are its tests?"
type = "likert"
`)
	out, err := k.run(env, "rewardkit", k.path("tests"), "--workspace", k.path("app"), "--output", k.path("out/reward.json"))
	if strings.Contains(out, dummyKey) {
		k.Errorf("the key was printed:\n%s", out)
	}
	walkErr := filepath.WalkDir(k.root, func(path string, entry os.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		content, err := os.ReadFile(path)
		if bytes.Contains(content, []byte(dummyKey)) {
			k.Errorf("the key is in %s", path)
		}
		return err
	})
	if walkErr != nil {
		k.Error(walkErr)
	}
	return out, err
}
