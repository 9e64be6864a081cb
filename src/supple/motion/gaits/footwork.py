"""The left foot and the pelvis through one cycle of steps, in the space of the root joint.

On the ground the foot rolls without slipping, and the pelvis rides as high as the knees allow. In the air the leg
follows curves of joint angles, which leave and meet the ground at the speed that it has there.
"""

from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from supple.maths import quaternion, vector
from supple.maths.arrays import Floats
from supple.motion.gaits import body
from supple.motion.gaits.body import ANKLE, BALL, HEEL, HIPS, TIP, Foot, Pelvis, wave
from supple.motion.gaits.styles import Style

Key: TypeAlias = tuple[float, float, float]  # place, value, slope

GRAVITY = 9.81

_TIP_ROLL_AT = 0.85  # share of the contact at which the ball leaves the ground and the foot rolls on to its tip
_TIP_ROLL = 0.35  # how much of the heel's last pitch the toes then take
_TOE_END = TIP + np.array((0, 0.013, 0.016))  # what hangs lowest when the toes point down
_CLEARANCE = 0.010  # metres under a foot in the middle of its swing, at the least
_LATE = 2 / 3  # share of the swing at which the thigh is about at its height


@dataclass(frozen=True)
class Footwork:
    """Steps in one style, of `period` seconds a cycle.

    Attributes:
        lead: how far ahead of the root the ankle comes to stand, in metres.
        height: the level about which the hips rise and fall, in metres.
    """

    style: Style
    period: float
    bounce: float
    lead: float = 0.0
    height: float = float(HIPS[1])

    def fitted(self) -> "Footwork":
        """With the feet set down where they let the hips ride highest, and the hips at that height."""
        style = self.style
        share = np.linspace(0, 1, 61)
        legs = self._planted(share).ankle - self.pelvis(share * style.duty).hip
        shifts = np.linspace(0.15, 0.5, 141) * style.contact - self.lead
        least_bend = np.interp(share, (0, 0.5), (style.landing_knee, style.pushing_knee))
        room = body.headroom(legs + shifts[:, None, None] * vector.FORWARD, least_bend).min(1)
        best = room.argmax()
        return replace(self, lead=self.lead + shifts[best], height=self.height + room[best])

    def pelvis(self, phase: Floats) -> Pelvis:
        """The pelvis at `phase` (frame,)."""
        style = self.style
        x = style.sway * wave(phase, style.duty / 2)
        z = style.surge * wave(phase, style.duty / 2 - 1 / 8, 2)
        # The free side drops sharply as the other leg takes the weight.
        loaded = min(0.15, style.duty / 3)
        roll = style.hip_drop * (0.8 * wave(phase, loaded) + 0.2 * wave(phase, loaded, 3))
        yaw = -style.hip_twist * wave(phase, style.hip_twist_at)
        position = vector.stack(x, self.height + self.bounce * self._rise(phase), z)
        return Pelvis(position, body.turn(0.8 * style.lean, yaw, roll))

    def foot(self, phase: Floats) -> Foot:
        """The left foot at `phase` (frame,)."""
        phase, duty = phase % 1, self.style.duty
        down = phase <= duty
        planted, swinging = self._planted(np.minimum(phase / duty, 1)), self._swinging(np.maximum(phase, duty))
        return planted._replace(
            ankle=np.where(down[:, None], planted.ankle, swinging.ankle),
            pitch=np.where(down, planted.pitch, swinging.pitch),
            toe_pitch=np.where(down, planted.toe_pitch, swinging.toe_pitch),
        )

    def _rise(self, phase: Floats) -> Floats:
        """A walker vaults over each leg. A runner falls freely, and is thrown up again by half a sine of force."""
        duty = self.style.duty
        if duty >= 0.5:
            return self.style.rise / 2 * wave(phase, duty / 2 - 0.02, 2)
        step, contact = self.period / 2, duty * self.period
        time = phase % 0.5 * self.period
        pushing = np.minimum(time, contact)
        thrust = step / 2 * (pushing - contact / np.pi * np.sin(np.pi * pushing / contact)) + step * (time - pushing)
        rise: Floats = GRAVITY * (thrust - time * (time + step - contact) / 2)
        return rise

    def _planted(self, share: Floats) -> Foot:
        """The foot at a `share` (frame,) of its contact. It rolls over its heel, then its ball, then its tip."""
        style = self.style
        toes_up = style.strike * np.maximum(1 - share / style.flat_at, 0) ** 2
        heel_up = style.push * _after(share, style.heel_off_at) ** style.push_power
        ball_up = style.push * _TIP_ROLL * _after(share, max(_TIP_ROLL_AT, style.heel_off_at + 0.15)) ** 2
        ankle = _pitched(ANKLE, BALL, ball_up - heel_up)
        ankle = _pitched(_pitched(ankle, TIP, -ball_up), HEEL, toes_up)
        ankle = quaternion.rotate(body.turn(yaw=style.toe_out), ankle - ANKLE * vector.LEVEL)
        ankle += style.width / 2 * vector.LEFT + (self.lead - share[:, None] * style.contact) * vector.FORWARD
        return Foot(ankle, toes_up - heel_up, toes_up - ball_up, style.toe_out)

    def _swinging(self, phase: Floats) -> Foot:
        """The foot in the air, at a `phase` (frame,) after its contact."""
        style = self.style
        share = (phase - style.duty) / (1 - style.duty)
        across, slant, knee, ankle, toes = (_through(keys, share) for keys in self._swing_keys())
        across += 0.02 * np.sin(np.pi * share) ** 2  # round the other leg
        radius = np.sqrt(body.reach(knee) ** 2 - across**2)
        leg = vector.stack(across, -radius * np.cos(np.radians(slant)), radius * np.sin(np.radians(slant)))
        pitch = slant - knee / 2 + ankle
        foot = Foot(self.pelvis(phase).hip + leg, pitch, pitch + toes, style.toe_out)
        return _clear_of_the_ground(foot, _CLEARANCE * (1 - (2 * share - 1) ** 4) ** 2)

    def _swing_ends(self) -> list[list[Key]]:
        """For each of `_leg_angles`, its keys as the foot leaves and as it lands. Places are shares of the swing."""
        duty, nudge = self.style.duty, 1e-6
        per_swing = (1 - duty) / duty / nudge
        return [
            [(0, off, (off - before) * per_swing), (1, on, (after - on) * per_swing)]
            for before, off, on, after in self._leg_angles(np.array((1 - nudge, 1, 0, nudge)))
        ]

    def _swing_keys(self) -> list[Floats]:
        """For each of `_leg_angles`, its keys (key, 3) through the swing."""
        style = self.style
        across, slant, knee, ankle, toes = self._swing_ends()
        _, landing, folding = knee[-1]
        peak = max(style.swing_knee, knee[0][1] + 10, landing + 10)
        late = landing + 0.68 * (peak - landing)
        unfolding = 1.3 * (landing - late) / (1 - _LATE)
        knee[1:1] = [(style.swing_knee_at, peak, 0), (_LATE, late, unfolding)]
        if folding > 0:  # the knee is straightest just before it lands, and is giving way again as it does
            knee.insert(-1, _turning_point(knee[-1], -min(0.06, 0.8 * style.landing_knee / folding)))
        if (straightening := -knee[0][2]) > 0:
            knee.insert(1, _turning_point(knee[0], min(0.06, 0.8 * style.pushing_knee / straightening)))
        lifted = (_LATE, style.thigh_lift - late / 2, (style.thigh_lift - unfolding) / 2)
        slant[1:1] = [_turning_point(slant[0], style.trail), lifted]
        ankle[1:1] = [_turning_point(ankle[0], 0.09), (_LATE, 3, 0)]
        toes.insert(1, (0.3, 3, 0))
        return [np.array(keys) for keys in (across, slant, knee, ankle, toes)]

    def _leg_angles(self, share: Floats) -> Floats:
        """(5, frame) of a planted leg: metres across from hip to ankle, then degrees of slant, knee, ankle and toes."""
        foot = self._planted(share)
        leg = foot.ankle - self.pelvis(share * self.style.duty).hip
        slant, knee = np.degrees(np.arctan2(leg[:, 2], -leg[:, 1])), body.knee_bend(vector.length(leg))
        return np.array([leg[:, 0], slant, knee, foot.pitch - slant + knee / 2, foot.toe_pitch - foot.pitch])


