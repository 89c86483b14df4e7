import subprocess
import time
from pathlib import Path

import rewardkit as rk
from rewardkit import Worker, WorkerError, criterion
from rewardkit.sandbox import WorkerResult, WorkerSetupError

SUITE = Path(__file__).parent
ROOT = SUITE.parent


def fails(kind, want, script="true", worker=None, **options):
    try:
        (worker or Worker()).run(script, **options)
    except kind as error:
        assert want in str(error), str(error)
        return error
    raise AssertionError(f"no error with {want!r}")


@criterion
def result(workspace):
    script = "cat /dev/stdin; echo oops >/dev/stderr; mkdir d; printf '\\377' >d/f; exit 3"
    r = Worker().run(script, stdin=b"in\0", outputs=["d/f", "absent", "d/f/g"])
    assert isinstance(r, WorkerResult) and rk.sandbox.Worker is Worker
    assert repr(r) == "WorkerResult(3, b'in\\x00', 'oops\\n', {'d/f': b'\\xff'})", r
    assert (r.returncode, r.stdout, r.stderr, list(r.files)) == (3, b"in\0", "oops\n", ["d/f"])
    assert Worker().run("kill $$", stdin="x" * 1_000_000).returncode == -15
    assert len(Worker().run("seq 100000 >&2").stderr) == 4096
    return not issubclass(WorkerSetupError, WorkerError)


@criterion
def identity(workspace):
    lines = Worker().run("cat /proc/self/status").stdout.decode().splitlines()
    status = {line.split(":")[0]: line.split()[1:] for line in lines}
    assert int(status["Uid"][0]) >= 10000 and status["Uid"] == status["Gid"], status
    assert status["Groups"] == [] and status["NoNewPrivs"] == ["1"], status
    assert all(int(status[key][0], 16) == 0 for key in ["CapInh", "CapPrm", "CapEff"]), status
    env = Worker(env={"LANG": "C", "A": "b"}).run("env").stdout
    return b"API_KEY" not in env and b"LANG=C\n" in env and b"A=b\n" in env


@criterion
def private(workspace):
    secret = workspace / "secret"
    secret.write_text("s")
    assert Worker().run(f"cat {secret}").stdout == b"s"
    assert Worker(private_paths=[secret]).run(f"cat {secret}").returncode == 1
    assert Worker().run(f"cat {SUITE}/checks.py").returncode == 1
    for worker in [Worker(), Worker(private_paths=[])]:
        assert worker.run(f"touch {ROOT}/out/reward.json").returncode == 1
    return secret.stat().st_mode & 0o044 == 0o044


@criterion
def stays_private_when_another_job_ends(workspace):
    wait = f"touch {ROOT}/open/first; until [ -e {ROOT}/open/second ]; do sleep 0.02; done"
    return Worker().run(f"{wait}; cat {SUITE}/checks.py", timeout_sec=60).returncode == 1


@criterion
def runs_meanwhile(workspace):
    while not (ROOT / "open/first").exists():
        time.sleep(0.02)
    Worker().run("true")
    (ROOT / "open/second").touch()
    return True


@criterion
def copies(workspace):
    setup = "mkdir -p p/q bad; echo 'echo hi' >p/q/run; chmod +x p/q/run; mkfifo bad/fifo"
    subprocess.run(f"{setup}; ln -s {SUITE} link", shell=True, cwd=workspace, check=True)
    files = (path for path in [workspace / "p", str(SUITE / "checks.py")])
    r = Worker().run("ls; p/q/run; rm -r p", files=files)
    assert (r.returncode, r.stdout) == (0, b"checks.py\np\nhi\n"), r
    fails(WorkerError, "link is a symbolic link", files=[workspace / "link"])
    fails(WorkerError, "link is a symbolic link", files=[workspace / "link/checks.py"])
    fails(WorkerError, "fifo is not a regular file", files=[workspace / "bad"])
    fails(WorkerError, "does not exist", files=[workspace / "absent"])
    subprocess.run(["truncate", "-s", "9G", workspace / "sparse"], check=True)
    fails(WorkerError, "larger than 8 GiB", files=[workspace / "sparse"])
    return (workspace / "p/q/run").exists()


@criterion
def outputs(workspace):
    fails(WorkerError, "output o is a symbolic link", f"ln -s {SUITE}/checks.py o", outputs=["o"])
    fails(WorkerError, "output d is a symbolic link", f"ln -s {SUITE} d", outputs=["d/checks.py"])
    fails(WorkerError, "output o is not a regular file", "mkfifo o", outputs=["o"])
    fails(WorkerError, "output o is a folder", "mkdir o", outputs=["o"])
    return True


@criterion
def limits(workspace):
    small = Worker(max_output_bytes=3)
    assert small.run("printf abc | tee o", outputs=["o"]).files == {"o": b"abc"}
    fails(WorkerError, "stdout is larger than 3 bytes", "printf abcd", small)
    error = fails(WorkerError, "o is larger", "echo why >&2; printf abcd >o", small, outputs=["o"])
    fails(WorkerError, "stdout is larger than 67108864 bytes", "yes")
    fails(WorkerError, "timed out after 0.1 seconds", "sleep 600", timeout_sec=0.1)
    return error.stderr == "why\n"


@criterion
def leaves_a_daemon(workspace):
    script = f"env -i setsid sleep 600 & echo $(id -u) $! >{ROOT}/open/daemon.pid"
    return Worker().run(script).returncode == 0


@criterion
def mistakes(workspace):
    fails(TypeError, "files must be a list", files="a.py")
    fails(TypeError, "script must be a str", ["ls"])
    fails(TypeError, "a value in env", worker=Worker(env={"A": 1}))
    fails(ValueError, "two are named", files=["a/x", "b/x"])
    fails(ValueError, "not within", outputs=["../x"])
    fails(ValueError, "timeout_sec is 0", timeout_sec=0)
    return True
