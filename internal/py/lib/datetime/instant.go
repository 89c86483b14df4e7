package datetime

import (
	"math"
	"syscall"
	"time"

	"github.com/rewardkit/rewardkit/internal/py/clock"
	"github.com/rewardkit/rewardkit/internal/py/runtime"
)

func localZone(th *thread) (*time.Location, error) {
	local, err := runtime.State[clock.Cache](th).Local(th.Env)
	return local, runtime.FromTextError(err)
}

// checkWall raises ValueError for seconds from 1970 that no datetime has.
func checkWall(seconds int64) error {
	return runtime.FromTextError(clock.CheckYear(time.Unix(seconds, 0).UTC().Year()))
}

// toInstant converts a timestamp, rounding it to microseconds with round.
func toInstant(v value, round func(float64) float64) (time.Time, error) {
	var micros float64
	var whole runtime.Int
	var err error
	if f, ok := v.(runtime.Float); ok {
		seconds, fraction := math.Modf(float64(f))
		micros = round(fraction * second)
		whole, err = runtime.FloatToInt(seconds)
	} else {
		whole, err = runtime.ToInt(v)
	}
	if err != nil {
		return time.Time{}, err
	}
	// Beyond these, the year does not fit the C library's int.
	const first, last = -67768040609740800, 67768036191676799
	switch seconds, ok := whole.Int64(); {
	case !ok:
		return time.Time{}, runtime.Errorf(runtime.OverflowError, "timestamp out of range for platform time_t")
	case seconds < first || seconds > last:
		return time.Time{}, runtime.NewOSError(syscall.EOVERFLOW)
	default:
		return time.Unix(seconds, int64(micros)*1000), nil
	}
}

// localAt returns the naive datetime that local clocks show at t.
func localAt(th *thread, t time.Time) (*moment, error) {
	local, err := localZone(th)
	if err != nil {
		return nil, err
	}
	_, offset := t.In(local).Zone()
	wall := t.Unix() + int64(offset)
	if err := checkWall(wall); err != nil {
		return nil, err
	}
	m := &moment{kind: datetimeKind, wall: t.UnixMicro() + int64(offset)*second}
	if clock.Instant(local, wall, false) != t.Unix() {
		m.fold = 1
	}
	return m, nil
}

// datetimeAt returns the datetime at t in a zone, or for None in local time.
func datetimeAt(th *thread, t time.Time, tzinfo value) (value, error) {
	z, err := toZone(tzinfo)
	if err != nil {
		return nil, err
	}
	if z == nil {
		m, err := localAt(th, t)
		if err != nil {
			return nil, err
		}
		return m, checkWall((m.wall - day) / second) // CPython looks a day back for a fold
	}
	if err := checkWall(t.Unix()); err != nil {
		return nil, err
	}
	return shifted(datetimeKind, t.UnixMicro()+z.offset, z)
}

func dateAt(th *thread, t time.Time) (value, error) {
	m, err := localAt(th, t)
	if err != nil {
		return nil, err
	}
	return m.date(), nil
}

func today(th *thread, class value, _ []value) (value, error) {
	if kindOf(class) == dateKind {
		return dateAt(th, time.Now())
	}
	return datetimeAt(th, time.Now(), nil)
}

func now(th *thread, _ value, args []value) (value, error) {
	return datetimeAt(th, time.Now(), args[0])
}

func utcNow(*thread, value, []value) (value, error) {
	return shifted(datetimeKind, time.Now().UnixMicro(), nil)
}

func dateFromTimestamp(th *thread, _ value, args []value) (value, error) {
	t, err := toInstant(args[0], math.Floor)
	if err != nil {
		return nil, err
	}
	return dateAt(th, t)
}

func fromTimestamp(th *thread, _ value, args []value) (value, error) {
	t, err := toInstant(args[0], math.RoundToEven)
	if err != nil {
		return nil, err
	}
	return datetimeAt(th, t, args[1])
}

func utcFromTimestamp(_ *thread, _ value, args []value) (value, error) {
	t, err := toInstant(args[0], math.RoundToEven)
	if err != nil {
		return nil, err
	}
	return &moment{kind: datetimeKind, wall: t.UnixMicro()}, checkWall(t.Unix())
}

// localInstant takes a naive datetime for local time.
func (m *moment) localInstant(th *thread) (seconds, micros int64, err error) {
	local, err := localZone(th)
	if err != nil {
		return 0, 0, err
	}
	wall, micros := floorDivMod(m.wall, second)
	if m.wall < minWall+2*day || m.wall > maxWall-2*day {
		// Whether CPython fails there depends on the instants that it probes.
		return 0, 0, runtime.Unsupported("a local time in the first or last two days of the calendar")
	}
	return clock.Instant(local, wall, m.fold != 0), micros, nil
}

func timestamp(th *thread, self value, _ []value) (value, error) {
	m := self.(*moment)
	if m.zone != nil {
		return runtime.Binary(th, runtime.Div, runtime.MakeInt64(m.instant()), runtime.MakeInt(second))
	}
	seconds, micros, err := m.localInstant(th)
	return runtime.Float(float64(seconds) + float64(micros)/second), err
}

func asTimezone(th *thread, self value, args []value) (value, error) {
	m := self.(*moment)
	z, err := toZone(args[0])
	if err != nil || z != nil && z == m.zone {
		return m, err
	}
	instant := m.instant()
	if m.zone == nil {
		seconds, micros, err := m.localInstant(th)
		if err != nil {
			return nil, err
		}
		instant = seconds*second + micros
	}
	if _, err := shifted(datetimeKind, instant, utc); err != nil {
		return nil, err
	}
	if z == nil {
		local, err := localZone(th)
		if err != nil {
			return nil, err
		}
		name, offset := time.UnixMicro(instant).In(local).Zone()
		z = &zone{offset: int64(offset) * second, name: runtime.Str(name)}
	}
	return shifted(datetimeKind, instant+z.offset, z)
}
