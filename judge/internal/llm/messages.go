package llm

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/rewardkit/rewardkit/internal/proc"
)

// messagesWire is Anthropic's Messages API.
type messagesWire struct{}

// An object is a JSON object under construction.
type object = map[string]any

func (messagesWire) prepare(m *Model, env *proc.Env) {
	const path = "/v1/messages"
	if !strings.HasSuffix(m.url.Path, path) && !strings.EqualFold(lookup(env, "LITELLM_ANTHROPIC_DISABLE_URL_SUFFIX"), "true") {
		m.url.Path += path
	}
	m.header.Set("anthropic-version", "2023-06-01")

	// A subscription token is a bearer token, whichever variable holds it.
	const subscription = "sk-ant-oat"
	if key := m.header.Get("x-api-key"); strings.HasPrefix(key, subscription) {
		m.header.Del("x-api-key")
		m.header.Set("Authorization", "Bearer "+key)
	}
	if strings.HasPrefix(m.header.Get("Authorization"), "Bearer "+subscription) {
		m.header.Set("anthropic-beta", "oauth-2025-04-20")
		m.header.Set("anthropic-dangerous-direct-browser-access", "true")
	}
}

func (messagesWire) traits(id string) traits { return claudeTraits(id) }

func (messagesWire) encode(m *Model, req Request) any {
	var content []object
	for _, part := range req.User {
		content = append(content, object{"type": "text", "text": part.Text})
	}
	body := object{
		"model":      m.id,
		"max_tokens": m.traits.maxTokens,
		"system":     req.System,
		"messages":   []object{{"role": "user", "content": content}},
	}
	output := object{}
	switch {
	case req.Effort == "" || req.Effort == "none":
	case m.traits.budget:
		body["thinking"] = object{"type": "enabled", "budget_tokens": thinkingBudget(req.Effort)}
	default:
		body["thinking"] = object{"type": "adaptive"}
		output["effort"] = req.Effort
	}
	// The protocol has no counterpart of FormatObject, so the prompt alone asks for it.
	if req.Format == FormatSchema {
		output["format"] = object{"type": "json_schema", "schema": req.Schema}
	}
	if len(output) > 0 {
		body["output_config"] = output
	}
	return body
}

// thinkingBudget agrees with LiteLLM up to high, and goes on doubling.
func thinkingBudget(effort string) int {
	switch effort {
	case "low":
		return 1024
	case "medium":
		return 2048
	case "high":
		return 4096
	case "xhigh":
		return 8192
	}
	return 16384
}

func (messagesWire) decode(body []byte) (Reply, error) {
	var message struct {
		Content []struct {
			Type, Text string
		}
		StopReason string `json:"stop_reason"`
		Usage      struct {
			Input      int64 `json:"input_tokens"`
			Output     int64 `json:"output_tokens"`
			CacheRead  int64 `json:"cache_read_input_tokens"`
			CacheWrite int64 `json:"cache_creation_input_tokens"`
			Details    struct {
				Thinking int64 `json:"thinking_tokens"`
			} `json:"output_tokens_details"`
		}
	}
	if err := json.Unmarshal(body, &message); err != nil {
		return Reply{}, err
	}
	var text strings.Builder
	for _, block := range message.Content {
		if block.Type == "text" {
			text.WriteString(block.Text)
		}
	}
	used := message.Usage
	reply := Reply{Text: text.String(), Usage: Usage{
		Input:      used.Input + used.CacheRead + used.CacheWrite, // This protocol counts them apart.
		Output:     used.Output,
		CacheRead:  used.CacheRead,
		CacheWrite: used.CacheWrite,
		Reasoning:  used.Details.Thinking,
	}}
	if message.StopReason != "end_turn" {
		reply.Unfinished = fmt.Sprintf("the model did not finish (stop_reason is %q)", message.StopReason)
	}
	return reply, nil
}
