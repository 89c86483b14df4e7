package main

import (
	"context"
	"fmt"
	"os"
	"syscall"

	"github.com/urfave/cli/v2"

	"github.com/rewardkit/rewardkit/engine"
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
