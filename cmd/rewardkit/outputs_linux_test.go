package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const (
	earlierReward  = `{"reward": 0.9}`
	earlierDetails = `{"reward": {"score": 0.9}}`
	halfRight      = "file_exists('data.txt')\nfile_exists('missing')\n"
)

func (k *trial) leaveEarlierOutputs() {
	k.write("out/reward.json", earlierReward)
	k.write("out/reward-details.json", earlierDetails)
}

func TestAKilledRunLeavesAWholeRewardOrNone(t *testing.T) {
	t.Parallel()
	k := newTrial(t)
	k.write("tests/checks.star", `
print("loading")
for i in range(49):
    file_exists("data.txt", name="long details " * 100)
    file_exists("missing")

@criterion
def last(workspace, score):
    print("graded")
    return score

last(0.5)
`)
	// Each moment counts from a landmark, so that the short time of writing gets its share.
	landmarks := []string{"", "loading", "graded"}
	var reached []time.Time
	whole := k.start("--mcprog=1", "--quiet")
	for _, landmark := range landmarks {
		whole.await(landmark)
		reached = append(reached, time.Now())
	}
	whole.wantExit(0)
	reached = append(reached, time.Now())
	k.wantReward("0.5")
	right := k.read("out/reward.json")

	random, seen := rand.New(rand.NewPCG(1, 2)), map[string]int{}
	for i := range 200 {
		k.check(os.RemoveAll(k.path("out")))
		if i%2 == 1 {
			k.leaveEarlierOutputs()
		}
		stage := min(random.IntN(4), 2)
		r := k.start("--mcprog=1", "--quiet")
		r.await(landmarks[stage])
		time.Sleep(time.Duration(random.Float64() * float64(min(reached[stage+1].Sub(reached[stage]), 20*time.Millisecond))))
		k.check(r.cmd.Process.Kill())
		_ = r.cmd.Wait()

		reward, details := k.read("out/reward.json"), k.read("out/reward-details.json")
		var parsed struct{ Reward struct{ Score float64 } }
		detailsRight := json.Unmarshal([]byte(details), &parsed) == nil && parsed.Reward.Score == 0.5
		notBegun := details == earlierDetails && !strings.Contains(r.said(), "loading")
		switch {
		case notBegun && (reward == earlierReward || reward == "absent"):
			seen["not begun"]++
		case reward == "absent" && details == "absent":
			seen["nothing"]++
		case reward == "absent" && detailsRight:
			seen["details"]++
		case reward == right && detailsRight:
			seen["both"]++
		default:
			t.Fatalf("moment %d left the reward %q with the details %.200q", i, reward, details)
		}
	}
	t.Log(seen)
}

func TestAFullDiskLeavesNoReward(t *testing.T) {
	t.Parallel()
	// The disk has two pages. It is gone with its namespace, so what it holds is copied first.
	const onSmallDisk = `mount -t tmpfs -o size=$((2 * $(getconf PAGESIZE))) small out && cp earlier/* out || exit 9
		"$@"; status=$?; cp -a out/. after; exit $status`
	for name, c := range map[string]struct {
		suite, fails string
		left         []string
	}{
		"for the details": {"for i in range(200):\n    file_exists('data.txt', name='x' * 1000)\n", "reward-details.json", []string{"other"}},
		"for the reward":  {halfRight, "reward.json", []string{"other", "reward-details.json"}},
	} {
		t.Run("no room "+name, func(t *testing.T) {
			needMounts(t)
			k := newTrial(t)
			k.write("tests/checks.star", c.suite)
			k.write("earlier/reward.json", earlierReward)
			k.write("earlier/other", "takes a page")
			k.wrapper = []string{"unshare", "--mount", "sh", "-c", onSmallDisk, "sh"}
			k.start().wantExit(1, "cannot write out/"+c.fails, "no space left on device", "no reward was written")
			k.wantEntries("after", c.left...)
		})
	}
	t.Run("a limit on the size of files", func(t *testing.T) {
		k := newTrial(t)
		k.write("tests/checks.star", halfRight)
		k.leaveEarlierOutputs()
		k.write("out/reward.txt", "1")
		k.wrapper = []string{"sh", "-c", `ulimit -f 0 && exec "$@"`, "sh"}
		k.start().wantExit(1, "cannot write out/reward-details.json", "file too large", "no reward was written")
		k.wantEntries("out")
	})
}

func TestAReadOnlyOutputFolderIsAnError(t *testing.T) {
	t.Parallel()
	for _, stale := range []bool{false, true} {
		t.Run(fmt.Sprint("stale=", stale), func(t *testing.T) {
			k := newTrial(t)
			k.write("tests/checks.star", halfRight)
			message, left := "cannot write out/reward-details.json", []string{}
			if stale {
				k.leaveEarlierOutputs()
				message, left = "out/reward.json is not this run's reward", []string{"reward-details.json", "reward.json"}
			}
			k.becomeOrdinary()
			k.check(os.Chmod(k.path("out"), 0o555))
			defer func() { k.check(os.Chmod(k.path("out"), 0o755)) }()
			k.start().wantExit(1, message, "permission denied", "no reward was written")
			k.wantEntries("out", left...)
		})
	}
}

func TestWhatIsPlantedAtAnOutputIsReplaced(t *testing.T) {
	t.Parallel()
	for what, plant := range map[string]string{
		"an empty folder": "mkdir $f",
		"a folder":        "mkdir $f && echo kept > $f/content",
		"a FIFO":          "mkfifo $f",
		"a link":          "ln -s ../app $f",
		"a forgery":       `echo {\"reward\": 1} > $f`,
	} {
		script := "cd ../out && for f in reward.json reward-details.json; do " + plant + "; done"
		for _, when := range []string{"before the run", "by a command", "by a command, with an error"} {
			t.Run(what+" "+when, func(t *testing.T) {
				k := newTrial(t)
				suite := fmt.Sprintf("file_exists('missing')\ncommand_succeeds(%q)\n", script)
				if when == "before the run" {
					k.check(exec.Command("sh", "-c", `cd "$0" && `+script, k.path("app")).Run())
					suite = halfRight
				}
				if strings.HasSuffix(when, "error") {
					k.write("tests/checks.star", suite+"@criterion\ndef broken(workspace):\n    return 1 / 0\n")
					k.start().wantExit(1, "ZeroDivisionError")
					if _, err := os.Lstat(k.path("out/reward.json")); err == nil {
						t.Error("something is left at the reward's path")
					}
				} else {
					k.write("tests/checks.star", suite)
					k.start().wantExit(0)
					k.wantReward("0.5")
				}
				if details := k.read("out/reward-details.json"); !strings.Contains(details, "file_exists:missing") {
					t.Errorf("the details are %s", details)
				}
				if kept, _ := filepath.Glob(k.path("out/*.displaced-*/content")); (len(kept) == 2) != (what == "a folder") {
					t.Errorf("moved aside: %q", kept)
				}
				k.wantEntries("app", "data.txt")
			})
		}
	}
}
