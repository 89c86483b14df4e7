from pathlib import Path

from report import outcome, show

p = Path("f")
for mode in ["r", "x", "x", "rb", "w+b", "ab+", "r+t", "wb", "rw", "rr", "", "rbt", "U"]:
    print(repr(mode), outcome(lambda: [(type(f).__name__, f.mode, f.readable(), f.writable()) for f in [open("f", mode)]]))
for options in [{"mode": "rb", "encoding": "ascii"}, {"newline": "x"}, {"buffering": 0}, {"encoding": "nonesuch"}, {"encoding": 1}]:
    show(open, "f", **options)
print(outcome(open, ""), outcome(open, "."), outcome(open, "f/"), outcome(open, None))

for newline in [None, "", "\n", "\r", "\r\n"]:
    p.write_text("a\nb", newline=newline)
    print(repr(newline), p.read_bytes())
    p.write_bytes("é\r\nb\rc\n\r".encode())
    with p.open(newline=newline) as f:
        print(" ", list(f), f.seek(0), [f.read(2), f.readline(1), f.readline(), f.read(), f.read(1)])
    # A CRLF, and then a character, lie across the end of a chunk.
    p.write_bytes(b"x" * 8191 + b"\r\n" + b"y" * 8190 + "é\r".encode())
    print(" ", [(len(line), line[-2:]) for line in p.open(newline=newline)])

for codec in ["utf-8-sig", "utf-16", "latin-1"]:
    with open("f", "w", encoding=codec) as f:
        f.writelines(["é", "\n"])
    open("f", "a", encoding=codec).write("z")
    print(p.read_bytes(), open("f", encoding=codec).readlines())
print(outcome(open("f").readline), outcome(open("f", errors="surrogateescape").read), outcome(open("f", "w", encoding="ascii").write, "é"))

with open("f", "w+") as f:
    print(f.write("é1\nb2\nc3\n"), f.tell(), f.seek(0), repr(f.readline()), f.tell(), repr(next(f)), outcome(f.tell))
    print(f.seek(4), f.readlines(3), outcome(f.seek, 1, 1), outcome(f.seek, -1), f.seek(0, 2), f.truncate(3), outcome(f.write, b""))
print(f.closed, f.name, outcome(f.read), outcome(f.tell), outcome(iter, f), outcome(f.close))
with open("f", "rb+") as f:
    print(f.read(1), f.write(b"XY"), f.seek(-2, 1), f.read(1), f.truncate(), f.seek(0), f.readlines(), outcome(f.seek, -9, 2))
print(outcome(open("f").write, ""), outcome(open("f", "a").read))

for i in range(3000):
    open("log", "a").write("x")
print(Path("log").stat().st_size)
