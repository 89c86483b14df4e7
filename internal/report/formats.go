package report

import (
	"time"

	"github.com/rewardkit/rewardkit/internal/diag"
	"github.com/rewardkit/rewardkit/scoring"
)

// A Record is what a report tells of: a result, and what is known of its run.
type Record struct {
	Result      scoring.Result // empty when the suite did not load
	Diagnostics diag.List
	Withheld    bool      // the run wrote no reward
	Start, Stop time.Time // zero for stored details
}

// A Format is one way to present a record.
type Format struct {
	Name   string
	File   string // its name beside the reward; empty if it is only printed
	Render func(*Record) ([]byte, error)
}

// Formats lists every format.
func Formats() []Format {
	return []Format{
		{"ctrf", "ctrf.json", ctrf},
		{"junit", "junit.xml", junit},
		{"html", "report.html", htmlReport},
		{"text", "", textReport},
	}
}

// problems returns the warnings, and the errors that no criterion carries.
// A record with no reward always has an error in one place or the other.
func (r *Record) problems() (errs, warnings diag.List) {
	carried := false // The run's errors then repeat those of its criteria.
	for c := range r.Result.Criteria() {
		carried = carried || c.Error != ""
	}
	for _, d := range r.Diagnostics {
		if d.Severity == diag.Warning {
			warnings.Add(d)
		} else if !carried {
			errs.Add(d)
		}
	}
	if r.Withheld && !carried && len(errs) == 0 {
		errs.Errorf(diag.Pos{}, "no reward was written")
	}
	return errs, warnings
}
