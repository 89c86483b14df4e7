package datetime

import (
	"fmt"

	"github.com/rewardkit/rewardkit/internal/py/clock"
	"github.com/rewardkit/rewardkit/internal/py/runtime"
)

const clockParams = "hour=?, minute=?, second=?, microsecond=?, tzinfo=?, *, fold=?"

var dateType = &runtime.Type{
	Name: "date", Module: "datetime",
	New: &runtime.Builtin{Sig: "year, month, day", Fn: newMoment},
	Methods: []runtime.Builtin{
		{Name: "ctime", Fn: func(_ *thread, m value, _ []value) (value, error) {
			return runtime.Str(m.(*moment).time().Format("Mon Jan _2 15:04:05 2006")), nil
		}},
		{Name: "fromisocalendar", Sig: "year, week, day", Class: true, Fn: fromISOCalendar},
		{Name: "fromisoformat", Sig: "date_string, /", Class: true, Fn: fromISOFormat},
		{Name: "fromordinal", Sig: "ordinal, /", Class: true, Fn: fromOrdinal},
		{Name: "fromtimestamp", Sig: "timestamp, /", Class: true, Fn: dateFromTimestamp},
		{Name: "isocalendar", Fn: isoCalendar},
		{Name: "isoformat", Fn: isoFormat},
		{Name: "isoweekday", Fn: func(_ *thread, m value, _ []value) (value, error) {
			return runtime.MakeInt(clock.Weekday(m.(*moment).time()) + 1), nil
		}},
		{Name: "replace", Sig: "year=?, month=?, day=?", Fn: replace},
		{Name: "strftime", Sig: "format", Fn: strftime},
		{Name: "timetuple", Fn: timeTuple},
		{Name: "today", Class: true, Fn: today},
		{Name: "toordinal", Fn: func(_ *thread, m value, _ []value) (value, error) {
			return runtime.MakeInt64((m.(*moment).wall-minWall)/day + 1), nil
		}},
		{Name: "weekday", Fn: func(_ *thread, m value, _ []value) (value, error) {
			return runtime.MakeInt(clock.Weekday(m.(*moment).time())), nil
		}},
	},
	Attrs: []runtime.Attr{
		{Name: "day", Get: func(_ *thread, m value) (value, error) { return runtime.MakeInt(m.(*moment).fields().day), nil }},
		{Name: "max", Class: true, Get: func(*thread, value) (value, error) { return shifted(dateKind, maxWall+1-day, nil) }},
		{Name: "min", Class: true, Get: func(_ *thread, class value) (value, error) { return shifted(kindOf(class), minWall, nil) }},
		{Name: "month", Get: func(_ *thread, m value) (value, error) { return runtime.MakeInt(m.(*moment).fields().month), nil }},
		{Name: "resolution", Class: true, Get: func(*thread, value) (value, error) { return deltaOf(day), nil }},
		{Name: "year", Get: func(_ *thread, m value) (value, error) { return runtime.MakeInt(m.(*moment).fields().year), nil }},
	},
}

var datetimeType = &runtime.Type{
	Name: "datetime", Module: "datetime", Bases: []*runtime.Type{dateType},
	New: &runtime.Builtin{Sig: "year, month, day, " + clockParams, Fn: newMoment},
	Methods: []runtime.Builtin{
		{Name: "astimezone", Sig: "tz=None", Fn: asTimezone},
		{Name: "combine", Sig: "date, time, tzinfo=?", Class: true, Fn: combine},
		{Name: "date", Fn: func(_ *thread, m value, _ []value) (value, error) { return m.(*moment).date(), nil }},
		{Name: "dst", Fn: dst},
		{Name: "fromtimestamp", Sig: "timestamp, tz=None", Class: true, Fn: fromTimestamp},
		{Name: "isoformat", Sig: "sep='T', timespec='auto'", Fn: isoFormat},
		{Name: "now", Sig: "tz=None", Class: true, Fn: now},
		{Name: "replace", Sig: "year=?, month=?, day=?, " + clockParams, Fn: replace},
		{Name: "strptime", Sig: "string, format, /", Class: true, Fn: strptime},
		{Name: "time", Fn: func(_ *thread, m value, _ []value) (value, error) { return m.(*moment).timeIn(nil), nil }},
		{Name: "timestamp", Fn: timestamp},
		{Name: "timetz", Fn: func(_ *thread, m value, _ []value) (value, error) { return m.(*moment).timeIn(m.(*moment).zone), nil }},
		{Name: "tzname", Fn: tzName},
		{Name: "utcfromtimestamp", Sig: "timestamp, /", Class: true, Fn: utcFromTimestamp},
		{Name: "utcnow", Class: true, Fn: utcNow},
		{Name: "utcoffset", Fn: utcOffset},
		{Name: "utctimetuple", Fn: utcTimeTuple},
	},
	Attrs: []runtime.Attr{
		{Name: "fold", Get: getFold},
		{Name: "hour", Get: getHour},
		{Name: "max", Class: true, Get: func(*thread, value) (value, error) { return shifted(datetimeKind, maxWall, nil) }},
		{Name: "microsecond", Get: getMicro},
		{Name: "minute", Get: getMinute},
		{Name: "resolution", Class: true, Get: getMicrosecond},
		{Name: "second", Get: getSecond},
		{Name: "tzinfo", Get: getZone},
	},
}

