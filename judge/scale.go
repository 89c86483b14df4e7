package judge

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/rewardkit/rewardkit/schema"
)

// A scale is the answers that a criterion takes.
type scale interface {
	// wanted names the answers, for the model and for an error.
	wanted() string

	// schema is the JSON Schema of an answer.
	schema() string

	// read takes an answer's text: a string's content, or any other JSON value
	// as written. It returns the score from 0 to 1, and the answer in its plain form.
	read(answer string) (score float64, raw any, ok bool)
}

func scaleOf(c schema.Criterion) scale {
	switch c.Type {
	case schema.Likert:
		return interval{low: 1, high: float64(c.Points), whole: true}
	case schema.Rubric:
		return levels{interval{low: 1, high: float64(len(c.Levels)), whole: true}}
	case schema.Numeric:
		return interval{low: c.Min, high: c.Max}
	}
	return yesOrNo{}
}

type yesOrNo struct{}

func (yesOrNo) wanted() string { return `"yes" or "no"` }

func (yesOrNo) schema() string { return `{"type":"string","enum":["yes","no"]}` }

func (yesOrNo) read(answer string) (float64, any, bool) {
	switch strings.ToLower(answer) {
	case "yes", "true":
		return 1, "yes", true
	case "no", "false":
		return 0, "no", true
	}
	return 0, nil, false
}

// An interval is the numbers from low to high, both included.
type interval struct {
	low, high float64
	whole     bool
}

func (s interval) wanted() string {
	kind := "a number"
	if s.whole {
		kind = "a whole number"
	}
	return fmt.Sprintf("%s from %s to %s", kind, strconv.FormatFloat(s.low, 'f', -1, 64), strconv.FormatFloat(s.high, 'f', -1, 64))
}

func (s interval) schema() string {
	if s.whole {
		return `{"type":"integer"}`
	}
	return `{"type":"number"}`
}

func (s interval) read(answer string) (float64, any, bool) {
	// Go reads more than JSON's numbers: "NaN", "0x1p2", "1_0".
	x, err := strconv.ParseFloat(answer, 64)
	if err != nil || !json.Valid([]byte(answer)) || x < s.low || x > s.high || s.whole && x != math.Trunc(x) {
		return 0, nil, false
	}
	var raw any = x
	if n, err := strconv.ParseInt(answer, 10, 64); err == nil {
		raw = n
	} else if s.whole {
		raw = int64(x)
	}
	// Halving is exact, and keeps the widest range from overflowing. Abs is for an answer of -0.
	return math.Abs((x/2 - s.low/2) / (s.high/2 - s.low/2)), raw, true
}

// levels are an interval whose numbers the prompt goes on to describe.
type levels struct{ interval }

func (s levels) wanted() string { return "the level that fits best, as " + s.interval.wanted() }
