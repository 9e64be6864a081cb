"""Running the command line in this process."""

from typing import NamedTuple

from supple.cli.app import run


class Done(NamedTuple):
    status: int
    out: str
    err: list[str]


def invoke(capsys, *arguments):
    status = run([str(argument) for argument in arguments])
    out, err = capsys.readouterr()
    return Done(status, out, [line for line in err.splitlines() if not line.startswith("compiling")])
