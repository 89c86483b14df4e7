package report

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/rewardkit/rewardkit/scoring"
)

// Scores returns a "name: score" line for each reward.
func Scores(result *scoring.Result) string {
	var out strings.Builder
	for _, reward := range result.Rewards {
		fmt.Fprintf(&out, "%s: %s\n", oneLine(reward.Name), reward.Score)
	}
	return out.String()
}

// A Run is the result of one of several suites.
type Run struct {
	Name string
	*scoring.Result
}

// Merge returns the rewards of several runs, each under its run's name. One run is returned as it is.
func Merge(runs []Run) *scoring.Result {
	if len(runs) == 1 {
		return runs[0].Result
	}
	merged := &scoring.Result{}
	for _, run := range runs {
		for _, reward := range run.Rewards {
			reward.Name = run.Name + "/" + reward.Name
			merged.Rewards = append(merged.Rewards, reward)
		}
	}
	return merged
}

// Comparison returns a table of the rewards that two or more runs share, with
// the first run's score minus the last's.
func Comparison(runs []Run) string {
	var out strings.Builder
	out.WriteString("\nComparison:\n")
	var rows []string
	for _, name := range rewardNames(runs) {
		row, scored := oneLine(name), 0
		for _, run := range runs {
			if score := run.score(name); score != nil {
				row += fmt.Sprintf("\t%.4f", *score)
				scored++
			} else {
				row += "\t-"
			}
		}
		difference := "-"
		if first, last := runs[0].score(name), runs[len(runs)-1].score(name); first != nil && last != nil {
			difference = fmt.Sprintf("%+.4f", *first-*last)
		}
		if scored > 1 {
			rows = append(rows, row+"\t"+difference)
		}
	}
	if len(rows) == 0 {
		return out.String() + "the folders share no name\n"
	}

	head := "name"
	for _, run := range runs {
		head += "\t" + oneLine(run.Name)
	}
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintf(table, "%s\tdiff\n%s\n", head, strings.Join(rows, "\n")) // A Builder never fails.
	_ = table.Flush()
	return out.String()
}

func rewardNames(runs []Run) []string {
	var names []string
	for _, run := range runs {
		for _, reward := range run.Rewards {
			if !slices.Contains(names, reward.Name) {
				names = append(names, reward.Name)
			}
		}
	}
	return names
}

func (r Run) score(name string) *scoring.Number {
	if i := slices.IndexFunc(r.Rewards, func(reward scoring.Reward) bool { return reward.Name == name }); i >= 0 {
		return r.Rewards[i].Score
	}
	return nil
}
