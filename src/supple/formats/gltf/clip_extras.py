"""A clip's events and root motion, kept in its animation's `extras`."""

from supple.errors import warn
from supple.formats.gltf.extras import VERSION, ours_in, reading, with_ours, without_ours
from supple.formats.gltf.tree import Json
from supple.model import Clip, Event, Trajectory


def read_extras(animation: Json, name: str) -> tuple[Json, tuple[Event, ...], Trajectory | None]:
    """The animation without them, its events and its root motion. A later version rides along unread."""
    if (ours := ours_in(animation)) is None:
        return animation, (), None
    if ours.get("version") != VERSION:
        warn(
            f"the events and root motion of clip {name!r} are of version {ours.get('version')!r:.20}, and are not read"
        )
        return animation, (), None
    with reading():
        events = tuple(Event(event["time"], event["name"]) for event in ours.get("events", ()))
        path = ours.get("rootMotion")
        root_motion = None if path is None else Trajectory(path["times"], path["translations"], path["headings"])
    return without_ours(animation), events, root_motion


def with_extras(animation: Json, clip: Clip) -> Json:
    """`animation` with the clip's events and root motion, if it has any."""
    ours: Json = {}
    if clip.events:
        ours["events"] = [{"time": event.time, "name": event.name} for event in clip.events]
    if path := clip.root_motion:
        keys = {"times": path.times, "translations": path.translations, "headings": path.headings}
        ours["rootMotion"] = {name: values.round(7).tolist() for name, values in keys.items()}
    return with_ours(animation, ours)
