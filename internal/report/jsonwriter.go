package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strconv"
	"strings"

	"github.com/rewardkit/rewardkit/scoring"
)

// A jsonWriter writes what encoding/json does, without the escapes for HTML.
//
// The library studies each struct type by reflection before its first use, which
// is a twentieth of a short run. So the details of check files and groups are
// spelled out here, and the library gets the rest. A test keeps the two alike.
type jsonWriter struct {
	bytes.Buffer
	err error // the first
}

func (w *jsonWriter) value(value any) {
	switch v := value.(type) {
	case bool:
		w.WriteString(strconv.FormatBool(v))
	case string:
		w.text(v)
	case scoring.Number:
		w.number(&v)
	case *scoring.Number:
		w.number(v)
	case *scoring.Entry:
		w.entry(v)
	case object:
		w.WriteByte('{')
		for _, m := range v {
			w.key(m.name).value(m.value)
		}
		w.WriteByte('}')
	default:
		w.encode(value)
	}
}

// encode leaves a value to the library.
func (w *jsonWriter) encode(value any) {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	w.err = cmp.Or(w.err, encoder.Encode(value))
}

// key starts a member of the object that is open.
func (w *jsonWriter) key(name string) *jsonWriter {
	if w.Bytes()[w.Len()-1] != '{' {
		w.WriteByte(',')
	}
	w.text(name)
	w.WriteByte(':')
	return w
}

func (w *jsonWriter) text(text string) {
	if strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' }) {
		w.encode(text)
		return
	}
	w.WriteByte('"')
	w.WriteString(text)
	w.WriteByte('"')
}

func (w *jsonWriter) number(n *scoring.Number) {
	if n == nil {
		w.WriteString("null")
	} else if text, err := n.MarshalJSON(); err == nil {
		w.Write(text)
	} else {
		w.encode(n) // for the library's wording of the error
	}
}

// optional writes a member unless its value is zero, as the tag omitempty does.
func optional[T comparable](w *jsonWriter, name string, value T) {
	var zero T
	if value != zero {
		w.key(name).value(value)
	}
}

// optionalList writes a member that is an array, unless it is empty.
func optionalList[T any](w *jsonWriter, name string, items []T, write func(*T)) {
	if len(items) == 0 {
		return
	}
	w.key(name).WriteByte('[')
	for i := range items {
		if i > 0 {
			w.WriteByte(',')
		}
		write(&items[i])
	}
	w.WriteByte(']')
}

func (w *jsonWriter) entry(e *scoring.Entry) {
	if e == nil || e.Judge != nil || e.JudgeOutput != nil || e.Usage != nil || e.Guard != nil || e.JudgeLogs != nil {
		w.encode(e)
		return
	}
	const usualCriterionSize = 192
	w.Grow(usualCriterionSize * len(e.Criteria))
	w.WriteByte('{')
	w.key("score").number(e.Score)
	w.key("kind").text(string(e.Kind))
	optional(w, "aggregation", string(e.Aggregation))
	optional(w, "threshold", e.Threshold)
	optionalList(w, "components", e.Components, w.component)
	optionalList(w, "criteria", e.Criteria, w.criterion)
	optionalList(w, "warnings", e.Warnings, func(warning *string) { w.text(*warning) })
	w.WriteByte('}')
}

func (w *jsonWriter) component(c *scoring.Component) {
	w.WriteByte('{')
	w.key("name").text(c.Name)
	w.key("weight").number(&c.Weight)
	optional(w, "gate", c.Gate)
	w.key("detail").entry(c.Detail)
	w.WriteByte('}')
}

func (w *jsonWriter) criterion(c *scoring.Criterion) {
	if c.Sampling != nil {
		w.encode(c)
		return
	}
	w.WriteByte('{')
	w.key("name").text(c.Name)
	optional(w, "id", c.ID)
	w.key("value").number(c.Value)
	w.key("raw").value(c.Raw)
	w.key("weight").number(&c.Weight)
	optional(w, "description", c.Description)
	optional(w, "reasoning", c.Reasoning)
	optional(w, "error", c.Error)
	optional(w, "negate", c.Negate)
	optional(w, "optional", c.Optional)
	optional(w, "skipped", c.Skipped)
	optional(w, "confidence", c.Confidence)
	optional(w, "model", c.Model)
	optional(w, "source", c.Source)
	optional(w, "duration_ms", c.DurationMS)
	w.WriteByte('}')
}
