package llm

import (
	"slices"
	"strconv"
	"strings"
)

// Efforts lists the levels of reasoning effort, from least to most.
func Efforts() []string {
	return []string{"none", "minimal", "low", "medium", "high", "xhigh", "max"}
}

// traits are what a model takes, as far as its id tells.
type traits struct {
	efforts   []string // from least to most; nil when it takes no effort
	budget    bool     // it takes effort as a number of thinking tokens
	maxTokens int      // for a protocol that needs a cap on the reply

	// These are sent on trial, and withdrawn if the provider refuses them.
	unsureOfEffort, unsureOfSchema bool
}

func unknownTraits() traits {
	return traits{efforts: Efforts(), maxTokens: 8192, unsureOfEffort: true, unsureOfSchema: true}
}

// fit returns the least level that the model takes from effort up, or else its highest.
func (t traits) fit(effort string) string {
	all := Efforts()
	fitted := ""
	for _, fitted = range t.efforts {
		if slices.Index(all, fitted) >= slices.Index(all, effort) {
			break
		}
	}
	return fitted
}

func claudeTraits(id string) traits {
	_, rest, isClaude := strings.Cut(id, "claude")
	v := version(rest)
	switch {
	case !isClaude || v == 0:
		t := unknownTraits()
		t.efforts = []string{"none", "low", "medium", "high", "xhigh", "max"}
		return t
	case v < 305:
		return traits{maxTokens: 4096, unsureOfSchema: true}
	case v < 307:
		return traits{maxTokens: 8192, unsureOfSchema: true}
	case v < 406:
		return traits{efforts: []string{"none", "low", "medium", "high", "xhigh", "max"}, budget: true, maxTokens: 32000, unsureOfSchema: v < 405}
	case v == 406:
		return traits{efforts: []string{"none", "low", "medium", "high", "max"}, maxTokens: 32000}
	case v < 500:
		return traits{efforts: []string{"none", "low", "medium", "high", "xhigh", "max"}, maxTokens: 32000}
	}
	// Several of the later models cannot be told not to think.
	return traits{efforts: []string{"low", "medium", "high", "xhigh", "max"}, maxTokens: 32000}
}

func openAITraits(id string) traits {
	switch {
	case hasAnyPrefix(id, "gpt-3", "gpt-4", "chatgpt-", "o1-mini", "o1-preview"):
		return traits{unsureOfSchema: true}
	case hasAnyPrefix(id, "o1", "o3", "o4"):
		return traits{efforts: []string{"low", "medium", "high"}}
	case !hasAnyPrefix(id, "gpt-5", "gpt-6"):
		return unknownTraits()
	case strings.Contains(id, "-chat"):
		return traits{unsureOfSchema: true}
	}
	switch v := version(id); {
	case v == 500:
		return traits{efforts: []string{"minimal", "low", "medium", "high"}}
	case v == 501:
		return traits{efforts: []string{"none", "low", "medium", "high"}}
	case v < 600:
		return traits{efforts: []string{"none", "low", "medium", "high", "xhigh"}}
	}
	return traits{efforts: []string{"none", "low", "medium", "high", "xhigh", "max"}}
}

// version returns 100 × major + minor from an id such as claude-sonnet-4-6,
// claude-3-7-sonnet or gpt-5.1-mini, or 0. A date is not a version.
func version(id string) int {
	parts := strings.FieldsFunc(id, func(r rune) bool { return r == '-' || r == '.' || r == '@' })
	number := func(i int) int {
		if i >= len(parts) || len(parts[i]) > 2 {
			return 0
		}
		n, _ := strconv.Atoi(parts[i]) // A word counts as 0.
		return n
	}
	for i := range parts {
		if major := number(i); major > 0 {
			return 100*major + number(i+1)
		}
	}
	return 0
}
