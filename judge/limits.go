package judge

import "context"

// Limits cap the work in flight, over all the clients that share them.
type Limits struct {
	requests, agents turns
}

// NewLimits allows so many requests to models, and so many agent runs, at once. 0 is unlimited.
func NewLimits(requests, agents int) *Limits {
	return &Limits{newTurns(requests), newTurns(agents)}
}

// turns has an element for each sample under way. It is nil when unlimited.
type turns chan struct{}

func newTurns(n int) turns {
	if n <= 0 {
		return nil
	}
	return make(turns, n)
}

// take waits for a turn. A sample keeps its turn while it waits out a rate
// limit, which eases the load that caused it. The wait for a turn is no part of
// the timeout.
func (t turns) take(ctx context.Context, halt *Halt) error {
	if t == nil {
		return nil
	}
	select {
	case t <- struct{}{}:
		return nil
	case <-halt.channel():
	case <-ctx.Done():
	}
	return stopped(ctx, halt)
}

func (t turns) release() {
	if t != nil {
		<-t
	}
}

// stopped says why nothing may start, or returns nil. The context's end comes
// first: the calls that it fails go on to stop the halt.
func stopped(ctx context.Context, halt *Halt) error {
	if halt.Stopped() && ctx.Err() == nil {
		return ErrHalted
	}
	return context.Cause(ctx)
}
