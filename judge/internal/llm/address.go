package llm

// Address tells the model apart from one of the same name on another server. It holds no credential.
func (m *Model) Address() string { return m.url.Host + m.url.Path }
