"""What a joint's name suggests. It is evidence to weigh: names may be missing, foreign, mirrored or wrong."""

import re
import unicodedata
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple


class Hint(NamedTuple):
    """What one name says.

    Attributes:
        parts: the roles, without their side, that it may stand for; or a finger, "Wing" or "Extra".
        side: 1 for left, -1 for right, or 0.
        helper: it is a control, twist or other bone that serves the real ones.
        end: it only marks where its parent's bone ends.
    """

    parts: frozenset[str] = frozenset()
    side: int = 0
    helper: bool = False
    end: bool = False

    def cost(self, part: str) -> float:
        """What it costs to take this joint for `part`; below zero where the name agrees."""
        if self.helper:
            return 1.0
        if "Extra" in self.parts or "Wing" in self.parts:
            return 2.0
        return -1 / len(self.parts) if part in self.parts else float(bool(self.parts))


# The first row that has a word of the name decides, so "LeftHandThumb" is a thumb and "UpperLeg" no shin.
_VOCABULARY = (
    ("Wing", "wing wings feather aile flugel ala 翼 羽"),
    ("Extra", "tail hair skirt cape cloak coat ear sleeve breast ribbon weapon sword shield antenna 髪 尻尾 袖 耳"),
    ("Extra", "eyelid blink eyebrow lid brow lash eyelash tongue teeth スカート"),
    ("Thumb", "thumb pouce daumen pulgar pollice 親指 拇指"),
    ("Index", "index pointer indice zeigefinger 人指 人差指 食指"),
    ("Middle", "middlefinger handmiddle majeur mittelfinger 中指"),
    ("Ring", "ring annulaire anular ringfinger 薬指 无名指"),
    ("Little", "little pinky pinkie auriculaire menique 小指"),
    ("Toes", "toe toes ball forefoot orteil orteils zeh zehen つま先 足先 脚趾"),
    ("Finger", "finger fingers palm metacarpal carpal doigt dedo"),
    ("Eye", "eye oeil auge ojo occhio olho 目 眼"),
    ("jaw", "jaw machoire kiefer mandibula あご 顎"),
    ("Foot", "foot ankle pied cheville fuss pie tobillo piede stopa стопа 足首 脚踝"),
    ("Hand", "hand wrist poignet mano mao muneca кисть 手首 手腕"),
    ("UpperLeg", "thigh upleg upperleg legupper femur cuisse oberschenkel muslo coscia coxa бедро 太もも 大腿"),
    ("LowerLeg", "shin calf knee lowerleg lowleg loleg leglower tibia genou mollet unterschenkel knie rodilla"),
    ("LowerLeg", "ginocchio joelho голень ひざ 膝 小腿"),
    ("LowerArm", "forearm lowerarm lowarm loarm armlower elbow radius avantbras coude unterarm antebrazo codo"),
    ("LowerArm", "avambraccio antebraco предплечье ひじ 肘 前腕 前臂"),
    ("UpperArm", "upperarm uparm armupper humerus shldr oberarm плечо 上腕 上臂"),
    ("Shoulder", "clavicle collar scapula clavicule clavicula schlusselbein ключица 鎖骨"),
    ("Shoulder UpperArm", "shoulder epaule schulter hombro spalla ombro 肩"),
    ("UpperArm LowerArm", "arm bras brazo braccio braco рука 腕"),
    ("UpperLeg LowerLeg", "leg jambe bein pierna gamba perna нога 足 腿"),
    ("hips UpperLeg", "hip hanche hufte cadera"),
    ("hips", "hips pelvis bassin becken bacino таз 腰 下半身"),
    ("neck", "neck lowerneck cou hals cuello collo pescoco шея 首 脖"),
    ("head", "head tete kopf cabeza testa cabeca голова 頭 头"),
    ("spine", "spine chest torso abdomen thorax waist ribcage colonne brust columna pecho 上半身"),
    ("Middle", "middle mid"),
)
_SIDES = dict.fromkeys(("l", "left", "lf", "lft", "gauche", "links", "izq", "izquierda", "izquierdo", "sx", "左"), 1)
_SIDES |= dict.fromkeys(("r", "right", "rt", "rgt", "droit", "droite", "rechts", "der", "derecha", "dx", "右"), -1)
_HELPERS = {"ik", "fk", "pole", "target", "twist", "roll", "ctrl", "control", "mch", "org", "tweak", "socket", "捩"}
_ENDS = {"end", "endsite", "nub", "tip", "leaf", "top"}


def _plain(text: str) -> str:
    """Without accents, and with full-width letters as ordinary ones."""
    if text.isascii():
        return text
    return "".join(letter for letter in unicodedata.normalize("NFKD", text) if not unicodedata.combining(letter))


_ROWS = {_plain(word): row for row, (_, words) in enumerate(_VOCABULARY) for word in words.split()}
_PARTS = [frozenset(parts.split()) for parts, _ in _VOCABULARY]
# Chinese and Japanese have no spaces, so their words are searched for, the longest first.
_UNSPACED = sorted((word for word in (*_ROWS, *_SIDES, *_HELPERS) if word >= "\u3000"), key=lambda w: (-len(w), w))
_WORD = re.compile("|".join([*_UNSPACED, "[A-Z\u0410-\u042f]?[a-zß\u0430-\u044f]+", "[A-Z]+(?![a-z])"]))


@lru_cache(maxsize=4096)
def hint(name: str) -> Hint:
    """What `name` suggests."""
    words = _words(name)
    rows = [_ROWS[word] for word in (*words, *map("".join, pairwise(words))) if word in _ROWS]
    return Hint(
        parts=_PARTS[min(rows)] if rows else frozenset(),
        side=next((_SIDES[word] for word in words if word in _SIDES), 0),
        helper=name.startswith("__") or not _HELPERS.isdisjoint(words),
        end=not _ENDS.isdisjoint(words),
    )


def _words(name: str) -> list[str]:
    words = []
    for word in map(str.casefold, _WORD.findall(_plain(name.rpartition(":")[2]))):
        run_together = word[0] in "lr" and word not in _ROWS and word[1:] in _ROWS
        words += [word[0], word[1:]] if run_together else [word]
    return words
