package scoring

import (
	"encoding/json"
	"math"
	"testing"
)

// file returns a check file whose criteria weigh 1 and have these values.
func file(values ...float64) *Node {
	n := &Node{Kind: Programmatic}
	for _, v := range values {
		n.Criteria = append(n.Criteria, Criterion{Value: new(Number(v)), Weight: 1})
	}
	return n
}

func pending(kind Kind) *Node { return &Node{Kind: kind, Criteria: []Criterion{{Weight: 1}}} }

func group(inputs ...Input) *Node { return &Node{Kind: Group, Declared: true, Inputs: inputs} }

func input(n *Node) Input { return Input{Node: n, Weight: 1} }

func gate(n *Node) Input { return Input{Node: n, Weight: 1, Gate: true} }

func treeOf(nodes ...*Node) *Tree {
	t := &Tree{}
	for _, n := range nodes {
		t.Keys = append(t.Keys, Key{Node: n})
	}
	return t
}

func written(t *Tree, key int) string {
	if score := t.Score().Rewards[key].Score; score != nil {
		return score.String()
	}
	return "null"
}

func TestCombine(t *testing.T) {
	tests := []struct {
		name  string
		rule  Rule
		pass  PassRule
		terms []term
		want  float64
	}{
		{"mean", Rule{}, PassAtOne, []term{{score: 1, weight: 3}, {score: 0, weight: 1}}, 0.75},
		{"mean of no weight", Rule{}, PassAtOne, []term{{score: 1}}, 0},
		{"sum is not clamped", Rule{Aggregation: WeightedSum}, PassAtOne, []term{{score: 1, weight: -2}, {score: 0.5, weight: 1}}, -1.5},
		{"sum is compensated", Rule{Aggregation: WeightedSum}, PassAtOne, []term{{score: 1, weight: 1e16}, {score: 1, weight: 1}, {score: 1, weight: -1e16}}, 1},
		{"threshold forgives rounding", Rule{Threshold, 0.5000000001}, PassAtOne, []term{{score: 0.5, weight: 1}}, 1},
		{"threshold forgives no more", Rule{Threshold, 0.5000001}, PassAtOne, []term{{score: 0.5, weight: 1}}, 0},
		{"threshold of 0", Rule{Threshold, 0}, PassAtOne, []term{{score: 0, weight: 1}}, 1},
		{"all-pass ignores weights", Rule{Aggregation: AllPass}, PassAtOne, []term{{score: 1, weight: 9}, {score: 0.9}}, 0},
		{"all-pass above zero", Rule{Aggregation: AllPass}, PassAboveZero, []term{{score: 1}, {score: 0.1}}, 1},
		{"any-pass", Rule{Aggregation: AnyPass}, PassAtOne, []term{{score: 0}, {score: 1}}, 1},
		{"any-pass of partial scores", Rule{Aggregation: AnyPass}, PassAtOne, []term{{score: 0.5}}, 0},
		{"required-pass", Rule{Aggregation: RequiredPass}, PassAtOne, []term{{score: 1}, {score: 0, optional: true}}, 1},
		{"required-pass unmet", Rule{Aggregation: RequiredPass}, PassAtOne, []term{{score: 0}, {score: 1, optional: true}}, 0},
	}
	for _, tt := range tests {
		if got := tt.rule.combine(tt.terms, tt.pass); got != tt.want {
			t.Errorf("%s: got %v, want %v", tt.name, got, tt.want)
		}
	}
}

func TestParseAggregation(t *testing.T) {
	for name, want := range map[string]Aggregation{"ALL_PASS": AllPass, "Weighted-Sum": WeightedSum, "mean": "", "": ""} {
		if got, ok := ParseAggregation(name); got != want || ok != (want != "") {
			t.Errorf("ParseAggregation(%q) = %q, %v", name, got, ok)
		}
	}
}

