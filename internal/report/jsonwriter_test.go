package report

import (
	"math"
	"reflect"
	"testing"

	"github.com/rewardkit/rewardkit/scoring"
)

// fill gives a value content of its type, and goes no deeper than depth structs.
func fill(v reflect.Value, depth int) {
	switch v.Kind() {
	case reflect.String:
		v.SetString("a <b>")
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Int:
		v.SetInt(2)
	case reflect.Float64:
		v.SetFloat(3)
	case reflect.Interface:
		v.Set(reflect.ValueOf(map[string]any{"a": []int{1}}))
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem(), depth)
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 2, 2))
		fill(v.Index(1), depth)
	case reflect.Struct:
		for i := 0; i < v.NumField() && depth > 0; i++ {
			fill(v.Field(i), depth-1)
		}
	default:
		panic("cannot fill a " + v.Type().String())
	}
}

// variants returns a T for each pair of its fields, with only those filled,
// which shows whether they are written and in which order.
func variants[T any]() []T {
	all := make([]T, 1)
	fields := reflect.VisibleFields(reflect.TypeFor[T]())
	for i, first := range fields {
		for _, second := range fields[i:] {
			var variant T
			for _, field := range []reflect.StructField{first, second} {
				if v, err := reflect.ValueOf(&variant).Elem().FieldByIndexErr(field.Index); err == nil {
					fill(v, 2)
				}
			}
			all = append(all, variant)
		}
	}
	return all
}

func TestDetailsAreWhatTheLibraryWrites(t *testing.T) {
	entries := append(variants[scoring.Entry](),
		scoring.Entry{Components: variants[scoring.Component]()},
		scoring.Entry{Criteria: variants[scoring.Criterion]()},
	)
	raws := []any{false, 1, scoring.Number(1e16), (*scoring.Number)(nil), "", "é\u2028{", []string{}}
	for b := range 256 {
		raws = append(raws, string([]byte{byte(b)}))
	}
	for _, raw := range raws {
		entries = append(entries, scoring.Entry{Criteria: []scoring.Criterion{{Raw: raw}}})
	}
	for _, entry := range entries {
		got, err := DetailsJSON(&scoring.Result{Rewards: []scoring.Reward{{Name: "reward", Detail: &entry}}})
		if want := jsonText(map[string]any{"reward": entry}) + "\n"; err != nil || string(got) != want {
			t.Fatalf("got %s, %v; want %s", got, err, want)
		}
	}
}

func TestDetailsRefuseWhatJSONLacks(t *testing.T) {
	entry := &scoring.Entry{Criteria: []scoring.Criterion{{Weight: scoring.Number(math.Inf(1))}}}
	if got, err := DetailsJSON(&scoring.Result{Rewards: []scoring.Reward{{Name: "reward", Detail: entry}}}); err == nil {
		t.Errorf("got %s, want an error", got)
	}
}
