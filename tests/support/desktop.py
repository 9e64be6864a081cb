"""A display of the tests' own, with a program in a real window on it, worked by real keys."""

import contextlib
import os
import select
import subprocess
import time

from support.outside import program

PATIENCE = 180  # seconds; only a failure, or compiling on a slow machine, takes that long


@contextlib.contextmanager
def display():
    """The environment of a new Xvfb, with no sound card."""
    program("xdotool")
    command = [program("Xvfb"), "-displayfd", "1", "-screen", "0", "1024x640x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            assert select.select([server.stdout], [], [], PATIENCE)[0], "Xvfb did not start"
            number = int(server.stdout.readline())
            yield os.environ | {"DISPLAY": f":{number}", "SDL_VIDEODRIVER": "x11", "SDL_AUDIODRIVER": "dummy"}
        finally:
            server.terminate()


class Window:
    """A running program whose window has the keyboard."""

    def __init__(self, process, environment):
        self.process, self.environment = process, environment
        search = "search", "--all", "--onlyvisible", "--pid", process.pid
        self.id = self.until(lambda: self.xdotool(*search, check=False).strip())
        self.xdotool("windowfocus", "--sync", self.id)

    def xdotool(self, *words, check=True):
        command = ["xdotool", *map(str, words)]
        done = subprocess.run(command, env=self.environment, capture_output=True, text=True, timeout=PATIENCE)
        assert not (check and done.returncode), done.stderr
        return done.stdout

    def until(self, condition):
        """The first true value of `condition()`."""
        end = time.monotonic() + PATIENCE
        while not (found := condition()):
            assert self.process.poll() is None, f"the program has ended: {self.process.stderr.read()}"
            assert time.monotonic() < end, "it never happened"
            time.sleep(0.02)
        return found


@contextlib.contextmanager
def window(command, environment, stdout=subprocess.DEVNULL):
    """A `Window`, whose program is ended on leaving."""
    with subprocess.Popen(command, env=environment, stdout=stdout, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield Window(process, environment)
        finally:
            process.kill()
