"""Imports what a start of the bot imports, once, and then forks a `python -m bot` for each request.

Imports are most of a start. Nothing is replaced or called ahead: a fork has its own settings, files,
signals and exit code, and ends through the interpreter's usual exit. The other end is forking.py.
"""

import contextlib
import gc
import json
import os
import pkgutil
import runpy
import socket
import sys
import time
from importlib import import_module

LARGEST_REQUEST = 2**18


def import_ahead():
    cogs = [module.name for module in pkgutil.iter_modules(import_module("cogs").__path__, "cogs.")]
    for name in ("bot.cli.commands", "bot.cli.main", "bot.cli.run", "bot.core.logs", "bot.program", *cogs):
        import_module(name)
    gc.freeze()  # or each fork's first collection would copy every page


def next_request(requests):
    """Returns only in a fork that is to become the bot."""
    while True:
        data, descriptors, *_ = socket.recv_fds(requests, LARGEST_REQUEST, 4)
        reap(os.WNOHANG if data else 0)
        if not data:
            os._exit(0)
        *streams, status = descriptors
        if os.fork() == 0:
            requests.close()
            fork_and_report(status, streams)
            return json.loads(data), streams
        close(*descriptors)


def fork_and_report(status, streams):
    """Only a parent learns an exit code, so one stays behind to pass on the pid and then the code."""
    if (pid := os.fork()) == 0:
        close(status)
        return
    close(*streams)
    with contextlib.suppress(OSError):
        os.write(status, f"{pid}\n".encode())
        os.write(status, f"{os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])}\n".encode())
    os._exit(0)


def become_the_bot(request, streams):
    os.setsid()
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
    close(*streams)
    os.chdir(request["cwd"])
    os.environ.clear()
    os.environ.update(request["env"])
    time.tzset()
    sys.argv[1:] = request["arguments"]
    runpy.run_module("bot", run_name="__main__", alter_sys=True)


def reap(options):
    with contextlib.suppress(ChildProcessError):
        while os.waitpid(-1, options)[0]:
            pass


def close(*descriptors):
    for descriptor in descriptors:
        os.close(descriptor)


if __name__ == "__main__":
    import_ahead()
    become_the_bot(*next_request(socket.socket(fileno=int(sys.argv[1]))))
