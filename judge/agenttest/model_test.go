package agenttest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
)

// The answer is worth (1 + (2-1)/4) / 2. It quotes the key, as an agent that
// has printed its environment might.
const (
	answer = `{"builds": {"explanation": "I saw ` + dummyKey + `", "score": "yes"}, "depth": {"explanation": "few", "score": 2}}`
	reward = 0.625
)

// The usage of each turn.
const inputTokens, outputTokens = 100, 20

// A step is one call of a tool. One field is set.
type step struct {
	file    string // to read
	command string // for the shell
	tool    string // of the MCP server "db"
}

// A model streams Anthropic Messages and OpenAI Responses. It takes its steps
// in order, one a turn, and then answers.
type model struct {
	steps     []step
	refuseKey bool

	url      string
	mu       sync.Mutex
	requests []string
}

func (m *model) start(t *testing.T) {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/messages", m.handler(m.messages))
	mux.HandleFunc("POST /v1/responses", m.handler(m.responses))
	// Codex tries a WebSocket first, and only this status ends that at once.
	mux.HandleFunc("GET /v1/responses", func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusUpgradeRequired)
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	m.url = server.URL
}

// saw reports whether text was in any request.
func (m *model) saw(text string) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return strings.Contains(strings.Join(m.requests, "\n"), text)
}

func (m *model) handler(turn func(request string) []object) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return
		}
		m.mu.Lock()
		m.requests = append(m.requests, string(body))
		m.mu.Unlock()

		hasKey := r.Header.Get("X-Api-Key") == dummyKey || r.Header.Get("Authorization") == "Bearer "+dummyKey
		if m.refuseKey || !hasKey {
			w.Header().Set("Content-Type", "application/json")
			w.WriteHeader(http.StatusUnauthorized)
			_, _ = io.WriteString(w, encode(object{"type": "error", "error": object{
				"type": "authentication_error", "message": "Incorrect API key provided: " + dummyKey,
			}}))
			return
		}
		w.Header().Set("Content-Type", "text/event-stream")
		for _, event := range turn(string(body)) {
			_, _ = fmt.Fprintf(w, "event: %s\ndata: %s\n\n", event["type"], encode(event))
		}
	}
}

func (m *model) messages(request string) []object {
	n := strings.Count(request, `"type":"tool_result"`)
	call := func(name, input string) (block, delta object, stop string) {
		return object{"type": "tool_use", "id": fmt.Sprint("toolu_", n), "name": name, "input": object{}},
			object{"type": "input_json_delta", "partial_json": input}, "tool_use"
	}
	block, delta, stop := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": "Done."}, "end_turn"
	switch {
	case n < len(m.steps) && m.steps[n].tool != "":
		block, delta, stop = call("mcp__db__"+m.steps[n].tool, "{}")
	case n < len(m.steps) && m.steps[n].file != "":
		block, delta, stop = call("Read", encode(object{"file_path": m.steps[n].file}))
	case n < len(m.steps):
		block, delta, stop = call("Bash", encode(object{"command": m.steps[n].command}))
	case n == len(m.steps) && strings.Contains(request, `"name":"StructuredOutput"`):
		block, delta, stop = call("StructuredOutput", answer)
	}
	return []object{
		{"type": "message_start", "message": object{
			"id": fmt.Sprint("msg_", n), "type": "message", "role": "assistant", "model": "claude-sonnet-4-6",
			"content": []object{}, "usage": object{"input_tokens": inputTokens, "output_tokens": 0},
		}},
		{"type": "content_block_start", "index": 0, "content_block": block},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": object{"output_tokens": outputTokens}},
		{"type": "message_stop"},
	}
}

func (m *model) responses(request string) []object {
	n := strings.Count(request, `_call_output"`)
	item := object{"type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": answer}}}
	if n < len(m.steps) {
		// Codex gives its newer models one tool, which calls the others from JavaScript.
		item = m.steps[n].codexCall(strings.Contains(request, `"type":"custom","name":"exec"`))
		item["call_id"] = fmt.Sprint("call_", n)
	}
	id := fmt.Sprint("resp_", n)
	return []object{
		{"type": "response.created", "response": object{"id": id}},
		{"type": "response.output_item.done", "output_index": 0, "item": item},
		{"type": "response.completed", "response": object{"id": id, "usage": object{
			"input_tokens": inputTokens, "output_tokens": outputTokens, "total_tokens": inputTokens + outputTokens,
		}}},
	}
}

func (s step) codexCall(fromScript bool) object {
	if s.file != "" {
		s.command = "cat " + s.file
	}
	command := encode(object{"cmd": s.command})
	script := func(name, arguments string) object {
		return object{"type": "custom_tool_call", "name": "exec", "input": fmt.Sprintf("text(await tools.%s(%s))", name, arguments)}
	}
	switch {
	case fromScript && s.tool != "":
		return script("mcp__db__"+s.tool, "{}")
	case fromScript:
		return script("exec_command", command)
	case s.tool != "":
		return object{"type": "function_call", "namespace": "mcp__db", "name": s.tool, "arguments": "{}"}
	}
	return object{"type": "function_call", "name": "exec_command", "arguments": command}
}

func encode(v any) string {
	text, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return string(text)
}
