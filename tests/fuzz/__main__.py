"""`python -m tests.fuzz SECONDS [TARGET…]` gives each target that much processor time, one after another."""

import contextlib
import io
import multiprocessing
import os
import signal
import sys
import tempfile
import time
import traceback
from pathlib import Path

import atheris

with contextlib.redirect_stderr(io.StringIO()), atheris.instrument_imports(include=["bot", "cogs", "domain"]):
    from domain.refusal import Refusal
    from tests.fuzz import handlers, imports, readers
    from tests.fuzz.mutation import Mutator
    from tests.support.needs import ROOT

HANG_SECONDS = 5
FINDS = ROOT / "build" / "fuzz"
TARGETS = {make.__name__: make for module in (readers, imports, handlers) for make in module.TARGETS}


class Hang(KeyboardInterrupt):
    """No error boundary catches this, and neither does the event loop."""


class Campaign:
    """Goes on after a find, and keeps the first input for each place in the code."""

    def __init__(self, name, target, seconds):
        self._name, self._target, self._seconds = name, target, seconds
        self.mutator = Mutator(target.seeds, target.structured)
        self._began, self._runs, self._refused, self._finds = time.process_time(), 0, 0, set()

    def attempt(self, data):
        if not data:  # libFuzzer's first call
            return
        self._runs += 1
        signal.setitimer(signal.ITIMER_PROF, HANG_SECONDS)
        try:
            self._run(data)
        except (Exception, Hang) as error:
            self._note(error, data)
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
        if (spent := time.process_time() - self._began) > self._seconds:
            counts = (
                f"{self._runs:>8,} runs {self._refused:>8,} refused {spent:4.0f} s {len(self._finds):3} finds"
            )
            print(f"{self._name:15}{counts}", flush=True)
            os._exit(bool(self._finds))

    def _run(self, data):
        try:
            self._target.run(data)
        except Refusal as refusal:
            self._refused += 1
            self.mutator.refused.add(hash(data))
            assert str(refusal).strip(), "a refusal that names no cause"  # noqa: PT017

    def _note(self, error, data):
        frames = [each for each in traceback.extract_tb(error.__traceback__) if str(ROOT) in each.filename]
        ours = [
            each
            for each in frames
            if not any(part in each.filename for part in ("/tests/", "/storage/", "/.venv/"))
        ]
        frame = (ours or [each for each in frames if not each.filename.endswith("target.py")])[-1]
        place = f"{Path(frame.filename).relative_to(ROOT)}:{frame.lineno}"
        if (key := (type(error), place)) not in self._finds:
            self._finds.add(key)
            kept = FINDS / f"{self._name}-{len(self._finds)}"
            kept.write_bytes(data)
            kept.with_suffix(".txt").write_text("".join(traceback.format_exception(error)), errors="replace")
            print(f"  {kept.name} {place} {ascii(error)[:160]}\n    {data[:300]!r}", flush=True)


def _hang(*_):
    raise Hang


def _fuzz(name, seconds, folder):
    os.chdir(folder)
    target = TARGETS[name]()
    Path("corpus").mkdir()
    for number, seed in enumerate(target.seeds):
        Path("corpus", str(number)).write_bytes(seed)
    os.dup2(os.open(FINDS / f"{name}.log", os.O_WRONLY | os.O_CREAT | os.O_TRUNC), sys.stderr.fileno())
    signal.signal(signal.SIGPROF, _hang)
    options = [
        "fuzz",
        "corpus",
        "-max_len=40000",
        "-len_control=0",
        "-cross_over=0",
        f"-mutate_depth={1 if target.structured else 3}",
    ]
    campaign = Campaign(name, target, seconds)
    atheris.Setup(options, campaign.attempt, custom_mutator=campaign.mutator)
    atheris.Fuzz()


def main(seconds, *names):
    FINDS.mkdir(parents=True, exist_ok=True)
    failed = []
    for name in names or TARGETS:
        with tempfile.TemporaryDirectory() as folder:  # libFuzzer never returns, so each has its own process
            process = multiprocessing.get_context("fork").Process(
                target=_fuzz, args=(name, float(seconds), folder)
            )
            process.start()
            process.join()
        failed += [name] * bool(process.exitcode)
    return f"See {FINDS} for: {', '.join(failed)}" if failed else 0


sys.exit(main(*sys.argv[1:]))
