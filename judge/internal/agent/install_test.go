package agent

import (
	"os"
	"sync"
	"testing"
)

// fakeNPM installs a codex of version 2.0.0, and then runs after.
func (m *machine) fakeNPM(after string) {
	m.script("packaged", `if [ "$1" = --version ]; then echo codex-cli 2.0.0; exit; fi`+"\n"+prints(codexDone))
	m.script("bin/npm", `echo "$*" >> "$ROOT/npm"
mkdir -p "$3/node_modules/.bin"; cp "$ROOT/packaged" "$3/node_modules/.bin/codex"
`+after)
}

func TestRacingRunsInstallOnce(t *testing.T) {
	m := newMachine(t)
	m.set("XDG_CACHE_HOME=" + m.root + "/cache")
	m.fake("exit 1") // of another version
	m.fakeNPM("sleep 0.2")
	var runs sync.WaitGroup
	for range 4 {
		runs.Go(func() {
			if reply, err := m.ask(Config{Name: "codex", Version: "2.0.0"}); err != nil || reply.Text != answer {
				t.Errorf("got %+v, %v", reply, err)
			}
		})
	}
	runs.Wait()
	want := "install --prefix " + m.root + "/cache/rewardkit/agents/codex-2.0.0 --no-audit --no-fund @openai/codex@2.0.0\n"
	if got := m.read("npm"); got != want {
		t.Errorf("npm ran as %q, want %q", got, want)
	}

	must(t, os.Remove(m.root+"/bin/npm"))
	if reply, err := m.ask(Config{Name: "codex", Version: "2.0.0"}); err != nil || reply.Text != answer {
		t.Errorf("from the cache: got %+v, %v", reply, err)
	}
}

func TestVersionOnPathIsUsed(t *testing.T) {
	m := newMachine(t)
	m.fake(prints(codexDone))
	if reply, err := m.ask(Config{Name: "codex", Version: "v1.0.0"}); err != nil || reply.Text != answer {
		t.Errorf("got %+v, %v", reply, err)
	}
}

func TestFailedInstallationIsNotKept(t *testing.T) {
	m := newMachine(t)
	m.fakeNPM("echo disk full >&2; exit 1")
	_, err := m.ask(Config{Name: "codex"})
	wantError(t, err, "npm failed: disk full")

	m.fakeNPM("echo again >> $ROOT/npm")
	_, err = m.ask(Config{Name: "codex"})
	must(t, err)
	m.holds("npm", "again")

	_, err = m.ask(Config{Name: "codex", Version: "3.0.0"})
	wantError(t, err, "no working codex of that version")
}

func TestErrorSaysWhatToInstall(t *testing.T) {
	m := newMachine(t)
	_, err := m.ask(Config{Name: "claude-code"})
	wantError(t, err, "install npm, or @anthropic-ai/claude-code@")
	_, err = m.ask(Config{Name: "fx"})
	wantError(t, err, "fx is not on PATH")
	m.fake("")
	_, err = m.ask(Config{Name: "fx", Version: "0.0.5"})
	wantError(t, err, "fx 0.0.5 is not on PATH")
}
