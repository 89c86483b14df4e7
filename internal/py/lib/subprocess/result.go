package subprocess

import (
	"fmt"
	"strings"

	"github.com/rewardkit/rewardkit/internal/py/lib/signal"
	"github.com/rewardkit/rewardkit/internal/py/runtime"
)

// A completed is a CompletedProcess.
type completed struct {
	runtime.Base
	args, returncode, stdout, stderr value
}

var completedType = &runtime.Type{
	Name: "CompletedProcess", Module: "subprocess", Generic: true,
	New: &runtime.Builtin{Sig: "args, returncode, stdout=None, stderr=None", Fn: func(_ *thread, _ value, args []value) (value, error) {
		return &completed{args: args[0], returncode: args[1], stdout: args[2], stderr: args[3]}, nil
	}},
	Methods: []runtime.Builtin{
		{Name: "check_returncode", Fn: func(_ *thread, c value, _ []value) (value, error) { return nil, c.(*completed).check() }},
	},
	Attrs: []runtime.Attr{
		{Name: "args", Get: func(_ *thread, c value) (value, error) { return c.(*completed).args, nil }},
		{Name: "returncode", Get: func(_ *thread, c value) (value, error) { return c.(*completed).returncode, nil }},
		{Name: "stderr", Get: func(_ *thread, c value) (value, error) { return c.(*completed).stderr, nil }},
		{Name: "stdout", Get: func(_ *thread, c value) (value, error) { return c.(*completed).stdout, nil }},
	},
}

func (*completed) PyType() *runtime.Type { return completedType }

func (c *completed) check() error {
	if !runtime.Truth(c.returncode) {
		return nil
	}
	return newCalledProcessError(calledProcessError, []value{c.returncode, c.args, c.stdout, c.stderr})
}

func (c *completed) SetAttr(_ *thread, name string, v value) error {
	field := map[string]*value{"args": &c.args, "returncode": &c.returncode, "stdout": &c.stdout, "stderr": &c.stderr}[name]
	if field == nil || v == nil {
		return runtime.Unsupported("changing the attribute %s of subprocess.CompletedProcess", name)
	}
	*field = v
	return nil
}

func (c *completed) Repr(th *thread) (string, error) {
	if err := th.Nest(); err != nil {
		return "", err
	}
	defer th.Unnest()
	var parts []string
	for i, v := range []value{c.args, c.returncode, c.stdout, c.stderr} {
		if i >= 2 && runtime.IsNone(v) {
			continue
		}
		shown, err := runtime.Repr(th, v)
		if err != nil {
			return "", err
		}
		parts = append(parts, [...]string{"args=", "returncode=", "stdout=", "stderr="}[i]+shown)
	}
	return "CompletedProcess(" + strings.Join(parts, ", ") + ")", nil
}

var (
	subprocessError    = &runtime.Type{Name: "SubprocessError", Module: "subprocess", Bases: []*runtime.Type{runtime.ExceptionType}}
	calledProcessError = &runtime.Type{
		Name: "CalledProcessError", Module: "subprocess", Bases: []*runtime.Type{subprocessError},
		New: &runtime.Builtin{Sig: "returncode, cmd, output=?, stderr=?", Fn: func(_ *thread, class value, args []value) (value, error) {
			return withArgs(newCalledProcessError(class.(*runtime.Type), args), args), nil
		}},
		Attrs: []runtime.Attr{{Name: "cmd", Get: deleted}, {Name: "output", Get: deleted}, {Name: "returncode", Get: deleted}},
	}
	timeoutExpired = &runtime.Type{
		Name: "TimeoutExpired", Module: "subprocess", Bases: []*runtime.Type{subprocessError},
		New: &runtime.Builtin{Sig: "cmd, timeout, output=?, stderr=?", Fn: func(_ *thread, class value, args []value) (value, error) {
			return withArgs(newTimeoutExpired(class.(*runtime.Type), args), args), nil
		}},
		Attrs: []runtime.Attr{{Name: "cmd", Get: deleted}, {Name: "output", Get: deleted}, {Name: "timeout", Get: deleted}},
	}
)

// deleted stands for an attribute that each exception holds itself. The rows tell the static check its name.
func deleted(*thread, value) (value, error) {
	return nil, runtime.Errorf(runtime.AttributeError, "the attribute has been deleted")
}

// withArgs takes the arguments of a constructor to have been given by position.
func withArgs(e *runtime.Exception, args []value) value {
	for _, arg := range args[2:] {
		if arg != nil {
			e.Args = append(e.Args, arg)
		}
	}
	return e
}

// newFailure makes an exception from two arguments with the given names, an output and a stderr.
func newFailure(class *runtime.Type, first, second string, args []value) *runtime.Exception {
	e := runtime.NewException(class, args[0], args[1]).With(first, args[0]).With(second, args[1])
	return e.With("output", orNone(args[2])).With("stdout", orNone(args[2])).With("stderr", orNone(args[3]))
}

func orNone(v value) value {
	if v == nil {
		return runtime.None
	}
	return v
}

func newCalledProcessError(class *runtime.Type, args []value) *runtime.Exception {
	e := newFailure(class, "returncode", "cmd", args)
	e.Message = func(th *thread, e *runtime.Exception) (string, error) {
		v, err := runtime.GetAttr(th, e, "returncode")
		if err != nil {
			return "", err
		}
		code, err := runtime.ToIndex(v)
		if err != nil {
			return "", runtime.Unsupported("the text of a CalledProcessError with such a return code")
		}
		command, err := attrText(th, e, "cmd")
		if code >= 0 {
			return fmt.Sprintf("Command '%s' returned non-zero exit status %d.", command, code), err
		}
		return fmt.Sprintf("Command '%s' died with %s.", command, signal.Describe(-code)), err
	}
	return e
}

func newTimeoutExpired(class *runtime.Type, args []value) *runtime.Exception {
	e := newFailure(class, "cmd", "timeout", args)
	e.Message = func(th *thread, e *runtime.Exception) (string, error) {
		command, err := attrText(th, e, "cmd")
		if err != nil {
			return "", err
		}
		seconds, err := attrText(th, e, "timeout")
		return fmt.Sprintf("Command '%s' timed out after %s seconds", command, seconds), err
	}
	return e
}

func attrText(th *thread, e *runtime.Exception, name string) (string, error) {
	if err := th.Nest(); err != nil {
		return "", err
	}
	defer th.Unnest()
	v, err := runtime.GetAttr(th, e, name)
	if err != nil {
		return "", err
	}
	return runtime.ToStr(th, v)
}
