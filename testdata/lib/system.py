import asyncio
import importlib.machinery
import os
import select
import socket
import subprocess
import sys
import tempfile
import threading
import zipfile


def attempt(f, *args):
    try:
        return f(*args)
    except Exception as e:
        return f"{type(e).__name__}: {str(e).replace(folder, '.')}"


def write(name, text):
    path = os.path.join(folder, name)
    os.makedirs(os.path.dirname(path), exist_ok=True)
    open(path, "w").write(text)  # never closed
    return path


with tempfile.TemporaryDirectory() as folder:
    path = write("d/f", "12345")
    os.utime(path, ns=(1, 1_500_000_000))
    os.symlink("f", folder + "/d/link")
    print(os.stat(path).st_size, os.stat(path).st_mtime, os.readlink(os.fsencode(folder + "/d/link")))
    print(sorted((e.name, e.is_file(), e.is_symlink()) for e in os.scandir(folder + "/d")))
    print(attempt(os.rename, folder + "/absent", path), attempt(os.rmdir, path), attempt(os.stat, 1.5), sep="\n")

    print(subprocess.run(["cat", "f", "-"], input=b"6", cwd=folder + "/d", capture_output=True).stdout)
    print(attempt(subprocess.run, ["no-such-program"]), attempt(lambda: subprocess.run(["true"], cwd=folder + "/absent")), sep="\n")
    r, w = os.pipe()
    subprocess.run(["sh", "-c", f"echo passed >/dev/fd/{w}"], pass_fds=[w])
    print(select.select([r], [], [], 5)[0] == [r], os.read(r, 99), select.select([r], [], [], 0))
    os.close(r)
    os.close(w)

    # Imports: a zip, a namespace package, a cycle, a finder of one's own, and two threads at once.
    with zipfile.ZipFile(folder + "/z.zip", "w") as z:
        z.writestr("zipped/__init__.py", "x = 1")
        z.writestr("zipped/inner.py", "from . import x")
    write("space/a.py", "y = 2")
    write("cycle.py", "from cycle import later")
    write("slow.py", "import time\ntime.sleep(0.02)\ndone = True")
    sys.path += [folder, folder + "/z.zip"]
    import space.a
    import zipped.inner

    print(zipped.inner.x, space.a.y, type(space.__path__).__name__, type(space.a.__loader__).__name__)
    print(attempt(__import__, "cycle").split(" (")[0], "cycle" in sys.modules)
    print(attempt(__import__, "space.absent"), attempt(__import__, "space.a.b"), sep="\n")

    class Finder:
        def find_spec(self, name, path, target=None):
            return importlib.machinery.ModuleSpec(name, self) if name == "made_up" else None

        def create_module(self, spec):
            return None

        def exec_module(self, module):
            module.z = 3

    sys.meta_path.insert(0, Finder())
    print(__import__("made_up").z)

    seen = []
    threads = [threading.Thread(target=lambda: seen.append(__import__("slow").done)) for _ in range(3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    print(seen)

# A thread that never blocks still lets the others run.
local, stop = threading.local(), []
local.name = "main"
threading.Thread(target=lambda: stop.append(hasattr(local, "name"))).start()
while not stop:
    pass
print(stop, local.name, threading.Lock().acquire(timeout=0), threading.Event().wait(0.001))

a, b = socket.socketpair()
with a, b:
    b.settimeout(0.001)
    print(attempt(b.recv, 1), a.send(b"hi"), b.recv(5))


async def echo(reader, writer):
    writer.write((await reader.readline()).upper())
    writer.close()


async def main():
    async with await asyncio.start_server(echo, "127.0.0.1", 0) as server:
        reader, writer = await asyncio.open_connection(*server.sockets[0].getsockname())
        writer.write(b"over loopback\n")
        print(await reader.read())
        writer.close()


asyncio.run(main())
