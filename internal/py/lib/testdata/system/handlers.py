import fnmatch
import os
import re
import shutil
import sys
from pathlib import Path

print(sys.exc_info())
try:
    int("x")
except ValueError as error:
    kind, instance, trace = sys.exc_info()
    print(kind, instance is error, type(trace).__name__)

print(
    [
        os.system(command)
        for command in ("true", "exit 3", "kill -TERM $$", "echo a > made", "")
    ]
)
print(Path("made").read_text())

shutil.rmtree(
    Path("gone"),
    onerror=lambda fn, path, info: print(fn is os.lstat, repr(path), info[0]),
)
shutil.rmtree(
    "gone", onexc=lambda fn, path, error: print(fn.__name__, path, error.errno)
)
shutil.rmtree("gone", ignore_errors=True, onerror=print)
os.makedirs("tree/inner")
shutil.rmtree(
    "tree/.", onexc=lambda fn, path, error: print(fn is os.rmdir, path, type(error))
)
shutil.rmtree("tree", onerror=print)
print(os.path.exists("tree"))

for pattern in (
    "",
    "*.py",
    "a**b*c?",
    "**",
    "[!a-c]",
    "[]]",
    "[!]",
    "[z-a]",
    "[!z-a]",
    "[a-]",
    "[--0]",
    "[^&\\]",
    "é [",
):
    print(fnmatch.translate(pattern))
print(bool(re.match(fnmatch.translate("src/*_test.*"), "src/a/b_test.go")))
