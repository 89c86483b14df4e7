package scoring

import (
	"encoding/json"
	"flag"
	"math"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// TestMain fixes the seed, so that a failure is the change's. -rapid.seed=0 tries other trees.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "2000", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// A sample is a random tree whose criteria all have values. Its keys and groups may share nodes.
type sample struct {
	*Tree
	nodes, leaves []*Node
}

func scores() *rapid.Generator[float64] {
	return rapid.OneOf(rapid.SampledFrom([]float64{1, 0, 0.5, 0.1, 0.7, 1.0 / 3, 0.99996}), rapid.Just(1.0), rapid.Float64Range(0, 1))
}

func weightsFromZero() *rapid.Generator[float64] {
	return rapid.OneOf(rapid.SampledFrom([]float64{1, 0, 2, 0.1, 0.3}), rapid.Float64Range(0.001, 100))
}

func signedWeights() *rapid.Generator[float64] {
	return rapid.OneOf(weightsFromZero(), rapid.Float64Range(-100, -0.001))
}

func drawSample(t *rapid.T, values, weights *rapid.Generator[float64]) *sample {
	s := &sample{Tree: &Tree{Pass: rapid.SampledFrom([]PassRule{PassAtOne, PassAboveZero}).Draw(t, "pass")}}
	rule := func() Rule {
		return Rule{rapid.SampledFrom(Aggregations()).Draw(t, "aggregation"), scores().Draw(t, "threshold")}
	}
	sometimes := func(label string) bool { return rapid.IntRange(0, 3).Draw(t, label) == 3 }
	groupOf := func(nodes []*Node) *Node {
		n := &Node{Kind: Group, Rule: rule(), Declared: sometimes("declared")}
		for _, i := range rapid.SliceOfNDistinct(rapid.IntRange(0, len(nodes)-1), 1, min(4, len(nodes)), rapid.ID).Draw(t, "inputs") {
			n.Inputs = append(n.Inputs, Input{Node: nodes[i], Weight: weights.Draw(t, "weight"), Gate: sometimes("gate")})
		}
		s.nodes = append(s.nodes, n)
		return n
	}

	for range rapid.IntRange(1, 6).Draw(t, "leaves") {
		n := &Node{Kind: rapid.SampledFrom([]Kind{LLM, Programmatic}).Draw(t, "kind"), Rule: rule()}
		n.Penalized = n.Kind == LLM && sometimes("penalized")
		for _, value := range rapid.SliceOfN(values, 1, 4).Draw(t, "values") {
			n.Criteria = append(n.Criteria, Criterion{Value: new(Number(value)), Weight: Number(weights.Draw(t, "weight")), Optional: sometimes("optional")})
		}
		s.leaves = append(s.leaves, n)
	}
	s.nodes = slices.Clone(s.leaves)
	var keyed []*Node
	for range rapid.IntRange(0, 3).Draw(t, "groups") {
		groupOf(s.nodes)
	}
	for range rapid.IntRange(1, 2).Draw(t, "keys") {
		keyed = append(keyed, groupOf(s.nodes))
		s.Keys = append(s.Keys, Key{Node: keyed[len(keyed)-1]})
	}
	if sometimes("over keys") {
		s.Keys = append(s.Keys, Key{Node: groupOf(keyed), OverKeys: true})
	}
	return s
}

func (s *sample) rewards(t *rapid.T) []Number {
	var rewards []Number
	for i, reward := range s.Score().Rewards {
		if reward.Score == nil {
			t.Fatalf("key %d has no score", i)
		}
		rewards = append(rewards, *reward.Score)
	}
	return rewards
}

func TestOrderChangesNoReward(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawSample(t, scores(), signedWeights())
		want := s.rewards(t)
		for _, n := range s.nodes {
			n.Criteria = rapid.Permutation(n.Criteria).Draw(t, "criteria")
			n.Inputs = rapid.Permutation(n.Inputs).Draw(t, "inputs")
		}
		if got := s.rewards(t); !slices.Equal(got, want) {
			t.Fatalf("got %v, and %v in another order", want, got)
		}
	})
}

func TestABetterCriterionLowersNoReward(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawSample(t, scores(), weightsFromZero())
		before := s.rewards(t)
		for _, leaf := range s.leaves {
			for _, c := range leaf.Criteria {
				*c.Value = max(*c.Value, Number(scores().Draw(t, "better")))
				after := s.rewards(t)
				for i := range after {
					if after[i] < before[i] {
						t.Fatalf("the rewards fell from %v to %v", before, after)
					}
				}
				before = after
			}
		}
	})
}

func TestEveryWrittenNumberIsFinite(t *testing.T) {
	extremes := rapid.OneOf(rapid.Float64(), rapid.SampledFrom([]float64{math.MaxFloat64, -math.MaxFloat64, math.SmallestNonzeroFloat64, 0, 1}))
	rapid.Check(t, func(t *rapid.T) {
		result := drawSample(t, extremes, extremes).Score()
		if _, err := json.Marshal(result); err != nil { // A Number that is not finite refuses.
			t.Fatal(err)
		}
	})
}

// The leaves finish in any order, as they do side by side, and a judge is
// called or skipped as soon as its demand is known.
func TestSkippingUnneededJudgesChangesNoReward(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawSample(t, scores(), signedWeights())
		want := s.rewards(t)
		answers := map[*Node]Node{}
		var running, waiting []*Node
		for _, leaf := range s.leaves {
			answers[leaf] = *leaf
			leaf.Criteria, leaf.Penalized = make([]Criterion, len(leaf.Criteria)), false
			if leaf.Kind == Programmatic {
				running = append(running, leaf)
			} else {
				waiting = append(waiting, leaf)
			}
		}
		for {
			demands := s.Demands()
			waiting = slices.DeleteFunc(waiting, func(judge *Node) bool {
				if demands[judge] == Needed {
					running = append(running, judge)
				}
				for i := range judge.Criteria {
					judge.Criteria[i].Skipped = demands[judge] == Unneeded
				}
				return demands[judge] != Undecided
			})
			if len(running) == 0 {
				break
			}
			i := rapid.IntRange(0, len(running)-1).Draw(t, "next to finish")
			*running[i] = answers[running[i]]
			running = slices.Delete(running, i, i+1)
		}
		if got := s.rewards(t); len(waiting) > 0 || !slices.Equal(got, want) {
			t.Fatalf("got %v with %d judges waiting, want %v with none", got, len(waiting), want)
		}
	})
}
