package llm

import (
	"encoding/json"
	"fmt"

	"github.com/rewardkit/rewardkit/internal/proc"
)

// chatWire is OpenAI's Chat Completions API, which many other providers speak too.
type chatWire struct{}

func (chatWire) prepare(m *Model, _ *proc.Env) { m.url.Path += "/chat/completions" }

func (chatWire) traits(id string) traits { return openAITraits(id) }

func (chatWire) encode(m *Model, req Request) any {
	var content []object
	for _, part := range req.User {
		content = append(content, object{"type": "text", "text": part.Text})
	}
	body := object{
		"model":    m.id,
		"messages": []object{{"role": "system", "content": req.System}, {"role": "user", "content": content}},
	}
	if req.Effort != "" {
		body["reasoning_effort"] = req.Effort
	}
	switch req.Format {
	case FormatSchema:
		body["response_format"] = object{
			"type":        "json_schema",
			"json_schema": object{"name": "verdict", "strict": true, "schema": req.Schema},
		}
	case FormatObject:
		body["response_format"] = object{"type": "json_object"}
	}
	return body
}

func (chatWire) decode(body []byte) (Reply, error) {
	var completion struct {
		Choices []struct {
			Message struct {
				Content, Refusal string
			}
			FinishReason string `json:"finish_reason"`
		}
		Usage struct {
			Input        int64 `json:"prompt_tokens"`
			Output       int64 `json:"completion_tokens"`
			InputDetails struct {
				CacheRead  int64 `json:"cached_tokens"`
				CacheWrite int64 `json:"cache_write_tokens"`
			} `json:"prompt_tokens_details"`
			OutputDetails struct {
				Reasoning int64 `json:"reasoning_tokens"`
			} `json:"completion_tokens_details"`
		}
	}
	if err := json.Unmarshal(body, &completion); err != nil {
		return Reply{}, err
	}
	used := completion.Usage
	reply := Reply{Usage: Usage{
		Input:      used.Input,
		Output:     used.Output,
		CacheRead:  used.InputDetails.CacheRead,
		CacheWrite: used.InputDetails.CacheWrite,
		Reasoning:  used.OutputDetails.Reasoning,
	}}
	if len(completion.Choices) == 0 {
		reply.Unfinished = "the response has no choices"
		return reply, nil
	}
	choice := completion.Choices[0]
	reply.Text = choice.Message.Content
	switch {
	case choice.Message.Refusal != "":
		reply.Unfinished = "the model refused: " + choice.Message.Refusal
	case choice.FinishReason != "stop":
		reply.Unfinished = fmt.Sprintf("the model did not finish (finish_reason is %q)", choice.FinishReason)
	}
	return reply, nil
}
