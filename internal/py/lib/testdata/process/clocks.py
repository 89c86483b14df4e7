import signal
import time

for seconds in (0, -1.5, 951782400, 1700000000.9):
    t = time.gmtime(seconds)
    print(t, t[:3], t.tm_gmtoff, time.asctime(t), time.strftime("%Y-%m-%dT%H:%M:%S %j %a %z", t))
    print(time.mktime(time.localtime(seconds)), time.strptime(time.ctime(seconds))[:8] == time.localtime(seconds)[:8])
t = time.strptime("2024-02-29", "%Y-%m-%d")
print(t, t.tm_zone, t.tm_gmtoff, t > time.gmtime(0), t == time.struct_time(tuple(t)))
print(time.strftime("%F %a", (2024, 0, 0, 0, 0, 0, 8, 0, 0)))
for bad in (lambda: time.strftime("%F", (2024, 13, 1, 0, 0, 0, 0, 1, 0)), lambda: time.mktime([1]), lambda: time.sleep(-1)):
    try:
        bad()
    except (TypeError, ValueError) as e:
        print(type(e).__name__)
print(time.monotonic() <= time.monotonic(), 128 + signal.SIGKILL, signal.SIGKILL in {9}, 9 == signal.SIGKILL)
