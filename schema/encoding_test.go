package schema

import (
	"strings"
	"testing"
)

func TestAJudgeIsNeverIgnoredForItsEncoding(t *testing.T) {
	const clean = "# a judge\n[judge]\n[[criterion]]\nname = \"c\"\ndescription = \"Good?\"\n"
	pad := func(zeros string) string { return strings.Join(strings.Split(clean, ""), zeros) + zeros }
	for name, c := range map[string]struct {
		content string
		want    Kind
	}{
		"CR":                {strings.ReplaceAll(clean, "\n", "\r"), KindJudge},
		"UTF-16":            {"\xff\xfe" + pad("\x00"), KindJudge},
		"UTF-16, no mark":   {pad("\x00"), KindNearMiss},
		"UTF-32":            {"\xff\xfe\x00\x00" + pad("\x00\x00\x00"), KindNearMiss},
		"Latin-1 with CR":   {strings.ReplaceAll("# caf\xe9\n"+clean, "\n", "\r"), KindNearMiss},
		"capitals, a fault": {strings.ToUpper(clean) + "=", KindNearMiss},
	} {
		file, diagnostics := Decode("j.toml", []byte(c.content), Options{})
		if file.Kind != c.want || diagnostics.HasErrors() != (c.want == KindNearMiss) {
			t.Errorf("%s: got the kind %d and %v, want %d", name, file.Kind, diagnostics, c.want)
		}
	}
}