func TestRounding(t *testing.T) {
	for x, want := range map[float64]string{
		0.03125: "0.0312", 0.09375: "0.0938", 0.00035: "0.0003", 0.00005: "0.0001", 2.0 / 3: "0.6667", -0.00001: "0.0", 1: "1.0",
	} {
		if got := written(treeOf(file(x)), 0); got != want {
			t.Errorf("%v is written %s, want %s", x, got, want)
		}
	}
}

func TestOnlyRewardsOverKeysSeeRoundedInputs(t *testing.T) {
	third := file(1, 0, 0)
	scaled := func() *Node {
		n := group(Input{Node: third, Weight: 300})
		n.Rule.Aggregation = WeightedSum
		return n
	}
	tree := &Tree{Keys: []Key{{Node: scaled()}, {Node: scaled(), OverKeys: true}}}
	if inner, outer := written(tree, 0), written(tree, 1); inner != "100.0" || outer != "99.99" {
		t.Errorf("got %s and %s, want 100.0 and 99.99", inner, outer)
	}
}

func TestAnErrorLeavesNoScoreAbove(t *testing.T) {
	broken := &Node{Kind: Programmatic, Criteria: []Criterion{{Error: "boom"}}}
	tree := treeOf(group(gate(file(0)), input(broken)), file(1))
	if got := written(tree, 0) + " " + written(tree, 1); got != "null 1.0" || tree.Score().Complete() {
		t.Errorf("got %s, want null 1.0 and an incomplete result", got)
	}
}

func TestOverflowIsNoScore(t *testing.T) {
	for _, aggregation := range []Aggregation{WeightedMean, WeightedSum, Threshold} {
		huge := Input{Node: file(1), Weight: math.MaxFloat64}
		n := group(huge, huge)
		n.Rule.Aggregation = aggregation
		if got := written(treeOf(n), 0); got != "null" {
			t.Errorf("%s: got %s, want null", aggregation, got)
		}
	}
}

func TestGates(t *testing.T) {
	judge, other := pending(LLM), pending(LLM)
	tests := []struct {
		name string
		tree *Tree
		want Demand
	}{
		{"no gate", treeOf(group(input(pending(Programmatic)), input(judge))), Needed},
		{"open", treeOf(group(gate(file(1)), input(judge))), Needed},
		{"closed", treeOf(group(gate(file(0.5)), input(judge))), Unneeded},
		{"closed further up", treeOf(group(gate(file(0)), input(group(input(judge))))), Unneeded},
		{"closed, and open elsewhere", treeOf(group(gate(file(0)), input(judge)), group(input(judge))), Needed},
		{"behind running checks", treeOf(group(gate(pending(Programmatic)), input(judge))), Undecided},
		{"behind a judge", treeOf(group(gate(other), input(judge))), Undecided},
		{"a gate itself", treeOf(group(gate(file(1)), gate(judge), gate(other))), Needed},
		{"a gate beside running checks", treeOf(group(gate(pending(Programmatic)), gate(judge))), Undecided},
		{"a gate beside a closed one", treeOf(group(gate(judge), gate(file(0)))), Unneeded},
	}
	for _, tt := range tests {
		if got := tt.tree.Demands()[judge]; got != tt.want {
			t.Errorf("%s: demand is %d, want %d", tt.name, got, tt.want)
		}
	}
	if got := written(treeOf(group(gate(file(0.5)), input(judge))), 0); got != "0.0" {
		t.Errorf("a closed reward scores %s, want 0.0", got)
	}
}

func TestAGroupOfOneIsShownAsItsInput(t *testing.T) {
	got, err := json.Marshal(treeOf(&Node{Kind: Group, Inputs: []Input{input(file(1))}}).Score().Rewards[0].Detail)
	want := `{"score":1.0,"kind":"programmatic","aggregation":"weighted-mean","criteria":[{"name":"","value":1.0,"raw":null,"weight":1.0}]}`
	if err != nil || string(got) != want {
		t.Errorf("got %s, %v\nwant %s", got, err, want)
	}
}
