"""Tokyo by day from an office. The crane shares the tower's colours on purpose: it is the trap."""

from itertools import pairwise
from random import Random

from .svg import (
    HEIGHT,
    WIDTH,
    circle,
    clipped,
    document,
    ellipse,
    glow,
    gradient,
    group,
    mix,
    path,
    place,
    rect,
    stroke,
    through,
)

HAZE = "#d3e6f2"
RED, ORANGE, WHITE, STEEL = "#dd3329", "#f04e23", "#ffffff", "#3d4b5e"
WALLS = ("#f3ece0", "#e4e8ec", "#d9c7b2", "#7fa9c9", "#f6f4ef", "#a9b9c8", "#c9a48e", "#5f8fb4")
SILL = 890


def cloud(rng: Random) -> str:
    puffs = [(x, 50 - abs(x) * 0.21 + rng.uniform(-7, 9)) for x in range(-120, 121, 30)]
    shaded = [circle(x, -r * 0.45, r, "#d3e5f7") for x, r in puffs]
    lit = [circle(x - r * 0.08, -r * 0.58, r * 0.86, WHITE) for x, r in puffs]
    return group(clipped("M-200 -150H200V0H-200Z", *shaded, *lit), opacity=0.9)


def sky(rng: Random) -> str:
    clouds = (
        (300, 270, 1.05),
        (1010, 215, 0.7),
        (1400, 370, 0.9),
        (600, 385, 0.45),
        (1040, 440, 0.42),
        (90, 450, 0.6),
    )
    return group(
        gradient("sky", "#2f83d4", "#5aa7e6", "#9dcef2", "#e9f2f3"),
        rect(0, 0, WIDTH, 640, "url(#sky)"),
        rect(0, 620, WIDTH, 380, "#a9bfd0"),
        glow(60, 60, 700, 520, "#fffbe8", 0.6),
        *(place(x, y, cloud(rng), scale=size) for x, y, size in clouds),
        path("M0 590Q130 552 260 578T540 574T860 582T1180 570T1500 580V640H0Z", "#b9d3e9"),
    )


def building(rng: Random, w: float, h: float, haze: float, pitch: float) -> str:
    """A block standing on the origin, sunlit from the left, paler and finer-grained with distance."""
    wall, side = rng.choice(WALLS), w * 0.3
    front, glass = mix(wall, HAZE, haze), mix("#3e6890", HAZE, haze)
    rise = side * 0.22
    parts = [
        rect(0, -h, w, h + 90, front),
        path(f"M{w} {-h}l{side} {-rise}V90H{w}Z", mix(mix(wall, "#35517c", 0.5), HAZE, haze)),
        path(f"M0 {-h}l{side} {-rise}h{w}l{-side} {rise}Z", mix(front, WHITE, 0.5)),
        rect(w * 0.35, -h - pitch, w * 0.34, pitch * 0.8, mix(front, "#8296ad", 0.35)),
        rect(w * 0.69, -h - pitch, w * 0.12, pitch * 0.8, mix(front, "#5c7391", 0.5)),
    ]
    thickness = pitch * rng.uniform(0.4, 0.68)
    for floor in range(1, int((h + 90) / pitch)):
        y = -h + floor * pitch
        parts.append(rect(w * 0.06, y, w * 0.88, thickness, glass, opacity=rng.uniform(0.55, 0.8)))
        parts.append(
            path(f"M{w + 2} {y}l{side - 4} {-rise}v{thickness}l{4 - side} {rise}Z", glass, opacity=0.6)
        )
    bays = rng.choice((1, 4, 6, 8))
    parts += [rect(w * i / bays - pitch * 0.13, -h, pitch * 0.26, h + 90, front) for i in range(1, bays)]
    parts.append(rect(0, -h, w, h + 90, "url(#sheen)", opacity=1 - haze))
    return group(*parts)


