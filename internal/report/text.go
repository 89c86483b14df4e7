package report

import (
	"fmt"
	"strings"

	"github.com/rewardkit/rewardkit/scoring"
)

// textReport returns the score tree as plain text, with the reasons.
func textReport(r *Record) ([]byte, error) {
	w := textWriter{shown: map[*scoring.Entry]bool{}}
	for _, reward := range r.Result.Rewards {
		if reward.Detail == nil {
			w.line(0, reward.Name+": "+scoreText(reward.Score), nil)
		} else {
			w.entry(0, scoring.Component{Name: reward.Name, Weight: 1, Detail: reward.Detail})
		}
	}
	fmt.Fprintf(&w.Builder, "\n%s\n", tallyOf(r.criterionCases()))
	if spent := r.spending().String(); spent != "" {
		fmt.Fprintf(&w.Builder, "judges: %s\n", spent)
	}
	errs, warnings := r.problems()
	(&Terminal{Out: &w}).Diagnostics(append(warnings, errs...))
	if r.Withheld && len(errs) == 0 {
		w.WriteString("no reward was written\n")
	}
	return []byte(w.String()), nil
}

type textWriter struct {
	strings.Builder
	shown map[*scoring.Entry]bool
}

func (w *textWriter) entry(depth int, in scoring.Component) {
	e := in.Detail
	head := in.Name + ": " + scoreText(e.Score)
	if w.shown[e] {
		w.line(depth, head, append(entryFacts(in), "as above"))
		return
	}
	w.shown[e] = true
	w.line(depth, head, entryFacts(in))
	for _, warning := range e.Warnings {
		w.paragraph(depth+1, "warning: "+warning)
	}
	if e.Guard != nil {
		text, _ := guardText(e.Guard)
		w.paragraph(depth+1, text)
	}
	for _, c := range e.Components {
		w.entry(depth+1, c)
	}
	for i := range e.Criteria {
		c := &e.Criteria[i]
		w.line(depth+1, fmt.Sprintf("%-7s %s: %s", verdictOf(c), c.Name, scoreText(c.Value)), criterionFacts(c))
		if verdictOf(c) != passed {
			w.paragraph(depth+5, c.Description)
		}
		w.paragraph(depth+5, c.Reasoning)
		w.paragraph(depth+5, c.Error)
	}
}

func (w *textWriter) line(depth int, text string, facts []string) {
	if len(facts) > 0 {
		text += "  (" + strings.Join(facts, "; ") + ")"
	}
	w.paragraph(depth, oneLine(text))
}

func (w *textWriter) paragraph(depth int, text string) {
	for line := range strings.Lines(printable(text)) {
		fmt.Fprintf(&w.Builder, "%*s%s\n", 2*depth, "", strings.TrimSuffix(line, "\n"))
	}
}
