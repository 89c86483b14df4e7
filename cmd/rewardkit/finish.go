package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/urfave/cli/v2"

	"github.com/rewardkit/rewardkit/engine"
	"github.com/rewardkit/rewardkit/internal/output"
	"github.com/rewardkit/rewardkit/internal/proc"
)

func finishCommand() *cli.Command {
	return &cli.Command{
		Name:      "finish",
		Usage:     "call the judges of an exported run, and write reward.json",
		ArgsUsage: "FILE [TESTS...]",
		Description: `Finishes what "rewardkit run --export FILE" began on another machine, with the
reward and the details of an unsplit run. It runs no check and reads no workspace.
Given TESTS, it refuses an export whose judges are not the ones in those folders.

Example:

   rewardkit finish export.json tests --output out/reward.json`,
		Flags: append(outputFlags(), gradingFlags()...),
		Action: func(c *cli.Context) error {
			if c.NArg() == 0 {
				return usagef(`finish needs the FILE that "rewardkit run --export" wrote`)
			}
			r, err := newRun(c, engine.DefaultWorkspace)
			if err != nil {
				return err
			}
			return r.do(untilSignal(c.Context), func(context.Context) ([]*engine.Suite, error) {
				return r.loadExport(c.Args().First(), c.Args().Tail())
			})
		},
	}
}

func (r *run) loadExport(path string, tests []string) ([]*engine.Suite, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0) // A FIFO must not block.
	if err != nil {
		return nil, fmt.Errorf("cannot read the export: %w", err)
	}
	defer func() { _ = file.Close() }()
	if info, err := file.Stat(); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("the export %s is not a regular file", path)
	}
	suites, err := engine.Import(file, tests, r.opts)
	for _, suite := range suites {
		r.tell(suite.Warnings())
	}
	return suites, err
}

// export is "rewardkit run --export". Warnings travel in the file, and are printed by "finish".
func (r *run) export(ctx context.Context, path string) error {
	if err := output.Reward(path).Check(); err != nil {
		return usagef("--export: %v", err)
	}
	if filepath.Clean(path) == filepath.Clean(string(r.output)) {
		return usagef("--export and --output name the same file")
	}
	content, err := r.exported(ctx, path)
	r.bar.Clear()
	proc.KillOrphans()
	// Once more, since the submission's code has had the chance to write these.
	if stale := r.removeStale(path); err == nil {
		err = stale
	}
	if err == nil {
		err = output.Write(path, content)
	}
	if err != nil {
		r.terminal.Diagnostics(diagnosticsOf(err))
		return errors.New("no export was written")
	}
	return nil
}

func (r *run) exported(ctx context.Context, path string) ([]byte, error) {
	if err := errors.Join(r.removeStale(path), os.MkdirAll(filepath.Dir(path), 0o777)); err != nil {
		return nil, fmt.Errorf("cannot prepare the export: %w", err)
	}
	if err := r.checkBasenames(); err != nil {
		return nil, err
	}
	return engine.Export(ctx, r.dirs, r.opts)
}

// removeStale removes what could be taken for this run's export, reward or details.
func (r *run) removeStale(export string) error {
	errs := []error{r.output.Withhold()}
	for _, path := range []string{export, r.output.Beside(output.DetailsName)} {
		if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
			errs = append(errs, err)
		}
	}
	return errors.Join(errs...)
}
