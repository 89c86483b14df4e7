// Package signal is the constants of Python's signal module.
package signal

import (
	"fmt"
	"strconv"

	"golang.org/x/sys/unix"

	"github.com/rewardkit/rewardkit/internal/py/runtime"
)

type (
	thread = runtime.Thread
	value  = runtime.Value
)

const otherSignals = "SIGCLD SIGEMT SIGINFO SIGIOT SIGPOLL SIGPWR SIGRTMAX SIGRTMIN SIGSTKFLT"

// Module is signal.
var Module = &runtime.ModuleDef{
	Name:  "signal",
	Types: []*runtime.Type{signalsType},
	Attrs: members,
	Missing: otherSignals + " Handlers ITIMER_PROF ITIMER_REAL ITIMER_VIRTUAL ItimerError NSIG SIG_BLOCK SIG_DFL SIG_IGN " +
		"SIG_SETMASK SIG_UNBLOCK Sigmasks alarm default_int_handler getitimer getsignal pause pidfd_send_signal " +
		"pthread_kill pthread_sigmask raise_signal set_wakeup_fd setitimer siginterrupt signal sigpending " +
		"sigtimedwait sigwait sigwaitinfo strsignal struct_siginfo valid_signals",
}

var members = []runtime.Attr{
	{Name: "SIGABRT", Get: func(*thread, value) (value, error) { return member(unix.SIGABRT), nil }},
	{Name: "SIGALRM", Get: func(*thread, value) (value, error) { return member(unix.SIGALRM), nil }},
	{Name: "SIGBUS", Get: func(*thread, value) (value, error) { return member(unix.SIGBUS), nil }},
	{Name: "SIGCHLD", Get: func(*thread, value) (value, error) { return member(unix.SIGCHLD), nil }},
	{Name: "SIGCONT", Get: func(*thread, value) (value, error) { return member(unix.SIGCONT), nil }},
	{Name: "SIGFPE", Get: func(*thread, value) (value, error) { return member(unix.SIGFPE), nil }},
	{Name: "SIGHUP", Get: func(*thread, value) (value, error) { return member(unix.SIGHUP), nil }},
	{Name: "SIGILL", Get: func(*thread, value) (value, error) { return member(unix.SIGILL), nil }},
	{Name: "SIGINT", Get: func(*thread, value) (value, error) { return member(unix.SIGINT), nil }},
	{Name: "SIGIO", Get: func(*thread, value) (value, error) { return member(unix.SIGIO), nil }},
	{Name: "SIGKILL", Get: func(*thread, value) (value, error) { return member(unix.SIGKILL), nil }},
	{Name: "SIGPIPE", Get: func(*thread, value) (value, error) { return member(unix.SIGPIPE), nil }},
	{Name: "SIGPROF", Get: func(*thread, value) (value, error) { return member(unix.SIGPROF), nil }},
	{Name: "SIGQUIT", Get: func(*thread, value) (value, error) { return member(unix.SIGQUIT), nil }},
	{Name: "SIGSEGV", Get: func(*thread, value) (value, error) { return member(unix.SIGSEGV), nil }},
	{Name: "SIGSTOP", Get: func(*thread, value) (value, error) { return member(unix.SIGSTOP), nil }},
	{Name: "SIGSYS", Get: func(*thread, value) (value, error) { return member(unix.SIGSYS), nil }},
	{Name: "SIGTERM", Get: func(*thread, value) (value, error) { return member(unix.SIGTERM), nil }},
	{Name: "SIGTRAP", Get: func(*thread, value) (value, error) { return member(unix.SIGTRAP), nil }},
	{Name: "SIGTSTP", Get: func(*thread, value) (value, error) { return member(unix.SIGTSTP), nil }},
	{Name: "SIGTTIN", Get: func(*thread, value) (value, error) { return member(unix.SIGTTIN), nil }},
	{Name: "SIGTTOU", Get: func(*thread, value) (value, error) { return member(unix.SIGTTOU), nil }},
	{Name: "SIGURG", Get: func(*thread, value) (value, error) { return member(unix.SIGURG), nil }},
	{Name: "SIGUSR1", Get: func(*thread, value) (value, error) { return member(unix.SIGUSR1), nil }},
	{Name: "SIGUSR2", Get: func(*thread, value) (value, error) { return member(unix.SIGUSR2), nil }},
	{Name: "SIGVTALRM", Get: func(*thread, value) (value, error) { return member(unix.SIGVTALRM), nil }},
	{Name: "SIGWINCH", Get: func(*thread, value) (value, error) { return member(unix.SIGWINCH), nil }},
	{Name: "SIGXCPU", Get: func(*thread, value) (value, error) { return member(unix.SIGXCPU), nil }},
	{Name: "SIGXFSZ", Get: func(*thread, value) (value, error) { return member(unix.SIGXFSZ), nil }},
}

