package report

import (
	"math"

	"github.com/rewardkit/rewardkit/scoring"
)

type ctrfTest struct {
	Name      string    `json:"name"`
	Status    string    `json:"status"`
	RawStatus string    `json:"rawStatus,omitempty"`
	Duration  int64     `json:"duration"` // milliseconds
	Suite     []string  `json:"suite"`
	Message   string    `json:"message,omitempty"`
	Trace     string    `json:"trace,omitempty"`
	FilePath  string    `json:"filePath,omitempty"`
	Line      int       `json:"line,omitempty"`
	Extra     ctrfExtra `json:"extra"`
}

type ctrfExtra struct {
	Score       *scoring.Number `json:"score"`
	Weight      scoring.Number  `json:"weight"`
	Description string          `json:"description,omitempty"`
	Reasoning   string          `json:"reasoning,omitempty"`
}

// ctrf returns the record in the Common Test Report Format.
func ctrf(r *Record) ([]byte, error) {
	cases := r.testCases()
	tests := []ctrfTest{}
	for _, c := range cases {
		tests = append(tests, ctrfTestOf(c))
	}
	var start, stop int64
	if !r.Start.IsZero() {
		start, stop = r.Start.UnixMilli(), r.Stop.UnixMilli()
	}
	rewards := object{}
	for _, reward := range r.Result.Rewards {
		rewards = append(rewards, member{oneLine(reward.Name), reward.Score})
	}
	count := tallyOf(cases)
	return object{
		{"reportFormat", "CTRF"},
		{"specVersion", "0.0.0"},
		{"generatedBy", "rewardkit"},
		{"results", object{
			{"tool", object{{"name", "rewardkit"}}},
			{"summary", object{
				{"tests", len(tests)}, {"passed", count[passed]}, {"failed", count[failed] + count[inError]},
				{"skipped", count[skipped]}, {"pending", 0}, {"other", 0}, {"start", start}, {"stop", stop},
			}},
			{"tests", tests},
			{"extra", object{{"rewards", rewards}, {"withheld", r.Withheld}}},
		}},
	}.indented()
}

func ctrfTestOf(c testCase) ctrfTest {
	test := ctrfTest{
		Name:     c.title(),
		Status:   c.verdict.String(),
		Duration: int64(math.Round(c.milliseconds())),
		Message:  c.message(),
		Extra:    ctrfExtra{c.Value, c.Weight, printable(c.Description), printable(c.Reasoning)},
	}
	if c.verdict == inError { // CTRF has no such status, and its readers take "other" for harmless.
		test.Status, test.RawStatus = failed.String(), inError.String()
	}
	if c.verdict <= failed {
		test.Trace = c.account()
	}
	for _, name := range c.path {
		test.Suite = append(test.Suite, oneLine(name))
	}
	test.FilePath, test.Line = locateSource("", oneLine(c.Source))
	return test
}
