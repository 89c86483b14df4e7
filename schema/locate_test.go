package schema

import (
	"testing"

	"github.com/BurntSushi/toml"
)

const awkward = `# [comment] = "x"
text = """
[fake]
fake = \""" 'é' """"
raw = '''\'''
"é.\u0041" . 'b\' = { "é" = 1, c = [[1, 2], { d = "]}," }] }
when = 1979-05-27 07:32:00 # , ]
[[list]]
a = 1
[[list]]
  a = [ # comment ]
    "x",
    '', 3,
  ]
[list.sub]
k = ""
[[list.rows]]
[[list.rows]]
k = true
[late.inner]
[late]
`

func TestPositions(t *testing.T) {
	at, tooDeep := locate("f", awkward)
	if tooDeep != nil {
		t.Fatal(tooDeep)
	}
	for _, test := range []struct {
		want string
		path []any
	}{
		{"f:2:1", []any{"text"}},
		{"f:1:1", []any{"fake"}},
		{"f:5:1", []any{"raw"}},
		{"f:6:14", []any{"é.A", `b\`}},
		{"f:6:32", []any{"é.A", `b\`, "c"}},
		{"f:6:41", []any{"é.A", `b\`, "c", 0, 1}},
		{"f:6:47", []any{"é.A", `b\`, "c", 1, "d"}},
		{"f:7:1", []any{"when"}},
		{"f:9:1", []any{"list", 0, "a"}},
		{"f:10:1", []any{"list", 1}},
		{"f:10:1", []any{"list", 1, "absent", "a"}},
		{"f:13:9", []any{"list", 1, "a", 2}},
		{"f:11:3", []any{"list", 1, "a", 3}},
		{"f:16:1", []any{"list", 1, "sub", "k"}},
		{"f:19:1", []any{"list", 1, "rows", 1, "k"}},
		{"f:21:1", []any{"late"}},
	} {
		if got := (Table{at: at}).Pos(test.path...).String(); got != test.want {
			t.Errorf("%v is at %s, want %s", test.path, got, test.want)
		}
	}
}

// FuzzLocate checks that any text is survived, and that whatever the parser finds has a place.
func FuzzLocate(f *testing.F) {
	for end := range len(awkward) + 1 {
		f.Add(awkward[:end])
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = Decode("reward.toml", []byte(text), Options{})
		at, tooDeep := locate("f", text)
		var values map[string]any
		if tooDeep != nil {
			return
		}
		if _, err := toml.Decode(text, &values); err == nil {
			checkPlaces(t, values, at)
		}
	})
}

func checkPlaces(t *testing.T, value any, at *place) {
	t.Helper()
	table, _ := value.(map[string]any)
	for key, inner := range table {
		if at.keys[key] == nil {
			t.Fatalf("the key %q of the table at %s has no place", key, at.pos)
		}
		checkPlaces(t, inner, at.keys[key])
	}
	items, _ := asList(value)
	if len(items) > len(at.items) {
		t.Fatalf("the list at %s has %d items and %d places", at.pos, len(items), len(at.items))
	}
	for i, item := range items {
		checkPlaces(t, item, at.items[i])
	}
}
