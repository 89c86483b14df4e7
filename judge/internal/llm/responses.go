package llm

import "encoding/json"

// responsesWire is OpenAI's Responses API, the only one that its pro and codex models speak.
type responsesWire struct{}

func (responsesWire) path(string) string { return "/responses" }

func (responsesWire) traits(id string) traits {
	t := openAITraits(id)
	t.limits.AudioTypes = nil
	return t
}

func (responsesWire) encode(m *Model, req Request) any {
	var content []object
	for _, part := range req.User {
		if part.isImage() {
			content = append(content, object{"type": "input_image", "image_url": part.dataURL(), "detail": "auto"})
		} else {
			content = append(content, object{"type": "input_text", "text": part.Text})
		}
	}
	// The system text is a message, since json_object looks for the word "JSON" in the input alone.
	body := object{
		"model": m.id,
		"input": []object{
			{"type": "message", "role": "system", "content": req.System},
			{"type": "message", "role": "user", "content": content},
		},
		"store": false, // Else the provider keeps the submission.
	}
	if req.Effort != "" {
		body["reasoning"] = object{"effort": req.Effort}
	}
	switch req.Format {
	case FormatSchema:
		body["text"] = object{"format": object{"type": "json_schema", "name": "verdict", "strict": true, "schema": req.Schema}}
	case FormatObject:
		body["text"] = object{"format": object{"type": "json_object"}}
	}
	return body
}

func (responsesWire) decode(body []byte) (Reply, error) {
	var response struct {
		Status     string
		Incomplete struct{ Reason string } `json:"incomplete_details"`
		Output     []struct {
			Type, Phase, Status string
			Content             []struct{ Type, Text, Refusal string }
		}
		Usage struct {
			Input        int64 `json:"input_tokens"`
			Output       int64 `json:"output_tokens"`
			InputDetails struct {
				CacheRead  int64 `json:"cached_tokens"`
				CacheWrite int64 `json:"cache_write_tokens"`
			} `json:"input_tokens_details"`
			OutputDetails struct {
				Reasoning int64 `json:"reasoning_tokens"`
			} `json:"output_tokens_details"`
		}
	}
	if err := json.Unmarshal(body, &response); err != nil {
		return Reply{}, err
	}
	used := response.Usage
	reply := Reply{Usage: Usage{
		Input:      used.Input,
		Output:     used.Output,
		CacheRead:  used.InputDetails.CacheRead,
		CacheWrite: used.InputDetails.CacheWrite,
		Reasoning:  used.OutputDetails.Reasoning,
	}}
	for _, item := range response.Output {
		if item.Type != "message" || item.Phase == "commentary" {
			continue
		}
		if item.Status != "" && item.Status != "completed" {
			reply.Unfinished = unfinished("the message's status", item.Status, "")
		}
		for _, part := range item.Content {
			switch part.Type {
			case "output_text":
				reply.Text += part.Text
			case "refusal":
				reply.Unfinished = "the model refused: " + part.Refusal
			}
		}
	}
	if response.Status != "completed" {
		reply.Unfinished = unfinished("status", response.Status, response.Incomplete.Reason)
	}
	return reply, nil
}
