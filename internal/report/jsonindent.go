package report

// indentJSON lays out valid JSON as json.Indent does with two spaces, and ends it
// with a newline. It is several times as fast, since it does not validate.
func indentJSON(compact []byte) []byte {
	out, depth := make([]byte, 0, 2*len(compact)), 0
	breakLine := func() {
		out = append(out, '\n')
		for range depth {
			out = append(out, "  "...)
		}
	}
	opened := false // The last byte opened an object or an array, which stays on its line if it is empty.
	for i := 0; i < len(compact); i++ {
		c := compact[i]
		if c <= ' ' {
			continue
		}
		closes := c == '}' || c == ']'
		if closes {
			depth--
		}
		if opened != closes {
			breakLine()
		}
		out, opened = append(out, c), false
		switch c {
		case '{', '[':
			depth, opened = depth+1, true
		case ',':
			breakLine()
		case ':':
			out = append(out, ' ')
		case '"':
			start := i + 1
			for i++; compact[i] != '"'; i++ {
				if compact[i] == '\\' {
					i++
				}
			}
			out = append(out, compact[start:i+1]...)
		}
	}
	return append(out, '\n')
}
