"""A Harbor environment that runs commands in a root folder and namespaces of its own.

Files are copied by commands in that root too, so no path or link leads out of it.
"""

import asyncio
import os
import shlex
import subprocess
from pathlib import Path
from types import SimpleNamespace

ENTER = """
set -e
root=$1 logs=$2 && shift 2
for name in usr bin sbin lib lib64; do
  if [ -L /$name ]; then [ -L "$root/$name" ] || cp -P /$name "$root/$name"
  elif [ -d /$name ]; then mkdir -p "$root/$name" && mount -o bind,ro /$name "$root/$name"; fi
done
mount --bind /dev/null "$root/dev/null"
mount -t proc proc "$root/proc"
[ -z "$logs" ] || mount --bind "$logs" "$root/logs/verifier"
exec chroot "$root" "$@"
"""
UNSHARE = ["unshare", "--map-root-user", "--mount", "--pid", "--kill-child"]


class Environment:
    def __init__(self, root, mounted_logs=None):
        self._root, self._logs = root, mounted_logs
        self.capabilities = SimpleNamespace(mounted=mounted_logs is not None)
        self.received = []  # every command, variable and file that went in
        for name in ("app", "dev", "logs/verifier", "proc", "tmp"):
            (root / name).mkdir(parents=True)
        (root / "dev/null").touch()

    async def exec(self, command, cwd=None, env=None, timeout_sec=None, user=None):
        running = self._run(f"cd {shlex.quote(cwd or '/app')} && {command}", env)
        status, stdout, stderr = await asyncio.wait_for(running, timeout_sec)
        return SimpleNamespace(
            return_code=status, stdout=stdout.decode() or None, stderr=stderr.decode() or None
        )

    async def upload_file(self, source_path, target_path):
        await self._copy("cat >{0}", target_path, Path(source_path).read_bytes())

    async def upload_dir(self, source_dir, target_dir):
        archive = await asyncio.to_thread(subprocess.check_output, ["tar", "-cC", source_dir, "."])
        await self._copy("mkdir -p {0} && tar --no-same-owner -xC {0}", target_dir, archive)

    async def download_file(self, source_path, target_path):
        Path(target_path).write_bytes(await self._copy("cat {0}", source_path))

    async def download_dir(self, source_dir, target_dir):
        os.makedirs(target_dir, exist_ok=True)
        archive = await self._copy("tar -cC {0} .", source_dir)
        await asyncio.to_thread(
            subprocess.run, ["tar", "-xC", target_dir], input=archive, check=True
        )

    async def is_file(self, path):
        return (await self.exec(f"test -f {shlex.quote(path)}")).return_code == 0

    async def is_dir(self, path):
        return (await self.exec(f"test -d {shlex.quote(path)}")).return_code == 0

    async def _copy(self, template, path, stdin=b""):
        status, stdout, stderr = await self._run(template.format(shlex.quote(path)), None, stdin)
        if status != 0:
            raise RuntimeError(stderr.decode())
        return stdout

    async def _run(self, command, env, stdin=b""):
        entries = [f"{name}={value}" for name, value in (env or {}).items()]
        self.received += [text.encode() for text in (command, *entries)] + [stdin]
        process = await asyncio.create_subprocess_exec(
            *UNSHARE,
            *["sh", "-c", ENTER, "sh", self._root, self._logs or ""],
            *["env", "-i", "PATH=/opt/bin:/usr/bin:/bin", *entries],
            # The first process of a namespace has other rules for signals, so a shell stays there.
            *["sh", "-c", f"{command}\nexit $?"],
            env={"PATH": "/usr/sbin:/usr/bin:/sbin:/bin"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )
        try:
            stdout, stderr = await process.communicate(stdin)
        except asyncio.CancelledError:
            process.kill()
            await process.wait()
            raise
        return process.returncode, stdout, stderr
