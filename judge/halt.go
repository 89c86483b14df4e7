package judge

import "sync"

// A Halt keeps new requests from starting, and lets those in flight finish.
// The judges of a run share one. The zero value is ready, and it is safe for
// concurrent use.
type Halt struct {
	once, stop sync.Once
	done       chan struct{}
}

// Stop keeps any further request from starting.
func (h *Halt) Stop() {
	h.stop.Do(func() { close(h.channel()) })
}

// Stopped reports whether Stop has been called.
func (h *Halt) Stopped() bool {
	select {
	case <-h.channel():
		return true
	default:
		return false
	}
}

func (h *Halt) channel() chan struct{} {
	h.once.Do(func() { h.done = make(chan struct{}) })
	return h.done
}

// A Policy says how a judge gets along with the rest of its run. The zero
// value stops the judge's own calls at its first failure.
type Policy struct {
	// Halt is obeyed before each request. A call that fails stops it, before
	// another can take its turn. Nil stands for one of this judge's own.
	Halt *Halt

	// GoOn reports whether a call's failure leaves Halt alone. Nil means never.
	// It may be called from several goroutines.
	GoOn func(error) bool

	// Isolate gives each agent run a private view of the workspace, whether or
	// not its judge asks for one.
	Isolate bool
}
