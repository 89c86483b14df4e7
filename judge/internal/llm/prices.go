package llm

// Price estimates what one request cost, from list prices. Long prompts cost
// more for each token, so the usage must not be a sum over requests.
func (m *Model) Price(Usage) (usd float64, known bool) { return 0, false }