def _after(share: Floats, start: float) -> Floats:
    """0 until `start`, and from there evenly up to 1 at 1."""
    return np.maximum(share - start, 0) / (1 - start)


def _pitched(point: Floats, pivot: Floats, toes_up: Floats) -> Floats:
    """(frame, 3) a `point` of the foot, turned about `pivot` by degrees (frame,)."""
    turned: Floats = pivot + quaternion.rotate(
        quaternion.from_axis_angle(-vector.LEFT, np.radians(toes_up)), point - pivot
    )
    return turned


def _turning_point(key: Key, wait: float) -> Key:
    """Where a curve comes to rest if it brakes evenly for a `wait` after `key`, or before it."""
    place, value, slope = key
    return place + wait, value + slope * wait / 2, 0


def _through(keys: Floats, at: Floats) -> Floats:
    """The Hermite curve through `keys` (key, 3) of place, value and slope."""
    span = np.clip(np.searchsorted(keys[:, 0], at) - 1, 0, len(keys) - 2)
    (start, first, leaving), (end, last, arriving) = keys[span].T, keys[span + 1].T
    t = (at - start) / (end - start)
    curve: Floats = first + (last - first) * t * t * (3 - 2 * t)
    curve += (end - start) * t * (1 - t) * (leaving * (1 - t) - arriving * t)
    return curve


def _clear_of_the_ground(foot: Foot, clearance: Floats) -> Foot:
    """The `foot`, lifted smoothly wherever its heel, ball or tip would come within `clearance` (frame,) metres."""
    heel, ball = _pitched(HEEL, ANKLE, foot.pitch), _pitched(BALL, ANKLE, foot.pitch)
    tip, end = (ball + _pitched(point, BALL, foot.toe_pitch) - BALL for point in (TIP, _TOE_END))
    lift = np.zeros_like(clearance)
    for height in (heel[:, 1], ball[:, 1] - BALL[1], tip[:, 1], end[:, 1]):
        lack = clearance - (height - ANKLE[1] + foot.ankle[:, 1])
        lift = (lift + lack + np.hypot(lift - lack, 0.7 * clearance)) / 2  # the greater, with the corner rounded
    return foot._replace(ankle=foot.ankle + lift[:, None] * vector.UP)