def district(rng: Random, ground: float, size: float, tallest: float, haze: float) -> str:
    parts, x = [], rng.uniform(-40, 0)
    while x < WIDTH:
        w = size * rng.uniform(0.7, 1.4)
        h = tallest * (0.25 + 0.75 * rng.random() ** 2.4)
        if 1000 < x < 1270:  # Keeps the tower's legs in view.
            h = min(h, tallest * 0.35)
        elif 680 < x < 830:  # And the crane's cab against open sky.
            h = min(h, tallest * 0.6)
        parts.append(place(x, ground + rng.uniform(-6, 6), building(rng, w, h, haze, 2.5 + size / 8)))
        x += w * rng.uniform(1.15, 1.5)
    return group(*parts)


def park(rng: Random, left: float, right: float, ground: float, size: float) -> str:
    spots = [
        (ground + rng.uniform(0, size * 3), rng.uniform(left, right)) for _ in range(int(right - left) // 3)
    ]
    trees = []
    for y, x in sorted(spots):
        r, green = size * rng.uniform(0.7, 1.2), rng.choice(("#4f9470", "#5fa374", "#43856b"))
        trees += [
            circle(x, y, r, green),
            circle(x - r * 0.25, y - r * 0.3, r * 0.62, mix(green, "#cfe58f", 0.35)),
        ]
    return group(*trees)


def truss(levels: list[tuple[float, float]], colour: str, chord: float, offset: float = 0) -> str:
    """Cross-braced panels between (height, half width) levels; offset is a share of the half width."""
    chords, braces = "", ""
    for (low, wide), (high, narrow) in pairwise(levels):
        a, b = ((offset - 1) * wide, -low), ((offset + 1) * wide, -low)
        c, d = ((offset - 1) * narrow, -high), ((offset + 1) * narrow, -high)
        chords += through(a, c) + through(b, d)
        braces += through(a, d, c, b)
    # A shaded edge keeps white steel readable against the pale city.
    shade = mix(colour, "#27406b", 0.6 if colour == WHITE else 0.3)
    shadow = place(0.5, 0.4, stroke(braces, shade, chord * 0.45 + 1), stroke(chords, shade, chord + 1.6))
    return shadow + stroke(braces, colour, chord * 0.45) + stroke(chords, colour, chord)


def tower_levels(low: float, high: float, panels: int) -> list[tuple[float, float]]:
    heights = [low + (high - low) * i / panels for i in range(panels + 1)]
    return [(h, 4 + 92 * 0.5 ** (h / 104)) for h in heights]


def tokyo_tower() -> str:
    """Orange up to the main deck, then seven alternating bands to the tip."""
    parts = [rect(-52, -30, 104, 40, "#b9a79c"), *(rect(-48, y, 96, 4, "#6e8199") for y in (-24, -15, -6))]
    for side in (-1, 1):
        leg = [(h, half * 0.17) for h, half in tower_levels(0, 70, 6)]
        parts.append(truss(leg, ORANGE, 3.4, side * 4.9))
        parts.append(truss([(h, half / 2) for h, half in tower_levels(70, 250, 9)], ORANGE, 3.2, side))
    parts.append(stroke("M-63 0C-48 -84 48 -84 63 0", ORANGE, 4.5))
    parts.append(rect(-5, -250, 10, 220, "#e6825f", opacity=0.7))
    parts += [rect(-63, -75, 126, 6, ORANGE), rect(-43, -132, 86, 4, ORANGE)]
    for low, high, colour in ((250, 322, ORANGE), (322, 366, WHITE), (366, 410, ORANGE), (410, 454, WHITE)):
        parts.append(truss(tower_levels(low, high, 4), colour, 3.4))
    parts += [truss([(h, 5) for h in range(462, 513, 10)], ORANGE, 3), rect(-4, -556, 8, 44, WHITE)]
    parts += [rect(2, -556, 2, 44, "#b9c8dc"), path("M-3 -556L-1 -606H1L3 -556Z", ORANGE)]
    parts += [path("M-28 -232L-37 -242V-272H37V-242L28 -232Z", WHITE), rect(-33, -276, 66, 4, "#dfe6ef")]
    parts += [rect(x, y, 6, 7, "#3e6890") for x in range(-34, 32, 7) for y in (-266, -254)]
    parts.append(path("M18 -272H37V-242L28 -232H14L18 -242Z", "#27406b", opacity=0.2))
    parts += [rect(-15, -464, 30, 22, WHITE, rx=5), rect(-15, -457, 30, 7, "#3e6890")]
    parts += [rect(-13, y, 26, 4, "#eef2f7", rx=2) for y in (-434, -424)]
    return group(*parts)


def striped_truss(halves: list[float], panel: float, per_band: int, chord: float) -> str:
    levels = [(i * panel, half) for i, half in enumerate(halves)]
    bands = [levels[i : i + per_band + 1] for i in range(0, len(levels) - 1, per_band)]
    return group(*(truss(band, WHITE if i % 2 else RED, chord) for i, band in enumerate(bands)))


def crane() -> str:
    """A luffing-jib climbing crane, the kind used on Japanese high-rises. The origin is its slewing ring."""
    jib = striped_truss([5, 11, *[14] * 16, 11, 8, 4], 22.5, 4, 5)
    return group(
        place(0, 324, striped_truss([22] * 10, 36, 2, 6.5)),
        stroke("M62 -142L-288 -376M62 -142L-208 -280M62 -142L104 -44M62 -142L80 -44", STEEL, 1.7),
        place(-22, -22, jib, turn=-37),
        stroke("M4 -20L62 -142L96 -20M33 -81H79L4 -20M47 -111L79 -81", RED, 5.5),
        circle(62, -142, 7, STEEL),
        circle(-292, -380, 7, STEEL),
        rect(-30, -6, 60, 14, STEEL, rx=2),
        rect(26, -56, 76, 36, "#f4f6f8", rx=3),
        *(rect(x, -48, 3, 18, "#9aa9b9") for x in range(36, 70, 7)),
        rect(98, -50, 30, 44, "#6b7a8c", rx=2),
        rect(-48, -21, 160, 15, RED, rx=2),
        path("M-72 -8V-32L-62 -52H-30V-8Z", WHITE, stroke="#9aa9b9"),
        path("M-68 -24V-31L-60 -47H-42V-24Z", "#2f5f8c"),
        stroke("M-40 40H40M-40 26H40M-40 26V40M40 26V40M-13 26V40M13 26V40", "#eef2f7", 2.5),
        stroke("M-296 -380V-30M-290 -380V-30M-293 2L-338 46M-293 2L-248 46", STEEL, 1.5),
        path("M-303 -36H-283V-18L-293 -8L-303 -18Z", "#f6b826"),
        stroke("M-293 -9V-3a5 5 0 1 1 -5 5", STEEL, 3),
        rect(-362, 46, 138, 13, "#8a4434"),
        stroke("M-362 46H-224M-362 59H-224", "#b4634a", 3),
    )


def building_site() -> str:
    """Bare steel above, safety netting below. The origin is the top of the frame."""
    parts = [rect(-160, 38, 340, 200, "#42536b", opacity=0.75)]
    parts += [rect(x + 20, -16, 4, 110, "#6e4a48") for x in range(-170, 171, 56)]
    parts.append(rect(-150, -8, 340, 4, "#6e4a48"))
    parts += [rect(x - 3, -14, 7, 110, "#9a503b") for x in range(-170, 171, 56)]
    parts += [rect(-174, y, 346, 7, "#b4634a") for y in (2, 36, 70)]
    parts.append(stroke("M-170 40L-114 6L-58 40M54 40L110 6L166 40M-58 72L-2 40L54 72", "#9a503b", 3))
    parts += [rect(-178, 76, 354, 170, "#6fb0c4"), path("M176 76L204 66V246H176Z", "#437d9c")]
    parts += [rect(x, 76, 1.5, 170, WHITE, opacity=0.4) for x in range(-178, 176, 22)]
    parts += [rect(-178, y, 354, 2, WHITE, opacity=0.5) for y in range(76, 240, 24)]
    return group(*parts, rect(-178, 76, 354, 170, "url(#sheen)"))


def window() -> str:
    parts = [
        path("M150 0H330L60 880H-120ZM370 0H410L140 880H100Z", WHITE, opacity=0.07),
        gradient("sill", "#f4e4cb", "#dfc29b"),
        gradient("frame", "#55616f", "#333d4a", "#262e39", across=True),
        rect(0, SILL - 24, WIDTH, 26, "#333d4a"),
        rect(0, SILL - 25, WIDTH, 3, "#8d9aa8"),
        rect(0, SILL, WIDTH, HEIGHT - SILL, "url(#sill)"),
    ]
    for x, w in ((0, 32), (268, 24), (WIDTH - 32, 32)):
        parts += [rect(x, 0, w, SILL, "url(#frame)"), rect(x, 0, 2, SILL - 24, "#a9b6c3")]
        parts.append(path(f"M{x} {SILL}h{w}l78 80h{-w - 8}Z", "#7a5a3c", opacity=0.16))
    parts.append(rect(0, 0, WIDTH, 50, "#9aa6b2"))
    parts += [rect(0, y, WIDTH, 8, "#e9edf0", rx=2) for y in range(0, 45, 9)]
    parts += [rect(0, 45, WIDTH, 8, "#c2cad2"), stroke("M1436 50V250", "#f4f6f8", 2)]
    parts += [rect(1431, 246, 10, 28, "#f4f6f8", rx=5), rect(0, SILL, WIDTH, 5, "#7a5a3c", opacity=0.22)]
    return group(*parts, rect(0, 968, WIDTH, 32, "#b48f64"), rect(0, 967, WIDTH, 2, "#fff3df"))


def pot_plant() -> str:
    parts = [ellipse(26, 0, 70, 10, "#7a5a3c", opacity=0.25)]
    for i, turn in enumerate((-58, 56, -38, 36, -17, 17, 0)):
        green = ("#1f6247", "#2b7a52", "#3f9660")[i % 3]
        leaf = path("M0 -30C-30 -70 -24 -130 0 -168C24 -130 30 -70 0 -30Z", green)
        lit = path("M0 -30C-30 -70 -24 -130 0 -168Z", "#cfe58f", opacity=0.2)
        parts.append(
            place(
                0, -70, leaf, lit, stroke("M0 0V-140", "#17503a", 2), turn=turn, scale=1.1 - abs(turn) / 190
            )
        )
    parts += [path("M-46 -82H46L36 -4Q0 6 -36 -4Z", "url(#china)"), rect(-50, -88, 100, 13, "#fbf9f5", rx=4)]
    return group(*parts)


def desk_things() -> str:
    return group(
        ellipse(20, 0, 52, 7, "#7a5a3c", opacity=0.25),
        stroke("M27 -48C56 -52 54 -14 26 -16", "#d5d2d0", 7),
        path("M-29 -60H29V-10Q29 2 0 2T-29 -10Z", "url(#china)"),
        ellipse(0, -60, 29, 6, "#5b3a29", stroke="#fbf9f5", stroke_width=3),
        rect(-232, -3, 180, 8, "#7a5a3c", opacity=0.22, rx=4),
        *(
            rect(x, y, 164, 17, c, rx=3) + rect(x + 8, y + 4, 156, 9, "#fbf6ea")
            for x, y, c in ((-240, -17, "#2f5f8c"), (-230, -34, "#d9a03c"))
        ),
    )


def draw() -> str:
    rng = Random(333)
    return document(
        gradient("sheen", "#ffffff28", "#27406b00", "#27406b60"),
        gradient("china", "#ffffff", "#ece8e3", "#bdbcc2", across=True),
        sky(rng),
        district(rng, 612, 16, 80, 0.86),
        district(rng, 642, 26, 150, 0.72),
        district(rng, 688, 38, 215, 0.52),
        district(rng, 738, 46, 130, 0.36),
        park(rng, 990, 1390, 716, 13),
        place(1180, 742, tokyo_tower()),
        park(rng, 980, 1400, 752, 13),
        district(rng, 824, 62, 150, 0.2),
        park(rng, 300, 560, 806, 16),
        district(rng, 900, 88, 150, 0.04),
        place(790, 468, crane()),
        place(770, 712, building_site()),
        window(),
        place(140, 946, pot_plant()),
        place(1340, 944, desk_things()),
        mark_colour="#43301b",
    )
