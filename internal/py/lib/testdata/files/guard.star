load("report.py", "outcome")

p = Path("secret")
p.mkdir()
(p / "inside").touch()
print(outcome(open, "secret"), outcome(p.read_bytes), outcome(p.write_text, ""), outcome(list, p.iterdir()))
print(p.is_dir(), list(Path().rglob("*")))
