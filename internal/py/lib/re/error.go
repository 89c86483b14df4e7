package re

import (
	"fmt"
	"strings"

	"github.com/rewardkit/rewardkit/internal/py/runtime"
)

var errorType = &runtime.Type{
	Name:   "error",
	Module: "re",
	Bases:  []*runtime.Type{runtime.ExceptionType},
	New:    &runtime.Builtin{Sig: "msg, pattern=None, pos=None", Fn: newError},
}

func newError(th *thread, class value, args []value) (value, error) {
	msg, source, pos := args[0], args[1], args[2]
	e := runtime.NewException(class.(*runtime.Type), msg).With("msg", msg).With("pattern", source).With("pos", pos)
	if runtime.IsNone(source) || runtime.IsNone(pos) {
		return e.With("lineno", runtime.None).With("colno", runtime.None), nil
	}

	t, ok := asText(source)
	offset, err := runtime.ToIndex(pos)
	if !ok || err != nil || offset < 0 {
		return nil, runtime.Unsupported("re.error with such a pattern and position")
	}
	message, err := runtime.ToStr(th, msg)
	if err != nil {
		return nil, err
	}
	before := t.alphabet().Truncate(t.s, offset)
	line := strings.Count(before, "\n") + 1
	column := offset - t.alphabet().Len(before[:strings.LastIndexByte(before, '\n')+1]) + 1
	message += fmt.Sprintf(" at position %d", offset)
	if strings.Contains(t.s, "\n") {
		message += fmt.Sprintf(" (line %d, column %d)", line, column)
	}
	e.Args = runtime.Tuple{runtime.Str(message)}
	return e.With("lineno", runtime.MakeInt(line)).With("colno", runtime.MakeInt(column)), nil
}