// A member is one of the enum Signals: an int with a name.
type member int

var signalsType = &runtime.Type{
	Name: "Signals", Module: "signal", Bases: []*runtime.Type{runtime.IntType},
	New: &runtime.Builtin{Sig: "value", Fn: memberOf},
	Attrs: []runtime.Attr{
		{Name: "name", Get: func(_ *thread, m value) (value, error) { return runtime.Str(m.(member).name()), nil }},
		{Name: "value", Get: func(_ *thread, m value) (value, error) { return m.(member).Int(), nil }},
	},
	Missing: otherSignals + " SIGABRT SIGALRM SIGBUS SIGCHLD SIGCONT SIGFPE SIGHUP SIGILL SIGINT SIGIO SIGKILL SIGPIPE " +
		"SIGPROF SIGQUIT SIGSEGV SIGSTOP SIGSYS SIGTERM SIGTRAP SIGTSTP SIGTTIN SIGTTOU SIGURG SIGUSR1 SIGUSR2 SIGVTALRM SIGWINCH SIGXCPU SIGXFSZ",
}

func memberOf(_ *thread, _ value, args []value) (value, error) {
	const lastRealTime = 64
	number, err := runtime.ToIndex(args[0])
	switch {
	case err == nil && member(number).name() != "":
		return member(number), nil
	case err == nil && (number <= 0 || number > lastRealTime):
		return nil, runtime.Errorf(runtime.ValueError, "%d is not a valid Signals", number)
	}
	return nil, runtime.Unsupported("signal.Signals of this value")
}

// Describe spells a signal as the message of a CalledProcessError does.
func Describe(number int) string {
	if name := member(number).name(); name != "" {
		return fmt.Sprintf("<Signals.%s: %d>", name, number)
	}
	return fmt.Sprintf("unknown signal %d", number)
}

func (m member) name() string { return unix.SignalName(unix.Signal(m)) }

func (m member) Int() runtime.Int             { return runtime.MakeInt(int(m)) }
func (m member) String() string               { return strconv.Itoa(int(m)) }
func (member) Type() string                   { return signalsType.Name }
func (member) Freeze()                        {}
func (member) Truth() runtime.Bool            { return true }
func (m member) Hash() (uint32, error)        { return m.Int().Hash() }
func (member) PyType() *runtime.Type          { return signalsType }
func (m member) Repr(*thread) (string, error) { return Describe(int(m)), nil }
func (m member) Str(*thread) (string, error)  { return m.String(), nil }

func (m member) Format(th *thread, spec string) (string, error) {
	return runtime.Format(th, m.Int(), spec)
}

func (m member) UnaryOp(th *thread, op runtime.Op) (value, error) {
	return runtime.Unary(th, op, m.Int())
}

func (m member) BinaryOp(th *thread, op runtime.Op, other value, reflected bool) (value, error) {
	if reflected {
		return runtime.Binary(th, op, other, m.Int())
	}
	return runtime.Binary(th, op, m.Int(), other)
}

func (m member) PyHash(th *thread) (int64, error) { return runtime.Hash(th, m.Int()) }
