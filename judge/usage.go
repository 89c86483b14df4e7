package judge

import (
	"errors"
	"math"

	"github.com/rewardkit/rewardkit/judge/internal/llm"
)

// Usage sums what all calls, samples and tries spent. It marshals as reward-details.json has it.
type Usage struct {
	Tokens

	// CostUSD is nil unless the price of every try is known.
	CostUSD    *float64 `json:"cost_usd,omitempty"`
	CostSource string   `json:"cost_source,omitempty"` // CostReported or CostEstimated

	CachedAnswers int `json:"cached_answers,omitempty"` // samples that the cache answered, for nothing

	Models map[string]Tokens `json:"models,omitempty"` // by model string; nil when no reply came
}

// The values of [Usage.CostSource].
const (
	CostReported  = "provider" // the provider or the agent gave every figure
	CostEstimated = "estimate" // at least one comes from list prices
)

// Tokens are the counts that providers report. Input includes cached tokens, and Output reasoning.
type Tokens struct {
	Input      int64 `json:"input_tokens"`
	Output     int64 `json:"output_tokens"`
	Total      int64 `json:"total_tokens"`
	CacheRead  int64 `json:"cache_read_input_tokens,omitempty"`
	CacheWrite int64 `json:"cache_creation_input_tokens,omitempty"`
	Reasoning  int64 `json:"reasoning_output_tokens,omitempty"`
}

func (t *Tokens) add(u llm.Usage) {
	t.Input += u.Input
	t.Output += u.Output
	t.Total += u.Input + u.Output
	t.CacheRead += u.CacheRead
	t.CacheWrite += u.CacheWrite
	t.Reasoning += u.Reasoning
}

// A cost is the price of one reply. It is unknown when source is empty.
type cost struct {
	usd    float64
	source string
}

// A meter adds up samples.
type meter struct {
	tokens                               Tokens
	usd                                  float64
	replies, unpriced, estimated, cached int
}

func (m *meter) add(s sample) {
	if s.cached {
		m.cached++
	}
	if errors.Is(s.err, ErrTimeout) {
		m.unpriced++ // It was cut off before it could tell what it had spent.
	}
	for _, r := range s.replies {
		m.replies++
		m.tokens.add(r.usage)
		m.usd += r.cost.usd
		switch r.cost.source {
		case "":
			m.unpriced++
		case CostEstimated:
			m.estimated++
		}
	}
}

func (m *meter) usage(model string) Usage {
	u := Usage{Tokens: m.tokens, CachedAnswers: m.cached}
	if m.replies == 0 {
		return u
	}
	u.Models = map[string]Tokens{model: m.tokens}
	if m.unpriced == 0 {
		u.CostUSD, u.CostSource = new(math.Round(m.usd*1e10)/1e10), CostReported
		if m.estimated > 0 {
			u.CostSource = CostEstimated
		}
	}
	return u
}

func reported(usd *float64) cost {
	if usd == nil {
		return cost{}
	}
	return cost{*usd, CostReported}
}
