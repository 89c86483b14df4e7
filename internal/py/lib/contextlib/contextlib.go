// Package contextlib implements those of contextlib's context managers that need no generator.
package contextlib

import (
	"github.com/rewardkit/rewardkit/internal/py/runtime"
)

// Module is contextlib.
var Module = &runtime.ModuleDef{
	Name: "contextlib",
	Types: []*runtime.Type{
		{Name: "closing", Module: "contextlib", Missing: "thing", New: &runtime.Builtin{Sig: "thing", Fn: closing}},
		{Name: "nullcontext", Module: "contextlib", Missing: "enter_result", New: &runtime.Builtin{Sig: "enter_result=None", Fn: nullContext}},
		{Name: "suppress", Module: "contextlib", New: &runtime.Builtin{Sig: "*exceptions", Fn: suppress}},
	},
	Missing: "AbstractAsyncContextManager AbstractContextManager AsyncContextDecorator AsyncExitStack ContextDecorator ExitStack " +
		"aclosing asynccontextmanager chdir contextmanager redirect_stderr redirect_stdout",
}

type manager struct {
	runtime.Base
	class      *runtime.Type
	entered    runtime.Value
	closes     bool
	suppressed runtime.Tuple
}

func closing(_ *runtime.Thread, self runtime.Value, args []runtime.Value) (runtime.Value, error) {
	return &manager{class: self.(*runtime.Type), entered: args[0], closes: true}, nil
}

func nullContext(_ *runtime.Thread, self runtime.Value, args []runtime.Value) (runtime.Value, error) {
	return &manager{class: self.(*runtime.Type), entered: args[0]}, nil
}

func suppress(_ *runtime.Thread, self runtime.Value, args []runtime.Value) (runtime.Value, error) {
	return &manager{class: self.(*runtime.Type), entered: runtime.None, suppressed: args[0].(runtime.Tuple)}, nil
}

func (m *manager) PyType() *runtime.Type { return m.class }

func (m *manager) Enter(*runtime.Thread) (runtime.Value, error) { return m.entered, nil }

func (m *manager) Exit(th *runtime.Thread, exc *runtime.Exception) (bool, error) {
	if m.closes {
		_, err := runtime.CallMethod(th, m.entered, "close", nil, nil)
		return false, err
	}
	if exc == nil {
		return false, nil
	}
	return runtime.SubclassOf(th, exc.Class, m.suppressed)
}
