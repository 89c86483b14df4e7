package agent

import "context"

// An Agent is a CLI with its settings. It is safe for concurrent use.
type Agent struct{}

// Open checks a configuration. It starts no program.
func Open(Config) (*Agent, error) { return nil, errNotYet }

// Ask runs the CLI once. An error is a failure that another run would repeat,
// such as a refused key, or else [ErrTimeout] or the cause of ctx.
func (a *Agent) Ask(context.Context, Request) (Reply, error) { return Reply{}, errNotYet }

// Hidden lists the paths that the CLI would load instructions from, relative to
// the folder it runs in and to each one above. If there are any, it must run
// in a private view without them.
func (a *Agent) Hidden() []string { return nil }

// Redact removes credentials from text. Only [Reply.Text] has not been through it.
func (a *Agent) Redact(text string) string { return text }
