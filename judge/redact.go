package judge

func (g *grading) redact(text string) string {
	if g.backend != nil {
		text = g.backend.redact(text)
	}
	return g.secrets.Redact(text)
}

func (g *grading) redactEach(texts []string) (clean []string) {
	for _, text := range texts {
		clean = append(clean, g.redact(text))
	}
	return clean
}

// A redacted is an error whose message has lost its credentials.
type redacted struct {
	cause   error
	message string
}

func (r redacted) Error() string { return r.message }

func (r redacted) Unwrap() error { return r.cause }
