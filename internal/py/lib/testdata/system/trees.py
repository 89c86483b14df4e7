import glob
import os
import shutil
import tempfile
from pathlib import Path


def show(f, *args, **kwargs):
    try:
        print(repr(f(*args, **kwargs)))
    except (Exception, SystemExit) as error:
        print(type(error).__name__)


def tree(top, **options):
    return sorted((d, sorted(ds), sorted(fs)) for d, ds, fs in os.walk(top, **options))


os.makedirs("a/b/c")
for name in ["a/x.py", "a/.h.py", "a/b/y.py", "a/b/c/z.txt"]:
    Path(name).write_text(name)
os.symlink("b", "a/link")
os.symlink("gone", "a/dead")
show(os.makedirs, "a/b")
show(os.makedirs, "a/x.py", exist_ok=True)
show(os.makedirs, "", exist_ok=True)
print(tree("a"), tree(Path("a"), followlinks=True), tree("none"), [d for d, _, _ in os.walk("a", topdown=False)])
with os.scandir("a") as entries:
    print(sorted((e.path, e.is_dir(), e.is_file(), e.is_symlink()) for e in entries))
for pattern in ["*", "**", "**/", "a/**", "a/*/", "**/*.py", "a/.*", "a/dead", "a/*/y.py", "", "none/**", "a/[bx]*"]:
    print(sorted(glob.glob(pattern)), sorted(glob.iglob(pattern, recursive=True)))
    print(sorted(glob.glob(pattern, root_dir="a", recursive=True, include_hidden=True)))
show(glob.glob, Path("a/*"))
show(shutil.copytree, "a", "d")
show(shutil.copytree, "a", "d")
show(shutil.copytree, "a", Path("e"), symlinks=True, ignore=shutil.ignore_patterns("*.txt", ".*"))
print(tree("d"), tree("e"))
os.chmod("a/x.py", 0o750)
os.utime("a/x.py", (1, 2.5))
show(shutil.copy2, "a/x.py", "e/b")
print(os.path.getmtime("e/b/x.py"), oct(os.stat("e/b/x.py").st_mode), shutil.which("x.py", path="d:e/b"))
for pair in [("a/x.py", "a/x.py"), ("a", "f"), ("none", "f"), ("a/x.py", "none/"), ("a/x.py", "a")]:
    show(shutil.copyfile, *pair)
for pair in [("d", "e"), ("e", "e/b"), ("a/x.py", "e"), ("none", "f"), ("e/x.py", Path("f"))]:
    show(shutil.move, *pair)
for name in ["a/link", "f", "none", "e"]:
    show(shutil.rmtree, name)
    show(shutil.rmtree, name, ignore_errors=True)
fd = os.open("f", os.O_RDWR | os.O_NOFOLLOW)
print(os.read(fd, 2), os.write(fd, b"!"), os.lseek(fd, 0, os.SEEK_SET), os.fstat(fd).st_size)
with os.fdopen(fd, "rb", closefd=False) as f:
    print(f.read(), f.fileno() == fd)
with open(fd) as f:
    print(os.fstat(f.fileno()).st_size)
show(os.close, fd)
show(os.open, "a/link", os.O_RDONLY | os.O_NOFOLLOW)
with tempfile.NamedTemporaryFile("w", suffix=".txt", dir=".") as f:
    f.write("é")
    f.flush()
    print(Path(f.name).read_text(), len(Path(f.name).name))
with tempfile.TemporaryFile(dir=".") as f:
    print(f.write(b"abc"), f.seek(0), f.read())
with tempfile.TemporaryDirectory(dir=".") as folder:
    os.makedirs(folder + "/locked/inner")
    os.chmod(folder + "/locked", 0)
fd, name = tempfile.mkstemp(dir=".")
os.close(fd)
os.remove(name)
print(sorted(os.listdir()))
show(os.chdir, "f")
os.chdir("a/link")
print(os.path.basename(os.getcwd()), sorted(os.listdir(b".")), os.access("y.py", os.X_OK))
