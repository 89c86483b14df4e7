package report

import (
	_ "embed" // for the style sheet
	"fmt"
	"strings"

	"github.com/rewardkit/rewardkit/scoring"
)

//go:embed page.css
var pageStyle string

// HTML is markup that is safe to put in a page. Make it with [Markup].
type HTML string

// Markup fills a constant format. Arguments of type HTML stand as they are, and
// numbers too; anything else becomes text, in an element or a quoted attribute.
func Markup(format HTML, args ...any) HTML {
	safe := make([]any, len(args))
	for i, arg := range args {
		switch arg.(type) {
		case HTML, int, int64, float64:
			safe[i] = arg
		default:
			safe[i] = escapeHTML(fmt.Sprint(arg))
		}
	}
	return HTML(fmt.Sprintf(string(format), safe...))
}

func escapeHTML(text string) string {
	var out strings.Builder
	for _, r := range printable(text) {
		switch r {
		case '<':
			out.WriteString("&lt;")
		case '>':
			out.WriteString("&gt;")
		case '&':
			out.WriteString("&amp;")
		case '"', '\'':
			fmt.Fprintf(&out, "&#%d;", r)
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// Page returns a whole document around body, in light and dark. Its policy
// lets it run no script and request nothing.
func Page(title string, body HTML) []byte {
	return []byte(Markup(`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>%s</title>
<style>
%s</style>
</head>
<body>
<main>
<h1>%[1]s</h1>
%[3]s</main>
</body>
</html>
`, title, HTML(pageStyle), body))
}

// ScoreBar returns a bar that is full at 1, and hatched when there is no score.
func ScoreBar(score *scoring.Number) HTML {
	tone := "partial"
	switch {
	case score == nil:
		return `<span class="bar none"></span>`
	case *score >= 1:
		tone = "passed"
	case *score <= 0:
		tone = "failed"
	}
	return tonedBar(*score, tone)
}

func tonedBar(score scoring.Number, tone string) HTML {
	return Markup(`<span class="bar %s"><span style="width:%.1f%%"></span></span>`, tone, 100*min(max(float64(score), 0), 1))
}

// ScoreCard returns a headline figure with its bar. Cards go in a <div class="cards">.
func ScoreCard(name string, score *scoring.Number) HTML {
	return Markup(`<div class="card"><span class="name">%s</span><strong>%s</strong>%s</div>`+"\n", name, scoreText(score), ScoreBar(score))
}
