"""The flat arrays that a graph is compiled into, and those in which characters keep their state."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from supple.maths.arrays import LANES, Floats

Records: TypeAlias = NDArray[Any]
Record: TypeAlias = Any  # one of them


def _record(integers: str, floats: str = "") -> np.dtype[Any]:
    return np.dtype([(name, "f8") for name in floats.split()] + [(name, "i4") for name in integers.split()], align=True)


# A pose is one row of float32: for each eight joints a block of their rotations, translations and scales, a
# component at a time; and then the morph weights.
BLOCK = 10 * LANES

# One clip as it is played. `row` is where its frames begin in the pose table and in the travel table.
ENTRY = _record("row frames loops first_marker markers first_event events", "duration")
X, Y, Z, HEADING, LEFT_CONTACT, RIGHT_CONTACT, TRAVEL_WIDTH = range(7)  # a row of the travel table

# `value` is a clip's speed or a layer's weight, unless `parameter` is 0 or more. `index` is a clip's entry, a
# layer's mask or a machine's first state. `slot` is the node's state, and `group` that of its sync group, or -1.
NODE = _record("kind index parameter second_parameter slot group first_link links first_rule rules", "value")
EMPTY, PLAY, BLEND, OVERRIDE, ADD, MACHINE, MATCH = range(7)

# A node's child: at (x, y) in a blend; or a state, whose own state is the slots from `slot` up to `end`.
LINK = _record("node slot end restarts", "x y")
RULE = _record("source target trigger first_condition conditions inertial", "exit_time duration")
CONDITION = _record("parameter below equal above", "value")  # which outcomes of comparing with `value` pass

# One instruction for making a character's pose. A SAMPLE adds entry `index` at time `end`, by `weight`, to the top of
# a stack of poses. OPEN pushes an empty one, OVERRIDE and ADD lay it on the one below through mask `index`, and CLOSE
# adds it to that. `share` is the weight in the whole graph, and only `loud` samples fire events.
OP = _record("kind index node progress loud", "weight share start end")
SAMPLE, OPEN, CLOSE = PLAY, MATCH + 1, MATCH + 2

# A node that is yet to be visited, or with a `node` of -1 an op to be emitted. `clock` is the time in its state.
VISIT = _record("node kind index progress loud", "weight share clock")

# A character's state is one row of float64. These slots come first, and then the nodes' own.
PLACE, STEP_TRAVEL, CONTACTS = 0, 4, 8  # x, y, z and heading, twice; left and right
TICK, LAST_DT, OP_COUNTS = 10, 11, 12  # ops are kept for two steps, in turn
SPRING_RATE, SPRING_TIME, TRAVEL_OFFSET = 14, 15, 16  # inertialization
TOP = 20
CLOCK, PROGRESS, SCOPE_SLOTS = range(3)  # of the whole graph, at TOP, and of each state
PHASE, LAST_TICK, GROUP_SLOTS = range(3)  # of a sync group, in markers
OWN_TIME, STARTED, PLAY_SLOTS = range(3)  # of a clip whose speed is a parameter
# Of a machine. A request, and the state to start in after a seek, are a state plus 1.
DEPTH, RESUME, REQUEST, REQUEST_DURATION, REQUEST_INERTIAL, FADES = range(6)
FADE_STATE, FADE_TIME, FADE_DURATION, FADE_SLOTS = range(4)
MOST_FADES = 6
MACHINE_SLOTS = FADES + MOST_FADES * FADE_SLOTS
# Of motion matching: the entry that plays, counted from the node's first; a jump to make, as such an entry plus 1;
# and a velocity and a rate of turn to add to the travel, in the character's own axes.
MATCH_ENTRY, MATCH_TIME, JUMP_ENTRY, JUMP_TIME, STEER_X, STEER_Z, STEER_TURN, MATCH_SLOTS = range(8)


class Logic(NamedTuple):
    """What decides which clips play, and when."""

    nodes: Records
    links: Records
    rules: Records
    conditions: Records
    entries: Records
    markers: Floats  # each entry's, and its first again one lap on
    travel: Floats  # (row, TRAVEL_WIDTH)
    travel_masks: Floats  # (mask,) each one's weight at the body
    moves: Floats  # 1 for each of x, y, z and heading that moves the placement, and else 0
    triggers: NDArray[Any]  # parameters
    decides: bool  # whether there is a machine or motion matching


class Poses(NamedTuple):
    """What turns a character's ops into its pose and matrices."""

    entries: Records
    table: Floats  # (row, pose row)
    masks: Floats  # (mask, lane): the joints' weights, padded to whole blocks, and the morphs'
    parents: NDArray[Any]


class Crowd(NamedTuple):
    """The first axis of each array is the character."""

    state: Floats
    parameters: Floats
    ops: Records  # (character, 2, op)
    offsets: Floats  # (character, 2, pose row): inertialization's offset and its velocity; empty if there is none
    matrices: Floats  # (character, joint, column, row)


class Naps(NamedTuple):
    """Of characters who sleep through steps. The first axis is the character, but for the last two arrays."""

    asleep: NDArray[Any]  # whether it has yet to take the last step
    owed: Floats  # and how many seconds before that one
    calm: Floats  # the seconds that it may owe in all
    speeds: Floats  # the most that its speed can be meanwhile
    parameters: Floats  # as they were when it fell asleep
    places: Floats  # (character, 3) likewise, close together
    top_speeds: Floats  # (entry,) of its travel
    turns: NDArray[Any]  # (entry,) whether its travel has any


class Scratch(NamedTuple):
    """One thread's."""

    visits: Records
    ops: Records
    sums: Floats  # (depth, TRAVEL_WIDTH + 1): travel, and the total weight
    rows: Floats  # (depth + 1, pose row)
    local: Floats  # (block, 12, lane)
    matrices: Floats  # one character's
