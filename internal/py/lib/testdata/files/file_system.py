from pathlib import Path

from report import outcome, show

here = Path.cwd()
Path("src/lib/deep").mkdir(parents=True)
for name in ["src/.old.js", "src/main.js", "src/lib/util.js", "src/lib/deep/x.txt"]:
    Path(name).write_text("né")
for name, target in [("short", "src/lib"), ("gone", "nowhere"), ("loop", "loop")]:
    Path(name).symlink_to(target)

for name in ["src", "src/main.js", "src/main.js/x", "short", "short/../main.js", "gone", "loop", "missing", "nul\0"]:
    p = Path(name)
    print(repr(name), p.exists(), p.exists(follow_symlinks=False), p.is_file(), p.is_dir(), p.is_symlink())
    print(" ", outcome(p.read_text), outcome(p.readlink), outcome(lambda: sorted(map(str, p.iterdir()))))
    print(" ", outcome(lambda: p.resolve().relative_to(here)), outcome(p.resolve, strict=True).split("(")[0])
for pattern in ["*", "*/", "**", "**/*.js", "*/*.js", "**/lib/**/*", "src/../s*", "gone", "", "/a", "a**"]:
    print(repr(pattern), outcome(lambda: sorted(map(str, Path().glob(pattern)))), outcome(lambda: len(list(Path().rglob(pattern)))))
for folder, folders, names in Path("src").walk():
    folders[:] = [name for name in folders if name != "deep"]
    print(folder, folders, sorted(names))
print([str(folder) for folder, _, _ in Path("src").walk(top_down=False)])
print(list(Path("missing").walk(on_error=lambda error: print(error.errno, error.filename))))

p = Path("src/main.js")
p.chmod(0o750)
info = p.stat()
print(oct(info.st_mode), info.st_size, info[6], len(info), abs(info.st_mtime - info.st_mtime_ns / 1e9) < 1e-3, Path("gone").lstat().st_size)
Path("twin").hardlink_to(p)
print(p.samefile("twin"), p.samefile("src"), p.stat().st_nlink, Path("/").is_mount(), Path("src").is_mount())
show(Path("twin").rename, "other")
show(Path("twin").rename, "other")
show(Path("src").mkdir)
show(Path("src").mkdir, exist_ok=True)
show(p.mkdir, exist_ok=True)
show(Path("a/b").mkdir)
show(p.touch, exist_ok=False)
show(Path("new").touch)
show(Path("new").unlink)
show(Path("new").unlink)
show(Path("new").unlink, missing_ok=True)
show(Path("src").rmdir)
show(p.write_text, b"")
show(p.write_bytes, "")
show(p.read_bytes)
show(p.read_text, "ascii")
show(p.read_text, "ascii", "replace")