var timeType = &runtime.Type{
	Name: "time", Module: "datetime",
	New: &runtime.Builtin{Sig: clockParams, Fn: newMoment},
	Methods: []runtime.Builtin{
		{Name: "dst", Fn: dst},
		{Name: "fromisoformat", Sig: "time_string, /", Class: true, Fn: fromISOFormat},
		{Name: "isoformat", Sig: "timespec='auto'", Fn: isoFormat},
		{Name: "replace", Sig: clockParams, Fn: replace},
		{Name: "strftime", Sig: "format", Fn: strftime},
		{Name: "tzname", Fn: tzName},
		{Name: "utcoffset", Fn: utcOffset},
	},
	Attrs: []runtime.Attr{
		{Name: "fold", Get: getFold},
		{Name: "hour", Get: getHour},
		{Name: "max", Class: true, Get: func(*thread, value) (value, error) { return shifted(timeKind, day-1, nil) }},
		{Name: "microsecond", Get: getMicro},
		{Name: "min", Class: true, Get: func(*thread, value) (value, error) { return shifted(timeKind, 0, nil) }},
		{Name: "minute", Get: getMinute},
		{Name: "resolution", Class: true, Get: getMicrosecond},
		{Name: "second", Get: getSecond},
		{Name: "tzinfo", Get: getZone},
	},
}

func getHour(_ *thread, m value) (value, error) {
	return runtime.MakeInt(m.(*moment).fields().hour), nil
}

func getMinute(_ *thread, m value) (value, error) {
	return runtime.MakeInt(m.(*moment).fields().minute), nil
}

func getSecond(_ *thread, m value) (value, error) {
	return runtime.MakeInt(m.(*moment).fields().second), nil
}

func getMicro(_ *thread, m value) (value, error) {
	return runtime.MakeInt(m.(*moment).fields().micro), nil
}

func getFold(_ *thread, m value) (value, error) {
	return runtime.MakeInt(m.(*moment).fields().fold), nil
}

func getZone(_ *thread, m value) (value, error) {
	if z := m.(*moment).zone; z != nil {
		return z, nil
	}
	return runtime.None, nil
}

// dst is None, since a fixed offset knows nothing of summer time.
func dst(*thread, value, []value) (value, error) { return runtime.None, nil }

func tzName(_ *thread, m value, _ []value) (value, error) {
	if z := m.(*moment).zone; z != nil {
		return runtime.Str(z.label()), nil
	}
	return runtime.None, nil
}

func utcOffset(_ *thread, m value, _ []value) (value, error) {
	if z := m.(*moment).zone; z != nil {
		return deltaOf(z.offset), nil
	}
	return runtime.None, nil
}

func (m *moment) date() *moment {
	midnight, _ := m.split()
	return &moment{kind: dateKind, wall: midnight}
}

func (m *moment) timeIn(z *zone) *moment {
	_, sinceMidnight := m.split()
	return &moment{kind: timeKind, wall: sinceMidnight, zone: z, fold: m.fold}
}

func combine(_ *thread, _ value, args []value) (_ value, err error) {
	d, isDate := args[0].(*moment)
	t, isTime := args[1].(*moment)
	if !isDate || !isTime || d.kind == timeKind || t.kind != timeKind {
		return nil, runtime.Errorf(runtime.TypeError, "combine() takes a datetime.date and a datetime.time")
	}
	m := &moment{kind: datetimeKind, wall: d.date().wall + t.wall, zone: t.zone, fold: t.fold}
	if args[2] != nil {
		m.zone, err = toZone(args[2])
	}
	return m, err
}

func fromOrdinal(_ *thread, class value, args []value) (value, error) {
	var ordinal int
	if err := setInts(args, &ordinal); err != nil {
		return nil, err
	}
	if ordinal < 1 || ordinal > maxOrdinal {
		return nil, runtime.Errorf(runtime.ValueError, "ordinal must be in 1..%d", maxOrdinal)
	}
	return shifted(kindOf(class), int64(ordinal-epochOrdinal)*day, nil)
}

func fromISOCalendar(_ *thread, class value, args []value) (value, error) {
	var year, week, weekday int
	if err := setInts(args, &year, &week, &weekday); runtime.Raised(err, runtime.OverflowError) {
		return nil, runtime.Errorf(runtime.ValueError, "ISO calendar component out of range")
	} else if err != nil {
		return nil, err
	}
	date, err := clock.ISODate(year, week, weekday)
	return &moment{kind: kindOf(class), wall: date.UnixMicro()}, runtime.FromTextError(err)
}

// A weekDate is the named tuple that isocalendar returns.
type weekDate struct{ runtime.TupleObject }

var weekDateType = &runtime.Type{
	Name: "IsoCalendarDate", Module: "datetime", Bases: []*runtime.Type{runtime.TupleType},
	Attrs: []runtime.Attr{
		{Name: "week", Get: func(_ *thread, w value) (value, error) { return w.(*weekDate).Items[1], nil }},
		{Name: "weekday", Get: func(_ *thread, w value) (value, error) { return w.(*weekDate).Items[2], nil }},
		{Name: "year", Get: func(_ *thread, w value) (value, error) { return w.(*weekDate).Items[0], nil }},
	},
}

func isoCalendar(_ *thread, self value, _ []value) (value, error) {
	t := self.(*moment).time()
	year, week := t.ISOWeek()
	items := runtime.Tuple{runtime.MakeInt(year), runtime.MakeInt(week), runtime.MakeInt(clock.Weekday(t) + 1)}
	return &weekDate{runtime.TupleObject{Items: items}}, nil
}

func (*weekDate) PyType() *runtime.Type { return weekDateType }

func (w *weekDate) Repr(*thread) (string, error) {
	return fmt.Sprintf("datetime.IsoCalendarDate(year=%s, week=%s, weekday=%s)", w.Items[0], w.Items[1], w.Items[2]), nil
}
