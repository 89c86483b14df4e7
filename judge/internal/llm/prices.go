package llm

import (
	"slices"
	"strings"
	"time"
)

// A price is a model's list price, in US dollars for a million tokens. A rate of 0 is unknown.
type price struct {
	model                                string
	input, output, cacheRead, cacheWrite float64
	long                                 tier
	until                                string // the first day, in UTC, on which it no longer holds; empty if none is announced
}

// A tier multiplies the rates of a whole request whose input exceeds a number of tokens.
type tier struct {
	above         int64
	input, output float64
}

// prices are the makers' list prices of December 2026. The first row that holds counts.
var prices = []price{
	{model: "claude-fable-5", input: 10, output: 50, cacheRead: 1, cacheWrite: 12.5},
	{model: "claude-fable-5-1", input: 10, output: 50, cacheRead: 0.25, cacheWrite: 12.5},
	{model: "claude-haiku-4-5", input: 1, output: 5, cacheRead: 0.1, cacheWrite: 1.25},
	{model: "claude-haiku-5-5", input: 0.1, output: 0.5, cacheRead: 0.01, cacheWrite: 0.125, long: tier{100_000, 5, 5}},
	{model: "claude-opus-4-1", input: 15, output: 75, cacheRead: 1.5, cacheWrite: 18.75},
	{model: "claude-opus-4-5", input: 5, output: 25, cacheRead: 0.5, cacheWrite: 6.25},
	{model: "claude-opus-4-6", input: 5, output: 25, cacheRead: 0.5, cacheWrite: 6.25},
	{model: "claude-opus-4-7", input: 5, output: 25, cacheRead: 0.5, cacheWrite: 6.25},
	{model: "claude-opus-4-8", input: 5, output: 25, cacheRead: 0.5, cacheWrite: 6.25},
	{model: "claude-opus-5", input: 5, output: 25, cacheRead: 0.5, cacheWrite: 6.25},
	{model: "claude-opus-5-5", input: 4, output: 20, cacheRead: 0.2, cacheWrite: 5},
	{model: "claude-sonnet-4-5", input: 3, output: 15, cacheRead: 0.3, cacheWrite: 3.75, long: tier{200_000, 2, 1.5}},
	{model: "claude-sonnet-4-6", input: 3, output: 15, cacheRead: 0.3, cacheWrite: 3.75},
	{model: "claude-sonnet-5", input: 2, output: 10, cacheRead: 0.2, cacheWrite: 2.5},
	{model: "claude-sonnet-5-5", input: 2, output: 10, cacheWrite: 2.5},

	{model: "gemini-2.5-flash", input: 0.3, output: 2.5, cacheRead: 0.03},
	{model: "gemini-2.5-flash-lite", input: 0.1, output: 0.4, cacheRead: 0.01},
	{model: "gemini-2.5-pro", input: 1.25, output: 10, cacheRead: 0.125, long: tier{200_000, 2, 1.5}},
	{model: "gemini-3-flash-preview", input: 0.5, output: 3, cacheRead: 0.05},
	{model: "gemini-3-pro-preview", input: 2, output: 12, cacheRead: 0.2, long: tier{200_000, 2, 1.5}},
	{model: "gemini-3.1-flash-lite", input: 0.25, output: 1.5, cacheRead: 0.025},
	{model: "gemini-3.1-pro-preview", input: 2, output: 12, cacheRead: 0.2, long: tier{200_000, 2, 1.5}},
	{model: "gemini-3.5-flash", input: 1.5, output: 9, cacheRead: 0.15},
	{model: "gemini-3.5-flash-lite", input: 0.3, output: 2.5, cacheRead: 0.03},
	{model: "gemini-3.6-flash", input: 0.75, output: 3.75, cacheRead: 0.075, until: "2027-01-01"},
	{model: "gemini-3.6-flash", input: 1.5, output: 7.5, cacheRead: 0.15},
	{model: "gemini-3.7-flash", input: 0.75, output: 3.75, cacheRead: 0.075, until: "2027-01-01"},
	{model: "gemini-3.7-flash", input: 1.5, output: 7.5, cacheRead: 0.15},
	{model: "gemini-3.8-flash", input: 0.75, output: 3.75, cacheRead: 0.075, until: "2027-01-01"},
	{model: "gemini-3.8-flash", input: 1.5, output: 7.5, cacheRead: 0.15},
	{model: "gemini-4-argon", input: 4, output: 20, cacheRead: 0.2},

	{model: "gpt-4.1", input: 2, output: 8, cacheRead: 0.5},
	{model: "gpt-4.1-mini", input: 0.4, output: 1.6, cacheRead: 0.1},
	{model: "gpt-4.1-nano", input: 0.1, output: 0.4, cacheRead: 0.025},
	{model: "gpt-4o", input: 2.5, output: 10, cacheRead: 1.25},
	{model: "gpt-4o-2024-05-13", input: 5, output: 15},
	{model: "gpt-4o-mini", input: 0.15, output: 0.6, cacheRead: 0.075},
	{model: "gpt-5", input: 1.25, output: 10, cacheRead: 0.125},
	{model: "gpt-5-mini", input: 0.25, output: 2, cacheRead: 0.025},
	{model: "gpt-5-nano", input: 0.05, output: 0.4, cacheRead: 0.005},
	{model: "gpt-5-pro", input: 15, output: 120},
	{model: "gpt-5.1", input: 1.25, output: 10, cacheRead: 0.125},
	{model: "gpt-5.1-codex-mini", input: 0.25, output: 2, cacheRead: 0.025},
	{model: "gpt-5.2", input: 1.75, output: 14, cacheRead: 0.175},
	{model: "gpt-5.2-pro", input: 21, output: 168},
	{model: "gpt-5.3-codex", input: 1.75, output: 14, cacheRead: 0.175},
	{model: "gpt-5.4", input: 2.5, output: 15, cacheRead: 0.25, long: tier{272_000, 2, 1.5}},
	{model: "gpt-5.4-mini", input: 0.75, output: 4.5, cacheRead: 0.075},
	{model: "gpt-5.4-nano", input: 0.2, output: 1.25, cacheRead: 0.02},
	{model: "gpt-5.4-pro", input: 30, output: 180, long: tier{272_000, 2, 1.5}},
	{model: "gpt-5.5", input: 5, output: 30, cacheRead: 0.5, long: tier{272_000, 2, 1.5}},
	{model: "gpt-5.5-pro", input: 30, output: 180, long: tier{272_000, 2, 1.5}},
	{model: "gpt-5.6-luna", input: 0.2, output: 1.2, cacheRead: 0.02, cacheWrite: 0.25, long: tier{272_000, 2, 1.5}},
	{model: "gpt-5.6-sol", input: 4, output: 20, cacheRead: 0.4, cacheWrite: 5, long: tier{272_000, 2, 1.5}},
	{model: "gpt-5.6-terra", input: 2, output: 12, cacheRead: 0.2, cacheWrite: 2.5, long: tier{272_000, 2, 1.5}},
	{model: "gpt-6-astra", input: 10, output: 50, cacheRead: 1, cacheWrite: 12.5, long: tier{272_000, 2, 1.5}},
	{model: "gpt-6-luna", input: 0.1, output: 0.5, cacheRead: 0.01, cacheWrite: 0.125, long: tier{272_000, 2, 1.5}},
	{model: "gpt-6-sol", input: 2, output: 10, cacheRead: 0.2, cacheWrite: 2.5, long: tier{272_000, 2, 1.5}},
	{model: "gpt-6.1-sol", input: 2, output: 10, cacheRead: 0.1, cacheWrite: 2.5, long: tier{272_000, 2, 1.5}},
	{model: "o1", input: 15, output: 60, cacheRead: 7.5},
	{model: "o3", input: 2, output: 8, cacheRead: 0.5},
	{model: "o3-mini", input: 1.1, output: 4.4, cacheRead: 0.55},
	{model: "o3-pro", input: 20, output: 80},
	{model: "o4-mini", input: 1.1, output: 4.4, cacheRead: 0.275},
}

