package re_test

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/rewardkit/rewardkit/internal/py"
	"github.com/rewardkit/rewardkit/internal/py/lib/re"
	"github.com/rewardkit/rewardkit/internal/py/runtime"
)

func TestModule(t *testing.T) {
	path, err := filepath.Abs("testdata/re_checks.py")
	if err != nil {
		t.Fatal(err)
	}
	if _, err := py.New(py.Options{Root: filepath.Dir(path)}).RunFile(t.Context(), path); err != nil {
		t.Fatal(err)
	}
}

func search(ctx context.Context, pattern, subject string) error {
	th := runtime.NewThread(ctx, &runtime.Host{})
	_, err := re.Module.Func("search").Call(th, []runtime.Value{runtime.Str(pattern), runtime.Str(subject)}, nil)
	return err
}

func TestSearchThatIsGivenUpRaisesNoException(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	err := search(ctx, `(\d+)+\1$`, fmt.Sprintf("%080d!", 0))
	if !errors.Is(err, context.Canceled) || runtime.AsException(err) != nil {
		t.Errorf("got %v, want the error of the context", err)
	}
}

func TestUnsupportedPatternRaisesNoException(t *testing.T) {
	err := search(t.Context(), `(?t)a`, "a")
	if _, ok := errors.AsType[*runtime.UnsupportedError](err); !ok {
		t.Errorf("got %v, want it refused", err)
	}
}
