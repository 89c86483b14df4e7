package datetime

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/rewardkit/rewardkit/internal/py/clock"
	"github.com/rewardkit/rewardkit/internal/py/runtime"
)

func (m *moment) Str(*thread) (string, error) { return m.iso(" ", "auto") }

func (m *moment) Format(th *thread, spec string) (string, error) {
	if spec == "" {
		return m.Str(th)
	}
	return m.strftime(th, spec)
}

func isoFormat(th *thread, self value, args []value) (_ value, err error) {
	m := self.(*moment)
	var separator, timespec string
	if m.kind == datetimeKind {
		if separator, err = runtime.StrArg(args[0], "isoformat() argument 1"); err != nil || th.StrLen(separator) != 1 {
			return nil, runtime.Errorf(runtime.TypeError, "isoformat() argument 1 must be a unicode character")
		}
	}
	if m.kind != dateKind {
		if timespec, err = runtime.StrArg(args[len(args)-1], "isoformat() argument 'timespec'"); err != nil {
			return nil, err
		}
	}
	s, err := m.iso(separator, timespec)
	return runtime.Str(s), err
}

func (m *moment) iso(separator, timespec string) (string, error) {
	t := m.time()
	if m.kind == dateKind {
		return t.Format(time.DateOnly), nil
	}
	layout := "15:04:05.000000"
	switch timespec {
	case "auto":
		if t.Nanosecond() == 0 {
			layout = time.TimeOnly
		}
	case "hours":
		layout = "15"
	case "minutes":
		layout = "15:04"
	case "seconds":
		layout = time.TimeOnly
	case "milliseconds":
		layout = "15:04:05.000"
	case "microseconds":
	default:
		return "", runtime.Errorf(runtime.ValueError, "Unknown timespec value")
	}
	s := t.Format(layout) + m.zone.formatOffset(":")
	if m.kind == timeKind {
		return s, nil
	}
	return t.Format(time.DateOnly) + separator + s, nil
}

func strftime(th *thread, self value, args []value) (value, error) {
	format, err := runtime.StrArg(args[0], "strftime() argument 1")
	if err != nil {
		return nil, err
	}
	s, err := self.(*moment).strftime(th, format)
	return runtime.Str(s), err
}

func (m *moment) strftime(th *thread, format string) (_ string, err error) {
	t := m.time()
	if m.kind == timeKind {
		t = t.AddDate(1900-1970, 0, 0)
	}
	tm := clock.TmOf(t)
	tm.IsDST, tm.Zone = -1, ""
	local := time.UTC
	if strings.Contains(format, "%s") {
		if local, err = localZone(th); err != nil {
			return "", err
		}
	}
	s, err := clock.Strftime(m.fillOwnFields(format), tm, local)
	return s, runtime.FromTextError(err)
}

// fillOwnFields replaces the directives that datetime does not leave to the C library.
func (m *moment) fillOwnFields(format string) string {
	var out strings.Builder
	for {
		before, after, _ := strings.Cut(format, "%")
		if after == "" {
			return out.String() + format
		}
		out.WriteString(before)
		format = after[1:]
		switch {
		case after[0] == 'f':
			fmt.Fprintf(&out, "%06d", m.fields().micro)
		case after[0] == 'z':
			out.WriteString(m.zone.formatOffset(""))
		case strings.HasPrefix(after, ":z"):
			out.WriteString(m.zone.formatOffset(":"))
			format = after[2:]
		case after[0] != 'Z':
			out.WriteString("%" + after[:1])
		case m.zone != nil:
			out.WriteString(strings.ReplaceAll(m.zone.label(), "%", "%%"))
		}
	}
}

func strptime(th *thread, _ value, args []value) (value, error) {
	s, sErr := runtime.StrArg(args[0], "strptime() argument 1")
	format, formatErr := runtime.StrArg(args[1], "strptime() argument 2")
	if err := cmp.Or(sErr, formatErr); err != nil {
		return nil, err
	}
	p, err := runtime.State[clock.Cache](th).Strptime(th.Env, s, format)
	if err != nil {
		return nil, runtime.FromTextError(err)
	}
	f := fields{year: p.Year, month: p.Month, day: p.Day, hour: p.Hour, minute: p.Minute, second: p.Second, micro: p.Microsecond}
	if p.HasOffset {
		var name value
		if p.Zone != "" {
			name = runtime.Str(p.Zone)
		}
		if f.zone, err = zoneOf(int64(p.Offset*second+p.OffsetMicrosecond), name); err != nil {
			return nil, err
		}
	}
	return f.build(datetimeKind)
}
