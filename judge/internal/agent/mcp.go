package agent

import (
	"errors"
	"fmt"
	"strings"

	"github.com/rewardkit/rewardkit/schema"
)

// wordChars are the characters of a variable's name.
const wordChars = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

// A server is an MCP server, with its variables expanded.
type server struct {
	name         string
	transport    string // "stdio", "sse" or "http"
	command, url string
	args         []string
	tools        []string // empty for all
}

// addServer takes on a server, if the CLI can use it as it is declared.
func (a *Agent) addServer(declared schema.MCPServer) error {
	s := server{name: declared.Name, transport: declared.Transport, args: []string{}, tools: declared.AllowedTools}
	switch s.transport {
	case "":
		s.transport = "sse"
	case "streamable-http":
		s.transport = "http"
	}
	switch {
	case s.name != toolName(s.name) || strings.Contains(s.name, "__"):
		// The CLIs spell a tool mcp__SERVER__TOOL.
		return errors.New(`a name may hold only letters, digits, "-" and single "_"`)
	case s.transport == "sse" && a.noSSE:
		return fmt.Errorf(`%s has no "sse" transport; use "streamable-http" or "stdio"`, a.name)
	case len(s.tools) > 0 && a.noToolList:
		return fmt.Errorf("%s cannot enforce allowed_tools; remove it, or use another agent", a.name)
	}
	if s.transport == "stdio" {
		s.command = a.expand(s.name, declared.Command)
		for _, arg := range declared.Args {
			s.args = append(s.args, a.expand(s.name, arg))
		}
	} else {
		s.url = a.expand(s.name, declared.URL)
	}
	a.servers = append(a.servers, s)
	return nil
}

// expand replaces $NAME and ${NAME}. One that is not set stays as written,
// which os.Expand cannot do: it may be meant for the server's own shell.
func (a *Agent) expand(serverName, text string) string {
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(text, "$")
		out.WriteString(before)
		if !found {
			return out.String()
		}
		text = strings.TrimLeft(rest, wordChars)
		name := rest[:len(rest)-len(text)]
		if inside, after, closed := strings.Cut(rest, "}"); closed && rest[0] == '{' {
			name, text = inside[1:], after
		}
		value, isSet := a.env.Lookup(name)
		if !isSet {
			value = "$" + rest[:len(rest)-len(text)]
			if name != "" {
				a.warnings = append(a.warnings, fmt.Sprintf("MCP server %q: %s is not set, and stays as written", serverName, value))
			}
		}
		out.WriteString(value)
	}
}

// entry describes the server in the JSON that claude and fx share.
func (s server) entry() map[string]any {
	if s.transport == "stdio" {
		return map[string]any{"type": s.transport, "command": s.command, "args": s.args}
	}
	return map[string]any{"type": s.transport, "url": s.url}
}

// toolName spells a name as a model's API needs it.
func toolName(name string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(wordChars+"-", r) {
			return r
		}
		return '_'
	}, name)
}
