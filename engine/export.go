package engine

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/rewardkit/rewardkit/engine/internal/registry"
	"github.com/rewardkit/rewardkit/engine/internal/suite"
	"github.com/rewardkit/rewardkit/internal/diag"
	"github.com/rewardkit/rewardkit/internal/proc"
	"github.com/rewardkit/rewardkit/internal/workspace"
	"github.com/rewardkit/rewardkit/scoring"
)

const (
	exportFormat  = 1
	maxExportSize = 1 << 30
)

// An envelope is the file that [Export] makes. Its sum shows damage, not
// forgery: whoever can change the suites can change the sum.
type envelope struct {
	Format int             `json:"format"`
	SHA256 string          `json:"sha256"`
	Suites json.RawMessage `json:"suites"` // a list of exportedSuite
}

func checksum(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

type exportedSuite struct {
	Name     string    `json:"name"`
	Warnings diag.List `json:"warnings,omitempty"`
	suite.Export
}

// Export is the half of a run that needs the workspace. It loads the suites in
// dirs, runs their programmatic criteria and reads their judges' evidence, and
// returns all that for [Import] on another machine. It calls no judge and needs
// no key; a suite with an agent judge does not load.
//
// A criterion in error is exported as such, and is no error here.
func Export(ctx context.Context, dirs []string, opts Options) ([]byte, error) {
	var suites []*Suite
	defer func() {
		for _, s := range suites {
			s.Close()
		}
	}()
	var mistakes diag.List
	for _, dir := range dirs {
		s, err := loadToRun(ctx, dir, opts, toExport)
		if list, ok := errors.AsType[diag.List](err); ok {
			mistakes.Add(list...)
		} else if err != nil {
			return nil, err
		} else {
			suites = append(suites, s)
		}
	}
	if len(mistakes) > 0 {
		return nil, mistakes
	}

	var exported []exportedSuite
	for len(suites) > 0 {
		x, err := suites[0].export(ctx)
		if err != nil {
			return nil, err
		}
		suites[0].Close() // What its commands left running must not reach the next.
		exported, suites = append(exported, x), suites[1:]
	}
	body, err := json.Marshal(exported)
	if err != nil {
		return nil, fmt.Errorf("cannot export the outcomes: %w", err)
	}
	content := fmt.Appendf(nil, "{\"format\":%d,\"sha256\":%q,\"suites\":%s}\n", exportFormat, checksum(body), body)
	if len(content) > maxExportSize {
		return nil, fmt.Errorf("the judges' evidence makes the export larger than the limit of %d MiB", maxExportSize>>20)
	}
	return content, nil
}

func (s *Suite) export(ctx context.Context) (exportedSuite, error) {
	e := s.newEvaluation(ctx)
	e.waiting, e.exporting = nil, true
	bounded, release := s.untilDeadline(ctx)
	defer release()
	e.run(bounded)
	if ctx.Err() != nil {
		return exportedSuite{}, context.Cause(ctx)
	}

	s.warnings.Add(s.plan.Warnings()...)
	s.censor.tree(s.plan.Tree)
	s.censor.diagnostics(s.warnings)
	for i := range e.faults {
		s.censor.redact(&e.faults[i].Msg, &e.faults[i].Traceback)
	}
	// A check that uses up the time must not cost the judges their evidence, so the deadline is not for this.
	x, err := s.plan.Export(ctx, s.workspace, e.faults)
	if err != nil {
		return exportedSuite{}, err
	}
	return exportedSuite{s.Name(), s.warnings, *x}, nil
}

// faultOf leaves the error of a criterion to the policy of the machine that imports it.
func faultOf(c *scoring.Criterion, pos diag.Pos, err error) suite.Fault {
	fault := suite.Fault{Criterion: c, Place: pos.String(), Msg: err.Error()}
	if failure, ok := errors.AsType[*registry.Failure](err); ok {
		fault.Traceback, fault.CannotRun = failure.Traceback, failure.CannotRun
	}
	return fault
}

// Import returns the suites of an [Export], in their order. [Suite.Evaluate]
// then calls their judges and scores them as if the run had never been split.
// It runs no check file and reads no workspace, and the options about those have no effect.
//
// The export is taken as data from a machine that the submission has touched.
// If tests names folders, each of its judges must be a file in one of them, unchanged.
func Import(export io.Reader, tests []string, opts Options) ([]*Suite, error) {
	exported, err := readExport(export)
	if err != nil {
		return nil, fmt.Errorf("cannot use the export: %w", err)
	}
	var suites []*Suite
	for _, x := range exported {
		s, err := x.load(tests, opts.withDefaults())
		if err != nil {
			return nil, err // None has started or opened anything.
		}
		suites = append(suites, s)
	}
	return suites, nil
}

func readExport(r io.Reader) ([]exportedSuite, error) {
	tooLarge := fmt.Errorf("it is larger than the limit of %d MiB", maxExportSize>>20)
	if file, ok := r.(fs.File); ok { // Then it need not be read to tell.
		if info, err := file.Stat(); err == nil && info.Size() > maxExportSize {
			return nil, tooLarge
		}
	}
	content, err := io.ReadAll(io.LimitReader(r, maxExportSize+1))
	if err != nil {
		return nil, err
	}
	if len(content) > maxExportSize {
		return nil, tooLarge
	}
	var file envelope
	err = json.Unmarshal(content, &file)
	switch {
	case file.Format != 0 && file.Format != exportFormat:
		return nil, fmt.Errorf("it has format %d, and this rewardkit reads format %d; use one version on both machines", file.Format, exportFormat)
	case err != nil:
		return nil, fmt.Errorf("it is truncated or damaged: %w", err)
	case file.Format == 0:
		return nil, errors.New(`it was not written by "rewardkit run --export"`)
	case file.SHA256 != checksum(file.Suites):
		return nil, errors.New("it is damaged: its checksum is wrong")
	}
	var suites []exportedSuite
	if err := json.Unmarshal(file.Suites, &suites); err != nil {
		return nil, fmt.Errorf("it is damaged: %w", err)
	}
	if len(suites) == 0 {
		return nil, errors.New("it is damaged: it holds no suite")
	}
	names := map[string]bool{}
	for _, s := range suites {
		if names[s.Name] {
			return nil, fmt.Errorf("two of its suites are named %q", s.Name)
		}
		names[s.Name] = true
	}
	return suites, nil
}

func (x exportedSuite) load(tests []string, opts Options) (*Suite, error) {
	env := proc.NewEnv(opts.Env)
	s := &Suite{
		name: x.Name, opts: opts, imported: true, warnings: x.Warnings,
		workspace: &workspace.Workspace{Env: env, Procs: &proc.Group{}},
		judges:    newJudgeClient(env, opts), censor: newCensor(env, opts.Stderr),
	}
	tests = slices.Clone(tests)
	for i, dir := range tests {
		tests[i] = absolute(env, dir)
	}
	var err error
	switch s.plan, s.faults, err = x.Plan(s.judges, tests); {
	case err != nil:
		return nil, fmt.Errorf("cannot use the export: %w", err)
	case opts.Compat != "" && opts.Compat != x.Rules:
		return nil, fmt.Errorf("the export follows the rules of %s, not %s; give --compat to the run that exports", x.Rules, opts.Compat)
	case opts.SkipJudges && len(s.plan.Judges) > 0:
		return nil, errors.New("the export has judges; give --skip-judges to the run that exports")
	}
	for i := range s.warnings {
		s.warnings[i].Severity = diag.Warning
	}
	for _, j := range s.plan.Judges {
		s.warnings.Add(j.Ready()...)
	}
	if s.clean(s.warnings); s.warnings.HasErrors() {
		return nil, s.warnings
	}
	return s, nil
}

// Name returns the last element of the suite's folder, which tells apart the suites of an export.
func (s *Suite) Name() string { return s.name }

func basename(env *proc.Env, dir string) string { return filepath.Base(filepath.Clean(env.Abs(dir))) }

// clean makes diagnostics fit to leave the run. A place in an export becomes
// mere text, or else its line would be quoted from a file of this machine.
func (s *Suite) clean(list diag.List) {
	if s.imported {
		for i, d := range list {
			list[i].Pos = diag.Pos{File: d.Pos.String()}
		}
	}
	s.censor.diagnostics(list)
}
