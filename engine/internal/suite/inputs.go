package suite

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rewardkit/rewardkit/internal/diag"
	"github.com/rewardkit/rewardkit/schema"
	"github.com/rewardkit/rewardkit/scoring"
)

// An input is a check file, a judge or a subfolder, as its folder's rewards see it.
type input struct {
	kind inputKind
	path string
	name string

	node      *scoring.Node // nil when it drops out, as a skipped judge does
	weight    float64
	weightPos diag.Pos
}

type inputKind int

const (
	checkInput inputKind = iota
	judgeInput
	folderInput

	// A faultyInput is a file that did not load. It may be an input, so that
	// naming it is no second mistake.
	faultyInput
)

func (in *input) stem() string {
	base := filepath.Base(in.path)
	if in.kind == folderInput {
		return base
	}
	return strings.TrimSuffix(base, filepath.Ext(base))
}

// inputsOf returns a folder's inputs, files before subfolders, and its
// reward.toml, which is empty where there is none.
func (l *loader) inputsOf(f *folder) ([]*input, *schema.RewardFile) {
	var inputs []*input
	config := &schema.RewardFile{}
	for _, path := range f.files {
		in := &input{path: path, weight: 1}
		switch {
		case len(l.entries[path]) > 0:
			in.kind, in.node = checkInput, l.checkNode(path)
		case l.broken[path]:
			in.kind = faultyInput
		case isCheckFile(path):
			continue
		default:
			file, diagnostics := schema.Load(path, l.shown(path), schema.Options{})
			l.diagnostics.Add(diagnostics...)
			switch file.Kind {
			case schema.KindJudge:
				in.kind, in.node = judgeInput, l.judgeNode(path, file.Judge)
				in.weight, in.weightPos = file.Judge.Judge.Weight, file.Judge.Judge.Pos("weight")
			case schema.KindNearMiss:
				in.kind = faultyInput
			case schema.KindReward:
				config = file.Reward
				continue
			default:
				continue
			}
		}
		inputs = append(inputs, in)
	}
	for _, sub := range f.subfolders {
		if in := l.folderInput(sub); in != nil {
			inputs = append(inputs, in)
		}
	}
	nameInputs(inputs)
	l.applyScoring(config, inputs)
	return inputs, config
}

// nameInputs names each input by its stem or, where inputs share one, by its whole file name.
func nameInputs(inputs []*input) {
	stems := map[string]int{}
	for _, in := range inputs {
		stems[in.stem()]++
	}
	for _, in := range inputs {
		in.name = in.stem()
	}
	// A whole name can be the stem of a third file, as a.py is of a.py.toml.
	for renamed := true; renamed; {
		renamed = false
		for _, in := range inputs {
			if whole := filepath.Base(in.path); stems[in.name] > 1 && in.name != whole {
				in.name, renamed = whole, true
				stems[whole]++
			}
		}
	}
}

func (l *loader) checkNode(path string) *scoring.Node {
	entries := l.entries[path]
	node := &scoring.Node{
		Kind:     scoring.Programmatic,
		Rule:     scoring.Rule{Aggregation: scoring.WeightedMean},
		Criteria: make([]scoring.Criterion, len(entries)),
	}
	for i, entry := range entries {
		node.Criteria[i] = scoring.Criterion{
			Name:        entry.Name,
			Weight:      scoring.Number(entry.Weight),
			Description: entry.Description,
			Source:      l.source(entry.Pos),
		}
		if entry.Isolated {
			l.diagnostics.Errorf(entry.Pos, "isolated=True is not supported yet")
		}
		l.plan.Checks = append(l.plan.Checks, Check{entry, path, node, &node.Criteria[i]})
	}
	return node
}

