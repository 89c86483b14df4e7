package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"
)

// untilSignal returns a context that SIGINT, SIGTERM or SIGHUP ends. From then on a
// closed stdout or stderr no longer kills the process either, which would
// leave children running and the exit status wrong.
func untilSignal(parent context.Context) context.Context {
	ctx, cancel := context.WithCancelCause(parent)
	signals := make(chan os.Signal, 16)
	signal.Notify(signals, syscall.SIGINT, syscall.SIGTERM, syscall.SIGPIPE)
	if !signal.Ignored(syscall.SIGHUP) { // as under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	go func() {
		for s := range signals {
			if s != syscall.SIGPIPE {
				cancel(fmt.Errorf("the run was stopped by a signal (%v)", s))
			}
		}
	}()
	return ctx
}
