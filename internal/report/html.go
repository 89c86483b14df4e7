package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rewardkit/rewardkit/internal/diag"
	"github.com/rewardkit/rewardkit/scoring"
)

// htmlReport returns the page: the rewards, what went wrong, then the whole tree.
func htmlReport(r *Record) ([]byte, error) {
	w := htmlWriter{shown: map[*scoring.Entry]bool{}}
	cases := r.criterionCases()
	errs, warnings := r.problems()
	w.headline(r, cases)
	w.diagnostics(errs)
	r.eachEntry(w.alarm)
	w.failures(cases)
	w.diagnostics(warnings)
	if len(r.Result.Rewards) > 0 {
		w.add(`<h2>Score tree</h2>`)
	}
	for _, reward := range r.Result.Rewards {
		if reward.Detail != nil {
			w.add(`<section class="panel">`)
			w.entry(scoring.Component{Name: reward.Name, Weight: 1, Detail: reward.Detail})
			w.add(`</section>`)
		}
	}
	return Page("rewardkit report", HTML(w.out.String())), nil
}

type htmlWriter struct {
	out   strings.Builder
	shown map[*scoring.Entry]bool
}

func (w *htmlWriter) add(format HTML, args ...any) {
	w.out.WriteString(string(Markup(format, args...)))
	w.out.WriteByte('\n')
}

// paragraph adds text of a class, unless there is none.
func (w *htmlWriter) paragraph(class, text string) {
	if text != "" {
		w.add(`<p class="%s">%s</p>`, class, strings.TrimRight(text, "\n"))
	}
}

func (w *htmlWriter) headline(r *Record, cases []testCase) {
	var facts []string
	if len(cases) > 0 {
		facts = append(facts, tallyOf(cases).String())
	}
	if spent := r.spending().String(); spent != "" {
		facts = append(facts, "judges: "+spent)
	}
	w.paragraph("lead", strings.Join(facts, " · "))
	if r.Withheld {
		w.add(`<p class="notice error"><b>No reward was written.</b> The errors below say why.</p>`)
	}
	w.add(`<div class="cards">`)
	for _, overKeys := range []bool{true, false} { // A reward over the others sums them up, and so leads.
		for _, reward := range r.Result.Rewards {
			if (reward.Detail == nil) == overKeys {
				w.add(`%s`, ScoreCard(reward.Name, reward.Score))
			}
		}
	}
	w.add(`</div>`)
}

func (w *htmlWriter) diagnostics(list diag.List) {
	for _, d := range list {
		w.add(`<div class="notice %s"><p><b>%[1]s:</b> %s</p>`, d.Severity, d.Error())
		w.paragraph("trace", d.Detail)
		w.add(`</div>`)
	}
}

// alarm puts a guard's finding at the top, since it can undo criteria that all passed.
func (w *htmlWriter) alarm(path []string, e *scoring.Entry) {
	if e.Guard == nil {
		return
	}
	if text, alarming := guardText(e.Guard); alarming {
		w.add(`<p class="notice error"><b>%s:</b> %s</p>`, strings.Join(path, " › "), text)
	}
}

func (w *htmlWriter) failures(cases []testCase) {
	cases = slices.DeleteFunc(slices.Clone(cases), func(c testCase) bool { return c.verdict > failed })
	if len(cases) == 0 {
		return
	}
	slices.SortStableFunc(cases, func(a, b testCase) int { return cmp.Compare(a.verdict, b.verdict) })
	w.add(`<h2>What fell short</h2><section class="panel">`)
	for _, c := range cases {
		w.criterion(c.Criterion, strings.Join(c.path, " › "))
	}
	w.add(`</section>`)
}

func (w *htmlWriter) entry(in scoring.Component) {
	e := in.Detail
	var open HTML
	if !w.shown[e] {
		open = " open"
	}
	w.shown[e] = true
	w.add(`<details class="entry"%s><summary><span class="label"><b>%s</b> <small>%s</small></span>%s<span class="score">%s</span></summary><div class="inside">`,
		open, in.Name, strings.Join(entryFacts(in), " · "), ScoreBar(e.Score), scoreText(e.Score))
	for _, warning := range e.Warnings {
		w.add(`<p class="notice warning"><b>warning:</b> %s</p>`, warning)
	}
	for _, c := range e.Components {
		w.entry(c)
	}
	for v := inError; v <= passed; v++ {
		for i := range e.Criteria {
			if c := &e.Criteria[i]; verdictOf(c) == v {
				w.criterion(c, "")
			}
		}
	}
	w.judge(e)
	w.add(`</div></details>`)
}

// criterion adds a row that unfolds, which is told its place when outside the
// tree. A reason starts unfolded once: above the tree for a failure, else in it.
func (w *htmlWriter) criterion(c *scoring.Criterion, place string) {
	v := verdictOf(c)
	var open HTML
	if place != "" || v > failed && c.Reasoning != "" {
		open = " open"
	}
	bar := ScoreBar(c.Value)
	if c.Value != nil && c.Weight < 0 { // A penalty is good when it is empty.
		bar = tonedBar(*c.Value, v.String())
	}
	w.add(`<details class="criterion"%s><summary><span class="mark %s" role="img" aria-label="%[2]s" title="%[2]s">%s</span>`+
		`<span class="label">%s <small>%s</small></span>%s<span class="score">%s</span></summary><div class="why">`,
		open, v, [...]string{"!", "✕", "–", "✓"}[v], c.Name, place, bar, scoreText(c.Value))
	if c.Description != c.Name {
		w.paragraph("description", c.Description)
	}
	w.paragraph("reason", c.Reasoning)
	w.paragraph("trace", c.Error)
	facts := criterionFacts(c)
	if v == skipped {
		facts = append(facts, "skipped")
	}
	if raw := view[any](c.Raw); raw != nil && raw != true && raw != false {
		if number, ok := raw.(float64); !ok || c.Value == nil || scoring.Number(number) != *c.Value {
			facts = slices.Insert(facts, 0, "answer "+shorten(jsonText(c.Raw), 200))
		}
	}
	w.paragraph("facts", strings.Join(facts, " · "))
	w.add(`</div></details>`)
}

func (w *htmlWriter) judge(e *scoring.Entry) {
	if e.Guard != nil {
		text, _ := guardText(e.Guard)
		w.paragraph("facts", text)
	}
	if e.Usage != nil {
		w.fold(cmp.Or(view[spending](e.Usage).String(), "Usage"), jsonText(e.Usage))
	}
	if e.JudgeOutput != nil {
		w.fold("The judge's reply", *e.JudgeOutput)
	}
	if e.Judge != nil {
		w.fold("Settings", jsonText(e.Judge))
	}
	w.fold("Logs", strings.Join(e.JudgeLogs, "\n"))
}

func (w *htmlWriter) fold(title, text string) {
	if text != "" {
		w.add(`<details class="fold"><summary>%s</summary><p class="trace">%s</p></details>`, title, text)
	}
}
