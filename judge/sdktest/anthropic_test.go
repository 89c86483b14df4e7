package sdktest

import (
	"encoding/json"

	"github.com/anthropics/anthropic-sdk-go/v2"
)

func messages() vendor {
	return vendor{
		models:  []string{"anthropic/claude-sonnet-4-6", "anthropic/claude-haiku-4-5"},
		rewrite: rewriteMessages,
		cutOff:  string(anthropic.StopReasonMaxTokens),
		refusal: string(anthropic.StopReasonRefusal),
		reply: func(end ending) ([]byte, error) {
			return json.Marshal(anthropic.Message{
				Content:    []anthropic.ContentBlockUnion{{Type: "thinking", Thinking: draft}, {Type: "text", Text: verdict}},
				StopReason: []anthropic.StopReason{anthropic.StopReasonEndTurn, anthropic.StopReasonMaxTokens, anthropic.StopReasonRefusal}[end],
				Usage: anthropic.Usage{
					InputTokens:          freshTokens,
					CacheReadInputTokens: cachedTokens,
					OutputTokens:         textTokens + thoughtTokens,
					OutputTokensDetails:  anthropic.OutputTokensDetails{ThinkingTokens: thoughtTokens},
				},
			})
		},
	}
}

// rewriteMessages carries the system text past the SDK: the API takes a string
// or a list of blocks, and the SDK has a type for the list alone.
func rewriteMessages(body []byte) ([]byte, error) {
	var ours, theirs map[string]any
	if err := json.Unmarshal(body, &ours); err != nil {
		return nil, err
	}
	system, isString := ours["system"].(string)
	if !isString {
		return roundTrip[anthropic.MessageNewParams](body)
	}
	delete(ours, "system")
	again, err := roundTrip[anthropic.MessageNewParams](must(json.Marshal(ours)))
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(again, &theirs); err != nil {
		return nil, err
	}
	theirs["system"] = system
	return json.Marshal(theirs)
}
