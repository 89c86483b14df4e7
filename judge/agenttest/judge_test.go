package agenttest

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
)

const (
	claudeJudge = "judge = 'claude-code'\nmodel = 'anthropic/claude-sonnet-4-6'\nreasoning_effort = 'low'\n"
	codexJudge  = "judge = 'codex'\n"
)

var clis = []struct{ name, judge string }{
	{"claude-code", claudeJudge},
	{"codex", codexJudge},
	// Codex offers its tools in another way to a model that it does not know.
	{"codex-other-model", "judge = 'codex'\nmodel = 'openai/house-model'\nreasoning_effort = 'low'\n"},
}

func (k *task) decode(name string, into any) {
	k.Helper()
	content, err := os.ReadFile(k.path(name))
	if err == nil {
		err = json.Unmarshal(content, into)
	}
	if err != nil {
		k.Fatal(err)
	}
}

func (k *task) wantReward(out string, err error) {
	k.Helper()
	if err != nil {
		k.Fatalf("rewardkit: %v\n%s", err, out)
	}
	var got struct{ Reward float64 }
	if k.decode("out/reward.json", &got); got.Reward != reward {
		k.Errorf("got reward %v, want %v\n%s", got.Reward, reward, out)
	}
}

// database returns the TOML of an MCP server that leaves its marks at marks/db.
func (k *task) database() string {
	return fmt.Sprintf("[[judge.mcp_servers]]\nname = 'db'\ntransport = 'stdio'\ncommand = %q\nargs = [%q, '$MARK']\n", k.mcpServer(), mcpArgument)
}

func TestWholeJudge(t *testing.T) {
	for _, c := range clis {
		t.Run(c.name, func(t *testing.T) {
			steps := []step{{file: "notes.txt"}, {command: "env; echo sum=$((40 + 2)) found=$(command -v rewardkit)"}, {tool: "query"}, {tool: "erase"}}
			k := newTask(t, &model{steps: steps})
			k.write("app/notes.txt", "the build is green")
			k.wantReward(k.grade(c.judge+k.database(), "MARK="+k.path("marks/db")))
			for _, text := range []string{"Does the project build?", "the build is green", "sum=42", "found=" + bin, mcpRows} {
				if !k.model.saw(text) {
					t.Errorf("the model never saw %q", text)
				}
			}
			if !k.exists("marks/db.erase") {
				t.Error("a tool was not called, though all are allowed")
			}

			var details struct {
				Reward struct {
					Logs  []string `json:"judge_logs"`
					Usage struct {
						Input  int `json:"input_tokens"`
						Output int `json:"output_tokens"`
					}
				}
			}
			k.decode("out/reward-details.json", &details)
			got, turns := details.Reward, len(steps)+1
			if got.Usage.Input != turns*inputTokens || got.Usage.Output != turns*outputTokens {
				t.Errorf("got usage %+v, want that of %d turns", got.Usage, turns)
			}
			if len(got.Logs) != 1 {
				t.Fatalf("got logs %q, want one", got.Logs)
			}
			if log, err := os.ReadFile(got.Logs[0]); err != nil || !strings.Contains(string(log), "sum=42") {
				t.Errorf("the log does not hold the command's output: %v\n%s", err, log)
			}
		})
	}
}

// Each CLI has rules of its own about commands, and nobody is there to approve one.
func TestCommandsNeedNoApproval(t *testing.T) {
	for _, c := range clis[:2] {
		t.Run(c.name, func(t *testing.T) {
			k := newTask(t, &model{steps: []step{{command: "rm -r build && touch built"}, {file: "../marks/outside.txt"}}})
			k.write("app/build/stale.o", "")
			k.write("marks/outside.txt", "beyond the workspace")
			k.wantReward(k.grade(c.judge))
			if k.exists("app/build") || !k.exists("app/built") {
				t.Error("the command did not run")
			}
			if !k.model.saw("beyond the workspace") {
				t.Error("a file outside the workspace was not read")
			}
		})
	}
}

func TestAllowedTools(t *testing.T) {
	for _, c := range clis {
		t.Run(c.name, func(t *testing.T) {
			k := newTask(t, &model{steps: []step{{tool: "query"}, {tool: "erase"}}})
			k.wantReward(k.grade(c.judge+k.database()+"allowed_tools = ['query']\n", "MARK="+k.path("marks/db")))
			if query, erase := k.exists("marks/db.query"), k.exists("marks/db.erase"); !query || erase {
				t.Errorf("query was called: %t, erase was called: %t; want only query", query, erase)
			}
		})
	}
}

// A judge that lacks its tools would answer all the same, and wrongly.
func TestBrokenMCPServerIsAnError(t *testing.T) {
	for _, c := range clis[:2] {
		t.Run(c.name, func(t *testing.T) {
			k := newTask(t, &model{})
			out, err := k.grade(c.judge+k.database(), "MARK="+k.path("no/such/folder"))
			k.wantFailure(out, err, "db")
		})
	}
}

func TestRefusedKeyIsAnError(t *testing.T) {
	for _, c := range clis[:2] {
		t.Run(c.name, func(t *testing.T) {
			k := newTask(t, &model{refuseKey: true})
			out, err := k.grade(c.judge)
			k.wantFailure(out, err, "401")
		})
	}
}

func (k *task) wantFailure(out string, err error, cause string) {
	k.Helper()
	if err == nil || !strings.Contains(out, cause) {
		k.Errorf("got %v, want a failure that names %q:\n%s", err, cause, out)
	}
	if k.exists("out/reward.json") {
		k.Error("a reward was written")
	}
}
