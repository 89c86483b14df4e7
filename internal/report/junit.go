package report

import (
	"encoding/xml"
	"fmt"
	"strings"
)

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suites []junitSuite `xml:"testsuite"`
}

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Time     string `xml:"time,attr"`
}

type junitSuite struct {
	junitCounts
	Skipped    int              `xml:"skipped,attr"`
	Properties *[]junitProperty `xml:"properties>property"`
	Cases      []junitCase      `xml:"testcase"`
}

type junitProperty struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

type junitCase struct {
	Name    string       `xml:"name,attr"`
	Class   string       `xml:"classname,attr"`
	Time    string       `xml:"time,attr"`
	Skipped *junitReason `xml:"skipped"`
	Error   *junitReason `xml:"error"`
	Failure *junitReason `xml:"failure"`
	Out     string       `xml:"system-out,omitempty"`
}

type junitReason struct {
	Message string `xml:"message,attr,omitempty"`
	Text    string `xml:",chardata"`
}

// junit returns the record as JUnit XML, a suite for each reward that holds
// tests. Controls are spelled out, and the encoder replaces what else XML forbids.
func junit(r *Record) ([]byte, error) {
	var scores []junitProperty
	for _, reward := range r.Result.Rewards {
		if reward.Score != nil {
			scores = append(scores, junitProperty{oneLine(reward.Name), reward.Score.String()})
		}
	}
	cases := r.testCases()
	root := junitSuites{junitCounts: junitCountsOf("rewardkit", cases)}
	for len(cases) > 0 {
		name, n := cases[0].path[0], 1
		for n < len(cases) && cases[n].path[0] == name {
			n++
		}
		suite := junitSuite{junitCounts: junitCountsOf(name, cases[:n]), Skipped: tallyOf(cases[:n])[skipped]}
		if len(root.Suites) == 0 && len(scores) > 0 && !r.Withheld { // The root takes no properties.
			suite.Properties = &scores
		}
		for _, c := range cases[:n] {
			suite.Cases = append(suite.Cases, junitCaseOf(c))
		}
		root.Suites, cases = append(root.Suites, suite), cases[n:]
	}
	body, err := xml.MarshalIndent(root, "", "  ")
	return fmt.Appendf(nil, "%s%s\n", xml.Header, body), err
}

func junitCountsOf(name string, cases []testCase) junitCounts {
	var total float64
	for _, c := range cases {
		total += c.milliseconds()
	}
	count := tallyOf(cases)
	return junitCounts{oneLine(name), len(cases), count[failed], count[inError], junitTime(total)}
}

func junitCaseOf(c testCase) junitCase {
	test := junitCase{Name: c.title(), Class: oneLine(strings.Join(c.path, ".")), Time: junitTime(c.milliseconds())}
	switch c.verdict {
	case inError:
		test.Error = &junitReason{c.message(), c.account()}
	case failed:
		test.Failure = &junitReason{c.message(), c.account()}
	case skipped:
		test.Skipped = &junitReason{Text: c.message()} // Some schemas give it no attributes.
	case passed:
		test.Out = printable(c.Reasoning)
	}
	return test
}

func junitTime(milliseconds float64) string { return fmt.Sprintf("%.3f", milliseconds/1000) }
