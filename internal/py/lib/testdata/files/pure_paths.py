from pathlib import Path, PosixPath, PurePath, PurePosixPath

from report import outcome, show

for text in ["", "/", "//a", "///a/./b//", "../a.tar.gz", ".env", "a/b.", "/a b+é/..x.y"]:
    p = Path(text)
    print(repr(p), p.parts, [p.root, p.name, p.stem, p.suffix], p.suffixes, p.parent, [str(q) for q in p.parents], p.is_absolute())
    print(" ", outcome(p.as_uri), outcome(p.with_name, "n"), outcome(p.with_stem, "s"), *[outcome(p.with_suffix, s) for s in ["", ".z", "z"]])
    print(" ", *[outcome(p.relative_to, base, walk_up=up) for base in ["", "/a", "a/c", ".."] for up in [False, True]])
    print(" ", *[outcome(p.match, pattern) for pattern in ["*", "**", "*/*", "/*/*", "*.gz", "[!a]*", "?/b", "/", ""]])
print(Path("a") / "/etc", "a" / Path("../b/"), Path("a", Path("b"), "c").joinpath("d", "e"), repr(PurePath("a") / Path("b")))
show(lambda: Path("a") / 1)
show(Path, b"a")
show(lambda: Path("a") < "b")
print(Path("a") == PurePosixPath("a/"), Path("a") == "a", len({Path("a"), Path("./a")}), f"{Path('a')}")
print(sorted(map(Path, ["a.b", "a/b", "/z", "a", "", "B"])))
print(type(Path()) is PosixPath, isinstance(Path(), PurePosixPath), isinstance(PurePath(), Path), hasattr(PurePath(), "exists"))
parents = Path("/a/b/c").parents
print(len(parents), parents[0], parents[-1], parents[1:], Path("/a") in parents, outcome(lambda: parents[3]), bool(Path().parents))
print(Path.home(), Path("~/x").expanduser(), Path("a/~").expanduser(), Path("A.TXT").match("[a-c].txt", case_sensitive=False))
for pattern in ["[]]", "[!]]", "[", "[a-]", "[z-a]", "[!z-a]", "[]-b]", "[^a]"]:
    print(pattern, [name for name in "]a-[^" if Path(name).match(pattern)])
