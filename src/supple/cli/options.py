"""The options that commands share."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

File = Annotated[str, typer.Argument(metavar="FILE", help="A file, or mannequin, idle, walk or run.")]
Output = Annotated[Path, typer.Option("-o", "--output", metavar="OUT", help="A .glb, .gltf, .bvh, .npz, .csv or .obj.")]
Clips = Annotated[
    list[str] | None, typer.Option("--clip", metavar="NAME", help="Take only this clip; repeat it for several.")
]
Groups = Annotated[
    list[str] | None,
    typer.Option(
        "--group", metavar="NAME", help="Take only this OBJ group or object, or glTF mesh or node; repeatable."
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def option(flag: str, metavar: str | None, text: str) -> Any:
    """An option with its help."""
    return typer.Option(flag, metavar=metavar, help=text)


def gathered(command: Callable[..., None], name: str, gather: Callable[..., object]) -> Callable[..., None]:
    """`command` with the parameters of `gather` in place of its parameter `name`, which is given their result."""
    unimported = {"Edits": None, "Options": None}  # they would bring NumPy with them
    own, added = (inspect.signature(f, eval_str=True, locals=unimported).parameters for f in (command, gather))

    @functools.wraps(command)
    def run(**given: Any) -> None:
        result = gather(**{key: given.pop(key) for key in added})
        command(**{name: result}, **given)

    parameters = [p.replace(kind=p.KEYWORD_ONLY) for p in (*own.values(), *added.values()) if p.name != name]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    vars(run)["__signature__"] = inspect.Signature(parameters)
    return run
