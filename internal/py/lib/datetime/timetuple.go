package datetime

import (
	"github.com/rewardkit/rewardkit/internal/py/clock"
	"github.com/rewardkit/rewardkit/internal/py/lib/time"
	"github.com/rewardkit/rewardkit/internal/py/runtime"
)

// timeTuple leaves daylight saving time unknown, as no fixed offset knows it.
func timeTuple(th *thread, self value, _ []value) (value, error) {
	return self.(*moment).structTime(th, -1)
}

func utcTimeTuple(th *thread, self value, _ []value) (value, error) {
	m := *self.(*moment)
	if m.zone != nil {
		m.wall -= m.zone.offset
	}
	if m.wall < minWall || m.wall > maxWall {
		return nil, runtime.Errorf(runtime.OverflowError, "date value out of range")
	}
	return m.structTime(th, 0)
}

func (m *moment) structTime(th *thread, isDST int) (value, error) {
	tm := clock.TmOf(m.time())
	var items runtime.Tuple
	for _, n := range [...]int{tm.Year, tm.Month, tm.Day, tm.Hour, tm.Minute, tm.Second, tm.Weekday, tm.YearDay, isDST} {
		items = append(items, runtime.MakeInt(n))
	}
	return time.Module.Type("struct_time").Call(th, []value{items}, nil)
}
