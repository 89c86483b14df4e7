package schema

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"
	"github.com/google/go-cmp/cmp"
	validator "github.com/santhosh-tekuri/jsonschema/v6"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestSchemaFiles(t *testing.T) {
	for path, got := range map[string][]byte{
		"testdata/judge.schema.json":  must(JudgeSchema()),
		"testdata/reward.schema.json": must(RewardSchema()),
	} {
		if *update {
			if err := os.WriteFile(path, got, 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if diff := cmp.Diff(string(must(os.ReadFile(path))), string(got)); diff != "" {
			t.Errorf("%s (-want +got); run with -update to accept:\n%s", path, diff)
		}
		checkDocumented(t, path, must(validator.UnmarshalJSON(bytes.NewReader(got))))
	}
}

func checkDocumented(t *testing.T, path string, value any) {
	t.Helper()
	object, ok := value.(map[string]any)
	if !ok {
		return
	}
	properties, _ := object["properties"].(map[string]any)
	for name, value := range properties {
		property := value.(map[string]any)
		if _, hasDefault := property["default"]; !hasDefault || property["description"] == nil {
			t.Errorf("%s: %s lacks a default or a description", path, name)
		}
		checkDocumented(t, path, property)
	}
	checkDocumented(t, path, object["items"])
	checkDocumented(t, path, object["additionalProperties"])
}

func compile(t *testing.T, text []byte) *validator.Schema {
	t.Helper()
	compiler := validator.NewCompiler()
	if err := compiler.AddResource("schema.json", must(validator.UnmarshalJSON(bytes.NewReader(text)))); err != nil {
		t.Fatal(err)
	}
	return must(compiler.Compile("schema.json"))
}

func TestSchemaAgreesWithDecoder(t *testing.T) {
	schemas := map[Kind]*validator.Schema{KindJudge: compile(t, must(JudgeSchema())), KindReward: compile(t, must(RewardSchema()))}
	agree := func(name, text string) {
		file, diags := Decode(name, []byte(text), Options{})
		values := map[string]any{}
		if _, err := toml.Decode(text, &values); err != nil || schemas[file.Kind] == nil {
			return
		}
		document := must(validator.UnmarshalJSON(bytes.NewReader(must(json.Marshal(values)))))
		if err := schemas[file.Kind].Validate(document); (err != nil) != diags.HasErrors() {
			t.Errorf("%s:\n%s\nthe decoder says: %v\nthe schema says: %v", name, text, diags, err)
		}
	}
	for _, file := range decodeCases(t) {
		if strings.HasPrefix(file.Name, "beyond/") {
			continue
		}
		agree(file.Name, string(file.Data))
		if !strings.HasPrefix(file.Name, "valid/") {
			continue
		}
		// Each key of a valid file is left out in turn, and given values of every type.
		for line := range strings.Lines(string(file.Data)) {
			key, _, isPair := strings.Cut(line, " = ")
			if !isPair {
				continue
			}
			agree(file.Name, strings.Replace(string(file.Data), line, "", 1))
			for _, value := range []string{`""`, `"x"`, `"any-Pass"`, "0", "-1", "2", "2.5", "false", "[]", `["x"]`, "[1]", "{}", "{ x = 1 }"} {
				agree(file.Name, strings.Replace(string(file.Data), line, key+" = "+value+"\n", 1))
			}
		}
	}
}
