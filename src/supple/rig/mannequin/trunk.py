"""The shape of the mannequin's head and trunk, in millimetres. Cuts go round from its left side by way of the front."""

from supple.rig.mannequin.loft import End, Loft
from supple.rig.mannequin.parts import ACCENT, CORE, Part, Swelling, X, Y, Z

# Every piece of the trunk bends by this one rule, so the soft core never comes through the shells.
SPINE = {"hips": 990, "spine": 1105, "chest": 1225, "upperChest": 1350}
NECK = {"upperChest": 1465, "neck": 1525, "head": 1590}
# From a shoulder's ball: the distance at which the trunk begins to follow the collar bone, and follows only that.
SHOULDER_REACH = (165, 55)

# fmt: off
HEAD = Loft(
    axes=(Y, X, Z),
    sections=[
        # y   right left  back front  box  wedge
        (1525, -29,  29,    8,   81,  2.0, 0.18),  # chin
        (1550, -49,  49,  -26,   88,  2.0, 0.18),
        (1580, -62,  62,  -56,   92,  2.1, 0.13),  # jaw
        (1615, -71,  71,  -81,   93,  2.2, 0.07),  # cheek bones
        (1655, -75,  75,  -96,   93,  2.3, 0.06),  # brow
        (1685, -73,  73,  -96,   88,  2.2, 0.06),
        (1710, -65,  65,  -86,   77,  2.1, 0.06),
    ],
    start=End((1560, 1540, 1534, 1540, 1560, 1583, 1592, 1583), 16, 3),
    stop=End([1705], 45, 5),
    grid=(36, 23),
    focus=0.5,
)
FACE = [
    #         centre            radii          push
    Swelling(( 0, 1604,  93), (13, 12, 40), (0, -2, 12)),  # tip of the nose
    Swelling(( 0, 1625,  93), ( 9, 20, 40), (0,  0,  7)),  # its bridge
    Swelling((32, 1636,  85), (21, 14, 40), (0,  0, -7)),  # eye socket
    Swelling((26, 1657,  88), (28, 11, 40), (0,  0,  1)),  # brow
    Swelling(( 0, 1574,  91), (24, 11, 30), (0,  0,  2)),  # mouth
    Swelling(( 0, 1540,  85), (22, 13, 30), (0,  0,  3)),  # chin
]
EAR = Loft(
    axes=(X, Y, Z),
    sections=[
        # x    low  high  back front box wedge
        (62,  1604, 1648, -33,  11,   2,  0),
        (74,  1607, 1645, -30,   8,   2,  0),
    ],
    start=End([62], 1, 0),
    stop=End([74], 2),
    grid=(20, 2),
)
THROAT = Loft(
    axes=(Y, X, Z),
    sections=[
        # y   right left  back front  box  wedge
        (1450, -85,  85,  -84,   46,  2.0, 0.15),
        (1490, -58,  58,  -76,   33,  2.0, 0.12),
        (1525, -47,  47,  -65,   37,  2.0, 0.10),
        (1565, -46,  46,  -59,   45,  2.0, 0.10),
        (1610, -50,  50,  -66,   50,  2.0, 0.10),
    ],
    start=End([1450], 5, 0),
    stop=End([1610], 10, 0),
    grid=(20, 7),
)
CHEST = Loft(
    axes=(Y, X, Z),
    sections=[
        # y    right left  back front  box  wedge
        (1130, -122, 122,  -76,   95,  2.3, 0.00),
        (1190, -132, 132,  -89,  101,  2.3, 0.00),  # lowest ribs
        (1260, -148, 148, -106,  108,  2.4, 0.00),
        (1330, -161, 161, -115,  109,  2.5, 0.00),  # armpits
        (1390, -167, 167, -114,   94,  2.5, 0.00),
        (1435, -174, 174, -104,   68,  2.3, 0.00),  # collar bones
        (1462, -165, 165,  -93,   47,  2.0, 0.00),
        (1483, -116, 116,  -83,   33,  1.9, 0.00),
        (1505,  -62,  62,  -73,   24,  2.0, 0.00),  # foot of the neck
    ],
    start=End((1150, 1168, 1226, 1168, 1150, 1160, 1168, 1160), 5),
    stop=End((1502, 1480, 1462, 1480, 1502, 1503, 1502, 1503), 3),
    grid=(44, 22),
)
CHEST_MUSCLES = [
    #         centre              radii          push
    Swelling((72, 1335,  105), (58, 48, 60), (0, -5,  11)),  # pectoral
    Swelling((75, 1272,  100), (60, 17, 60), (0,  0,  -4)),  # the fold under it
    Swelling(( 0, 1340,  110), (16, 90, 60), (0,  0,  -4)),  # breastbone
    Swelling((78, 1365, -112), (48, 62, 50), (0,  0,  -9)),  # shoulder blade
    Swelling(( 0, 1300, -115), (20, 150, 60), (0,  0,   6)),  # groove of the spine
]
WAIST = Loft(
    axes=(Y, X, Z),
    sections=[
        # y    right left  back front  box  wedge
        ( 850,  -34,  34,  -52,   38,  2.3, 0.00),  # crotch
        ( 900,  -92,  92,  -80,   64,  2.3, 0.00),
        ( 965, -132, 132,  -86,   79,  2.3, 0.00),
        (1030, -128, 128,  -75,   87,  2.3, 0.00),
        (1095, -118, 118,  -68,   90,  2.3, 0.00),
        (1160, -119, 119,  -75,   91,  2.3, 0.00),
        (1260, -132, 132,  -92,   97,  2.3, 0.00),
    ],
    start=End([850], 12, 1),
    stop=End([1245], 5, 0),
    grid=(24, 14),
)
WAIST_MUSCLES = [
    Swelling((32, 1120,  88), (28, 90, 40), (0, 0,  5)),  # abdominals
    Swelling(( 0, 1100, -70), (20, 90, 40), (0, 0,  6)),  # groove of the spine
]
PELVIS = Loft(
    axes=(Y, X, Z),
    sections=[
        # y    right left  back front  box  wedge
        ( 850,  -70,  70,  -64,   46,  2.4, 0.00),
        ( 885, -124, 124,  -88,   70,  2.5, 0.00),
        ( 925, -152, 152,  -98,   82,  2.6, 0.00),
        ( 965, -156, 156,  -96,   88,  2.5, 0.00),
        (1005, -146, 146,  -87,   92,  2.4, 0.00),
        (1060, -131, 131,  -76,   95,  2.3, 0.00),  # crest of the hips
    ],
    start=End((966, 952, 920, 860, 920, 952, 966, 940, 890, 860, 890, 940), 3),
    stop=End((1058, 1036, 1008, 1036, 1058, 1052, 1036, 1052), 4),
    grid=(44, 9),
)
BUTTOCKS = [Swelling((54, 938, -96), (42, 46, 50), (0, -2, -12))]
# fmt: on

PARTS = (
    Part(HEAD, "head", swellings=FACE, paired=False),
    Part(EAR, "head", ACCENT),
    Part(THROAT, NECK, CORE, paired=False),
    Part(CHEST, SPINE, swellings=CHEST_MUSCLES, paired=False),
    Part(WAIST, SPINE, CORE, WAIST_MUSCLES, paired=False),
    Part(PELVIS, SPINE, swellings=BUTTOCKS, paired=False),
)
