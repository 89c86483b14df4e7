# ruff: noqa: DTZ901
from datetime import UTC, date, datetime, time, timedelta, timezone


def show(fn, *args):
    try:
        print(repr(fn(*args)))
    except (ValueError, TypeError, OverflowError, ZeroDivisionError) as e:
        print(type(e).__name__)


india = timezone(timedelta(hours=5, minutes=30), "IST")
noon = datetime(2024, 2, 29, 12, 5, 9, 120000, india)
for value in (noon, noon.date(), noon.timetz(), noon.replace(fold=1), datetime.min, date.max, time.max, india, UTC):
    print(repr(value), value)
print(noon.astimezone(UTC), noon.timestamp(), noon.isocalendar(), noon.toordinal(), noon.ctime())
print(len({noon, noon.astimezone(UTC)}), noon.date() == noon, isinstance(noon, date))
print(noon.strftime("%a %A %b %B %c %C %-d %e %f %F %G %I %j %p %u %U %V %W %y %z %:z %Z %^b %5m %q %"))
print(f"{noon.time():%Y %H}", noon.isoformat(" ", "milliseconds"), datetime.combine(noon, time(1)))
print(datetime.fromtimestamp(-0.0000015, UTC), date(2024, 1, 1) - timedelta(hours=1))
show(lambda: noon < datetime.min)
show(lambda: date.max + timedelta(1))
show(date, 2023, 2, 29)
for gap in (timedelta(0), timedelta(hours=-1.5), timedelta(microseconds=2.5), timedelta.max):
    print(repr(gap), gap, gap.total_seconds(), bool(gap), gap / 7, gap // 7, gap * 0.3, abs(gap))
    show(divmod, timedelta(1), gap)
for text in ("2024-03-10", "20240310T0130", "2024-W10-7 01:30:00,5Z", "2024-03-10T01:30 -07:00", "2024-3-10", "2024-03-10T24:00"):
    show(datetime.fromisoformat, text)
    show(date.fromisoformat, text)
for text, layout in (
    ("10/oct/2023:13:55:36 -0700", "%d/%b/%Y:%H:%M:%S %z"),
    ("12:01  AM 69", "%I:%M %p %y"),
    ("2020 53 7", "%G %V %u"),
    ("2023 00 Mon", "%Y %W %a"),
    ("2024131", "%Y%m%d"),
    ("02-29", "%m-%d"),
    ("2024-01-01x", "%Y-%m-%d"),
    ("2024-01-01", "%F"),
):
    show(datetime.strptime, text, layout)
