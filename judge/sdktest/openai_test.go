package sdktest

import (
	"encoding/json"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/responses"
)

const apology = "I cannot grade this."

func chat() vendor {
	return vendor{
		models:  []string{"openai/gpt-5.2", "openai/gpt-4o"},
		rewrite: roundTrip[openai.ChatCompletionNewParams],
		cutOff:  "length",
		refusal: apology,
		reply: func(end ending) ([]byte, error) {
			choice := openai.ChatCompletionChoice{FinishReason: "stop", Message: openai.ChatCompletionMessage{Content: verdict}}
			switch end {
			case truncated:
				choice.FinishReason = string(openai.CompletionChoiceFinishReasonLength)
			case refused:
				choice.Message.Refusal = apology
			}
			return json.Marshal(openai.ChatCompletion{
				Choices: []openai.ChatCompletionChoice{choice},
				Usage: openai.CompletionUsage{
					PromptTokens:            freshTokens + cachedTokens,
					CompletionTokens:        textTokens + thoughtTokens,
					TotalTokens:             freshTokens + cachedTokens + textTokens + thoughtTokens,
					PromptTokensDetails:     openai.CompletionUsagePromptTokensDetails{CachedTokens: cachedTokens},
					CompletionTokensDetails: openai.CompletionUsageCompletionTokensDetails{ReasoningTokens: thoughtTokens},
				},
			})
		},
	}
}

func responsesAPI() vendor {
	return vendor{
		models:  []string{"openai/responses/gpt-5.2", "openai/gpt-5-pro"},
		rewrite: roundTrip[responses.ResponseNewParams],
		cutOff:  "max_output_tokens",
		refusal: apology,
		reply: func(end ending) ([]byte, error) {
			content := []responses.ResponseOutputMessageContentUnion{{Type: "output_text", Text: verdict}}
			if end == refused {
				content = append(content, responses.ResponseOutputMessageContentUnion{Type: "refusal", Refusal: apology})
			}
			response := responses.Response{
				Status: responses.ResponseStatusCompleted,
				Output: []responses.ResponseOutputItemUnion{
					{Type: "reasoning", Content: []responses.ResponseOutputMessageContentUnion{{Type: "reasoning_text", Text: draft}}},
					{Type: "message", Status: string(responses.ResponseOutputMessageStatusCompleted), Content: content},
				},
				Usage: responses.ResponseUsage{
					InputTokens:         freshTokens + cachedTokens,
					OutputTokens:        textTokens + thoughtTokens,
					InputTokensDetails:  responses.ResponseUsageInputTokensDetails{CachedTokens: cachedTokens},
					OutputTokensDetails: responses.ResponseUsageOutputTokensDetails{ReasoningTokens: thoughtTokens},
				},
			}
			if end == truncated {
				response.Status, response.IncompleteDetails.Reason = responses.ResponseStatusIncomplete, "max_output_tokens"
			}
			return json.Marshal(response)
		},
	}
}
