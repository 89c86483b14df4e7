package report

// Verdict prints a line that starts with "ok" or "FAIL".
func (t *Terminal) Verdict(passed bool, text string) {
	mark := t.paint(bold, "ok  ")
	if !passed {
		mark = t.paint(red, "FAIL")
	}
	t.write(mark + "  " + oneLine(text) + "\n")
}

// List prints items under a title, after a blank line. Without items it prints nothing.
func (t *Terminal) List(title string, items []string) {
	if len(items) == 0 {
		return
	}
	text := "\n" + t.paint(bold, title) + "\n"
	for _, item := range items {
		text += "    " + oneLine(item) + "\n"
	}
	t.write(text)
}
