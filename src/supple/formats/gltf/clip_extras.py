"""A clip's events and root motion, kept under "supple" in its animation's `extras`."""

from typing import Any

from supple.errors import InvalidValueError, warn
from supple.formats.gltf.tree import Json, dig, without
from supple.model import Clip, Event, Trajectory

KEY, VERSION = "supple", 1


def read_extras(animation: Json, name: str) -> tuple[Json, tuple[Event, ...], Trajectory | None]:
    """The animation without them, its events and its root motion. A later version rides along unread."""
    ours = dig(animation, "extras", KEY)
    if not isinstance(ours, dict):
        return animation, (), None
    if ours.get("version") != VERSION:
        warn(
            f"the events and root motion of clip {name!r} are of version {ours.get('version')!r:.20}, and are not read"
        )
        return animation, (), None
    try:
        events = tuple(Event(event["time"], event["name"]) for event in ours.get("events", ()))
        path = ours.get("rootMotion")
        root_motion = None if path is None else Trajectory(path["times"], path["translations"], path["headings"])
    except (KeyError, TypeError) as error:
        raise InvalidValueError(f"extras.{KEY} is damaged: {error!r}") from None
    others = without(animation["extras"], KEY)
    return without(animation, "extras") | ({"extras": others} if others else {}), events, root_motion


def with_extras(animation: Json, clip: Clip) -> Json:
    """`animation` with the clip's events and root motion, if it has any."""
    ours: dict[str, Any] = {}
    if clip.events:
        ours["events"] = [{"time": event.time, "name": event.name} for event in clip.events]
    if path := clip.root_motion:
        keys = {"times": path.times, "translations": path.translations, "headings": path.headings}
        ours["rootMotion"] = {name: values.round(7).tolist() for name, values in keys.items()}
    if not ours:
        return animation
    others = animation.get("extras", {})
    others = others if isinstance(others, dict) else {"value": others}
    return animation | {"extras": others | {KEY: {"version": VERSION, **ours}}}
