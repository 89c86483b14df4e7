package report

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/rewardkit/rewardkit/internal/diag"
)

const hostileText = "\x00\x1b[31m\u009b\u202e\uffff]]><b>&\"'%s"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func readStored(t *testing.T, details, rewards string) (*Record, error) {
	t.Helper()
	dir := t.TempDir()
	for name, content := range map[string]string{"reward-details.json": details, "reward.json": rewards} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return ReadDetails(filepath.Join(dir, "reward-details.json"))
}

// sampleRecord has every field of the details, and text wherever they say HOSTILE.
func sampleRecord(t *testing.T, text string) *Record {
	quoted := must(json.Marshal(text))
	details := bytes.ReplaceAll(must(os.ReadFile("testdata/details.json")), []byte("HOSTILE"), quoted[1:len(quoted)-1])
	record := must(readStored(t, string(details), ""))
	record.Diagnostics.Warnf(diag.Pos{File: text}, "%s", text)
	return record
}

func sampleRecords(t *testing.T, text string) []*Record {
	unloaded := &Record{Withheld: true, Diagnostics: diag.List{{Pos: diag.Pos{File: text}, Msg: text, Detail: text}}}
	return []*Record{sampleRecord(t, text), unloaded, {}}
}

func TestEveryFieldSurvivesReading(t *testing.T) {
	record := must(ReadDetails("testdata/details.json"))
	if diff := cmp.Diff(string(must(os.ReadFile("testdata/details.json"))), string(must(DetailsJSON(&record.Result)))); diff != "" {
		t.Error(diff)
	}
}

func TestControlsAreSpelledOut(t *testing.T) {
	for _, record := range sampleRecords(t, hostileText+"\xff") {
		for _, format := range Formats() {
			if out := must(format.Render(record)); bytes.ContainsAny(out, "\x00\x1b\u009b\u202e") || bytes.Contains(out, []byte("%!")) {
				t.Errorf("%s holds a control character or a bad format:\n%q", format.Name, out)
			}
		}
	}
}

func TestCTRFFitsItsSchema(t *testing.T) {
	schema := must(jsonschema.NewCompiler().Compile("testdata/ctrf/ctrf-schema-0.0.json"))
	for _, record := range sampleRecords(t, hostileText) {
		if err := schema.Validate(must(jsonschema.UnmarshalJSON(bytes.NewReader(must(ctrf(record)))))); err != nil {
			t.Error(err)
		}
	}
}

func TestJUnitCountsEachCriterionOnce(t *testing.T) {
	var got junitSuites
	if err := xml.Unmarshal(must(junit(sampleRecord(t, hostileText))), &got); err != nil {
		t.Fatal(err)
	}
	if got.Tests != 5 || got.Failures != 2 || got.Errors != 1 || len(got.Suites) != 1 || got.Suites[0].Skipped != 1 {
		t.Errorf("got %+v, want one suite of 5 tests: 2 failures, 1 error and 1 skipped", got)
	}
}

func TestJUnitFitsItsSchema(t *testing.T) {
	xsd := os.Getenv("REWARDKIT_TEST_JUNIT_XSD")
	if xsd == "" {
		t.Skip("set REWARDKIT_TEST_JUNIT_XSD to Jenkins's JUnit schema; needs xmllint")
	}
	scored := must(readStored(t, `{"a": {"score": 1, "criteria": [{"name": "x", "value": 1, "reasoning": "fine"}]}}`, ""))
	for _, record := range append(sampleRecords(t, hostileText), scored) {
		lint := exec.Command("xmllint", "--nonet", "--noout", "--schema", xsd, "-")
		lint.Stdin = bytes.NewReader(must(junit(record)))
		if out, err := lint.CombinedOutput(); err != nil {
			t.Errorf("%v\n%s", err, out)
		}
	}
}

func TestStoredRewards(t *testing.T) {
	const (
		half  = `{"score": 0.5, "kind": "programmatic", "criteria": [{"name": "x", "value": 0.5}]}`
		judge = `{"score": 1, "kind": "llm", "judge": {"model": "m", "files": []}, "criteria": [{"name": "y", "value": 1, "samples": ["yes", null]}]}`
	)
	for _, test := range []struct{ name, details, rewards, want string }{
		{"agreeing", `{"a": ` + half + `}`, `{"a": 0.5, "all": 0}`, "a=0.5 all=0.0"},
		{"of another run", `{"a": ` + half + `}`, `{"a": 1, "all": 1}`, "a=0.5"},
		{"lacking a key", `{"a": ` + half + `}`, `{"all": 1}`, "a=0.5"},
		{"damaged", `{"a": ` + half + `}`, `{"a": 0.5, "all`, "a=0.5"},
		{"list", `{"a": [` + half + `,` + judge + `]}`, `{"a": 0.875}`, "a=0.875"},
		{"list out of range", `{"a": [` + half + `,` + judge + `]}`, `{"a": 0}`, "a=-"},
	} {
		record := must(readStored(t, test.details, test.rewards))
		var got []string
		for _, reward := range record.Result.Rewards {
			got = append(got, reward.Name+"="+scoreText(reward.Score))
		}
		if strings.Join(got, " ") != test.want || record.Withheld {
			t.Errorf("%s: got %v, withheld %t, want %s", test.name, got, record.Withheld, test.want)
		}
	}
}

func TestBadDetails(t *testing.T) {
	for want, files := range map[string][]string{
		"is damaged": {``, `{"a": {"sco`, `{} x`},
		"unknown shape": {
			`null`, `[1]`, `{}`, `{"reward": 1.0}`, `{"a": null}`, `{"a": []}`, `{"a": [1]}`, `{"a": {"score": 1}}`,
			`{"a": {"criteria": []}}`, `{"a": {"score": "1", "criteria": []}}`, `{"a": {"score": 1, "criteria": 3}}`,
			`{"a": {"score": 1, "criteria": [null]}}`, `{"a": {"score": 1, "components": [{"name": "b"}]}}`,
		},
	} {
		for _, details := range files {
			if _, err := readStored(t, details, ""); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v, want %q", details, err, want)
			}
		}
	}
}
