import signal
import subprocess as sp
import time
from pathlib import Path


def show(action):
    try:
        print(repr(action()))
    except sp.CalledProcessError as e:
        print(e, e.returncode, e.output, e.stdout, e.stderr, e.args)
    except sp.TimeoutExpired as e:
        print("timeout", e.cmd, e.stdout, e.stderr)
    except OSError as e:
        print(type(e).__name__, e.errno, e.filename)
    except (AttributeError, IndexError, TypeError, ValueError) as e:
        print(type(e).__name__)


def run(args, check=False, **options):
    show(lambda: sp.run(args, capture_output=True, check=check, **options))


run(["cat"], input=b"a\r\n")
run(["cat"], input="é\r\nb\r", text=True)
run(["cat"], input="é", encoding="latin-1")
run(["cat"], input="a")
run(["cat"], input=b"a", text=True)
run(["true"], input=b"a" * 1000000)
run("printf '\\377'", shell=True, text=True)
run("printf '\\377'", shell=True, errors="replace")
run("echo a; echo b >&2; exit 3", shell=True, check=True)
run("kill -9 $$", shell=True, check=True)
run("echo $A", shell=True, env={"A": "b c"})
run("echo a; exec sleep 60", shell=True, timeout=0.5, text=True)
run(["true"], env={"A": 1})
run(["true"], env={"PATH": "/nowhere"})
run(["true"], cwd="nowhere")
run(["true"], stdout=sp.PIPE)
run(["echo", 1])
run(["no-such-program"])
run([])

Path("bin").mkdir()
open("bin/tool", "w").write("#!/bin/sh\necho $0\n")
run("bin/tool")
Path("bin/tool").chmod(0o755)
run("./tool", cwd="bin")
run("tool", env={"PATH": "bin"})
run("true", cwd="bin/tool")

show(lambda: sp.call("exit 2", shell=True))
show(lambda: sp.check_call(["false"]))
show(lambda: sp.check_output("echo a >&2", shell=True, stderr=sp.STDOUT))
show(lambda: len(sp.check_output(["cat"], input=b"a" * 1000000)))
show(lambda: sp.getstatusoutput("echo a; echo b >&2; exit 1"))
show(lambda: sp.getoutput("echo a"))
with open("log", "w") as log:
    sp.call(["echo", "logged"], stdout=log)
with open("log") as log:
    run(["cat"], stdin=log)

with sp.Popen(["cat"], stdin=sp.PIPE, stdout=sp.PIPE, text=True) as p:
    p.stdin.write("a\n")
    p.stdin.flush()
    print(p.stdout.readline(), p.poll(), p.stderr)
    show(lambda: p.wait(0.01))
    print(p.communicate("b\n"), p)

p = sp.Popen("printf 'a\\nb\\n'", shell=True, stdout=sp.PIPE)
print(p.stdout.readline(), p.communicate())

p = sp.Popen(["echo", "piped"], stdout=sp.PIPE)
run(["cat"], stdin=p.stdout)

p = sp.Popen(["sleep", "60"], stdout=sp.PIPE)
show(lambda: p.communicate(timeout=0.01))
p.kill()
print(p.communicate(), p.returncode == -signal.SIGKILL)

p = sp.Popen(["sleep", "60"], start_new_session=True)
time.sleep(0.01)
p.send_signal(signal.SIGTERM)
print(p.wait(), repr(signal.Signals(-p.returncode)), f"{signal.SIGINT}", signal.SIGINT.name)
