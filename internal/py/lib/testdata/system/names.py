import errno
import fnmatch
import os
import stat
import sys
from os import path
from pathlib import Path


def show(f, *args, **kwargs):
    try:
        print(repr(f(*args, **kwargs)))
    except (Exception, SystemExit) as error:
        print(type(error).__name__)


for p in ["", ".", "/", "//", "///a", "//a/../..", "a//b/", "a/.env", "..a.b.", "a.b/c", "../x/./y.tar.gz", b"a/\xff.c", Path("a/b.c"), None]:
    for f in [path.split, path.splitext, path.splitroot, path.normpath, path.basename, path.dirname, path.isabs]:
        show(f, p)
    show(path.join, "x", p, "")
    show(path.commonpath, [p, "a/b"])
    show(path.commonprefix, [p, "a/b"])
for a, b in [("/a/b", "/a/c"), ("/", "/a"), ("a", "a"), ("a/b", ""), ("", "a")]:
    show(path.relpath, a, b)
os.environ.clear()
os.environ.update({"A": "1"}, B="é")
keys = os.environ.keys()
os.environ |= {"C": ""}
print(os.environ, list(keys), keys & {"A"}, {**os.environ}, dict(os.environ, D="4"), {"A": 0} | os.environ)
print(os.environ == {"A": "1", "B": "é", "C": ""}, os.environ.pop("C"), os.environ.setdefault("A", "2"), len(keys))
show(os.getenv, 1)
show(os.environ.pop, "Z")
show(os.environ.update, A=1)
show(os.environ.update, {"A=": "1"})
print(path.expandvars("$A ${B}x $Z ${Z} $ ${A $$A ${} $A_"))
for mode in [0o100644, 0o41777, 0o126710, 0o14000]:
    print(stat.filemode(mode), stat.S_ISREG(mode), stat.S_IMODE(mode), stat.S_IFMT(mode))
print(errno.ENOENT, os.strerror(errno.ENOENT), isinstance(Path(), os.PathLike), isinstance("", os.PathLike))
print(fnmatch.filter(["a.py", ".py", "b.PY"], "*.py"), fnmatch.fnmatch(Path("a/b"), "a*"), fnmatch.fnmatchcase(b"\xc3\xa9", b"??"))
print(sys.version_info >= (3, 12), sys.version_info[:2], sys.version_info.minor, sys.float_info, sys.maxsize)
show(sys.exit, 3)
print("to stdout", file=sys.stdout, flush=True)
sys.dont_write_bytecode = True
Path("late").mkdir()
Path("late/late_helper.py").write_text("ANSWER = 42\n")
sys.path = [path.abspath("late"), *sys.path]
sys.path += ["elsewhere"]


def late():
    import late_helper

    return late_helper.ANSWER


show(late)
