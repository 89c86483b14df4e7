package report

import (
	"bytes"
	"encoding/json"
	"testing"
)

func FuzzIndentAgreesWithTheLibrary(f *testing.F) {
	for _, seed := range []string{
		`{}`, `[[],{},[{}]]`, "{\"a\":[\n]\n,\"b\":null\n}", `-1.5e+16`, `""`,
		`{"a, b: {c}":"\\","\"[":["é \\\" ]",1,true,{"d":{"e":[0.5]}}]}`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		var want bytes.Buffer
		if json.Indent(&want, bytes.TrimRight(text, " \t\r\n"), "", "  ") != nil {
			t.Skip("not JSON")
		}
		if got := string(indentJSON(text)); got != want.String()+"\n" {
			t.Errorf("got %s, want %s", got, &want)
		}
	})
}