// Price estimates what one request cost, from list prices. Long prompts cost
// more for each token, so the usage must not be a sum over requests. Only the
// prices at a model's own maker are known.
func (m *Model) Price(u Usage) (usd float64, known bool) {
	if !m.listed || u.Input <= 0 { // The provider reported no usage.
		return 0, false
	}
	p, found := findPrice(m.id, time.Now())
	if !found || u.CacheRead > 0 && p.cacheRead == 0 || u.CacheWrite > 0 && p.cacheWrite == 0 {
		return 0, false
	}
	fresh := max(u.Input-u.CacheRead-u.CacheWrite, 0)
	input := float64(fresh)*p.input + float64(u.CacheRead)*p.cacheRead + float64(u.CacheWrite)*p.cacheWrite
	output := float64(u.Output) * p.output
	if p.long.above > 0 && u.Input > p.long.above {
		input, output = input*p.long.input, output*p.long.output
	}
	return (input + output) / 1e6, true
}

// findPrice takes an id as it is, or else without its snapshot's date. Any
// other ending may be another model at another price.
func findPrice(id string, now time.Time) (price, bool) {
	today := now.UTC().Format(time.DateOnly)
	for _, name := range []string{id, undated(id)} {
		holds := func(p price) bool { return p.model == name && (p.until == "" || today < p.until) }
		if i := slices.IndexFunc(prices, holds); i >= 0 {
			return prices[i], true
		}
	}
	return price{}, false
}

func undated(id string) string {
	for _, layout := range []string{"-20060102", "-2006-01-02"} {
		ending := id[max(len(id)-len(layout), 0):]
		if _, err := time.Parse(layout, ending); err == nil {
			return strings.TrimSuffix(id, ending)
		}
	}
	return id
}