func (l *loader) judgeNode(path string, file *schema.JudgeFile) *scoring.Node {
	j, diagnostics := l.Judges.Load(file, path)
	l.diagnostics.Add(diagnostics...)
	if l.SkipJudges {
		l.diagnostics.Warnf(l.posOf(path), "--skip-judges: this judge is not called, and counts toward no reward")
		return nil
	}
	node := &scoring.Node{
		Kind:  scoring.Kind(j.Kind()),
		Rule:  scoring.Rule{Aggregation: file.Scoring.Aggregation, Threshold: file.Scoring.Threshold},
		Notes: scoring.Notes{Judge: j.Settings()},
	}
	for _, c := range j.Criteria() {
		node.Criteria = append(node.Criteria, scoring.Criterion{
			Name:        c.Name,
			ID:          c.ID,
			Weight:      scoring.Number(c.Weight),
			Description: c.Description,
			Negate:      c.Negate,
			Optional:    c.Optional,
			Source:      l.source(c.Pos()),
		})
	}
	l.plan.Judges = append(l.plan.Judges, Judge{j, l.posOf(path), node})
	return node
}

// applyScoring gives check files the rules of their [scoring.x] tables, and
// checks the weights of their criteria against them.
func (l *loader) applyScoring(config *schema.RewardFile, inputs []*input) {
	ruled := map[*input]string{}
	for _, name := range slices.Sorted(maps.Keys(config.Scoring)) {
		table, pos := config.Scoring[name], config.Pos("scoring", name)
		in := checkFileByStem(inputs, name)
		if in == nil {
			in = l.findInput(inputs, name, pos, "[scoring."+name+"]")
		}
		switch {
		case in == nil || in.kind == faultyInput:
		case in.kind == judgeInput:
			l.diagnostics.Errorf(pos, "[scoring.%s] names a judge, whose criteria combine by the [scoring] table of its own file", name)
		case in.kind == folderInput:
			l.diagnostics.Errorf(pos, "[scoring.%s] names a folder, whose inputs combine by a [[reward]] in its own reward.toml", name)
		case ruled[in] != "":
			l.diagnostics.Errorf(pos, "[scoring.%s] names the same file as [scoring.%s]", name, ruled[in])
		default:
			in.node.Rule, ruled[in] = scoring.Rule{Aggregation: table.Aggregation, Threshold: table.Threshold}, name
		}
	}
	for _, in := range inputs {
		for _, entry := range l.entries[in.path] {
			l.checkWeight(entry.Pos, entry.Name, entry.Weight, in.node.Rule.Aggregation)
		}
	}
}

// checkFileByStem returns the only check file with a stem, even if a judge or a folder shares it.
func checkFileByStem(inputs []*input, stem string) *input {
	matches := slices.DeleteFunc(slices.Clone(inputs), func(in *input) bool { return in.kind != checkInput || in.stem() != stem })
	if len(matches) != 1 {
		return nil
	}
	return matches[0]
}

// findInput returns the input of a name, or reports that the setting at pos names none.
func (l *loader) findInput(inputs []*input, name string, pos diag.Pos, setting string) *input {
	var names []string
	near := ""
	for _, in := range inputs {
		if in.name == name || in.kind == faultyInput && in.stem() == name {
			return in
		}
		if near == "" && (in.stem() == name || filepath.Base(in.path) == name) {
			near = in.name
		}
		names = append(names, in.name)
	}
	d := diag.Diagnostic{Pos: pos, Msg: setting + " names no input of this folder", Near: near}
	if d.Near == "" {
		d.Near = diag.Nearest(name, names)
	}
	if d.Near == "" && len(names) > 0 {
		d.Msg += ", which has " + strings.Join(names, ", ")
	}
	l.diagnostics.Add(d)
	return nil
}

// checkWeight refuses a negative weight outside weighted-sum. An empty
// aggregation is one that was misspelt, and has been reported.
func (l *loader) checkWeight(pos diag.Pos, name string, weight float64, aggregation scoring.Aggregation) {
	if weight < 0 && aggregation != "" && aggregation != scoring.WeightedSum {
		l.diagnostics.Errorf(pos, "%q has the negative weight %v, which needs aggregation = %q, not %q", name, weight, scoring.WeightedSum, aggregation)
	}
}
