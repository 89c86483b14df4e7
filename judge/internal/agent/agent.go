// Package agent asks an agent's command-line program one question and returns
// its reply.
//
// [Open] checks a [Config] against a table of CLIs, and starts nothing.
// [Agent.Ask] finds or installs the program and runs it once, in a folder that
// holds a submission. That folder is not trusted: the program gets a fresh
// profile and is told to load no instructions, hooks, settings or MCP servers
// but ours. A new CLI is a row of the table and a file like fx.go.
//
// Whether the answer is any good is the caller's to decide, and so is giving
// the program a private view of the workspace.
package agent

import (
	"encoding/json"
	"errors"
	"time"

	"github.com/rewardkit/rewardkit/internal/proc"
	"github.com/rewardkit/rewardkit/judge/internal/llm"
	"github.com/rewardkit/rewardkit/schema"
)

// ErrTimeout is a run that was killed at [Request.Timeout].
var ErrTimeout = llm.ErrTimeout

// A Config says which agent to run, and how.
type Config struct {
	Name       string // one of [Names]
	Model      string // empty for the CLI's default
	Version    string // of the CLI; empty for whichever is there
	Effort     string // empty for the CLI's default
	MCPServers []schema.MCPServer
	Env        *proc.Env
}

// A Request is one question.
type Request struct {
	Prompt  string
	Schema  json.RawMessage // added to the prompt for a CLI that takes none
	Dir     string          // where the CLI runs; absolute
	Timeout time.Duration   // for the run, without an installation
	Procs   *proc.Group     // owns the CLI and whatever it starts
}

// A Reply is what came of one run. With an error, it still holds the usage and the log.
type Reply struct {
	Text string

	// Unfinished is empty when the agent ended of its own accord. Otherwise it
	// says what happened, Text is empty, and another run may do better.
	Unfinished string

	Usage   llm.Usage
	CostUSD *float64 // the CLI's own figure; nil when it gives none

	// Log is what the CLI printed, as JSON Lines and without credentials.
	Log      string
	Warnings []string
}

// Names lists the agents.
func Names() []string { return []string{"claude-code", "codex", "fx"} }

var errNotYet = errors.New("agent judges are not supported yet")
