package sdktest

import (
	"encoding/json"

	"google.golang.org/genai"
)

// geminiRequest is the envelope, which the SDK builds as a map and has no type for.
type geminiRequest struct {
	SystemInstruction *genai.Content          `json:"systemInstruction"`
	Contents          []*genai.Content        `json:"contents"`
	GenerationConfig  *genai.GenerationConfig `json:"generationConfig"`
}

func gemini() vendor {
	return vendor{
		models:  []string{"gemini/gemini-2.5-flash", "gemini/gemini-3-flash-preview"},
		rewrite: roundTrip[geminiRequest],
		cutOff:  string(genai.FinishReasonMaxTokens),
		refusal: string(genai.FinishReasonSafety),
		reply: func(end ending) ([]byte, error) {
			return json.Marshal(&genai.GenerateContentResponse{
				Candidates: []*genai.Candidate{{
					Content:      &genai.Content{Role: genai.RoleModel, Parts: []*genai.Part{{Text: draft, Thought: true}, {Text: verdict}}},
					FinishReason: []genai.FinishReason{genai.FinishReasonStop, genai.FinishReasonMaxTokens, genai.FinishReasonSafety}[end],
				}},
				UsageMetadata: &genai.GenerateContentResponseUsageMetadata{
					PromptTokenCount:        freshTokens + cachedTokens,
					CachedContentTokenCount: cachedTokens,
					CandidatesTokenCount:    textTokens,
					ThoughtsTokenCount:      thoughtTokens,
				},
			})
		},
	}
}
