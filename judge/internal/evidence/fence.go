package evidence

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The tags that set evidence apart from the instructions.
const (
	SubmissionTag = "submission"
	ReferenceTag  = "reference_solution"
)

// Fence returns the items, each under its label, between <tag> and </tag>.
// Within them the "<" of anything like either tag, opening or closing, is
// written "&lt;", so that a file can neither end the fence nor pose as the reference.
func (b *Bundle) Fence(tag string) string {
	var inner strings.Builder
	for _, item := range b.Items {
		inner.WriteString("--- " + printable(item.Label) + " ---\n")
		inner.WriteString(item.Text)
		if !strings.HasSuffix(item.Text, "\n") {
			inner.WriteByte('\n')
		}
	}
	if len(b.Items) == 0 {
		inner.WriteString("[no files]\n")
	}
	return "<" + tag + ">\n" + escapeTags(inner.String()) + "</" + tag + ">"
}

func escapeTags(text string) string {
	var escaped strings.Builder
	for {
		before, after, found := strings.Cut(text, "<")
		escaped.WriteString(before)
		switch {
		case !found:
			return escaped.String()
		case namesTag(after, SubmissionTag) || namesTag(after, ReferenceTag):
			escaped.WriteString("&lt;")
		default:
			escaped.WriteByte('<')
		}
		text = after
	}
}

// namesTag reports whether what follows a "<" could be taken for the tag: in
// any letter case, and whatever slashes, spaces and invisible characters it holds.
func namesTag(text, tag string) bool {
	for _, r := range text {
		switch {
		case tag == "":
			return !unicode.IsLetter(r) && !unicode.IsDigit(r)
		case unicode.ToLower(r) == rune(tag[0]):
			tag = tag[1:]
		case r != '/' && r != '\\' && !unicode.IsSpace(r) && unicode.IsGraphic(r):
			return false
		}
	}
	return tag == ""
}

// printable quotes a file name that would not stay on one line as it is.
func printable(label string) string {
	if !utf8.ValidString(label) || strings.ContainsFunc(label, func(r rune) bool { return !unicode.IsGraphic(r) }) {
		return strconv.Quote(label)
	}
	return label
}
