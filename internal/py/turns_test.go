package py_test

import (
	"context"
	"errors"
	"testing"

	"github.com/rewardkit/rewardkit/internal/py/runtime"
)

// The loop ends only if the second thread gets the lock, and cancels it.
func TestNativeLoopLetsOthersRun(t *testing.T) {
	f := newFixture(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	other := make(chan error, 1)
	f.host.attrs["start_other"] = &runtime.Builtin{Name: "start_other", Fn: func(*runtime.Thread, runtime.Value, []runtime.Value) (runtime.Value, error) {
		go func() { other <- f.Do(t.Context(), func(*runtime.Thread) error { cancel(); return nil }) }()
		return runtime.None, nil
	}}
	_, err := f.RunFile(ctx, f.write("main.py", "import host\nhost.start_other()\nsum(range(10**15))\n"))
	if !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, want the cancellation", err)
	}
	if err := <-other; err != nil {
		t.Error(err)
	}
}
