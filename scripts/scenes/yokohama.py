"""Minato Mirai at dusk, from the water. Buildings stand on y = 0 and are moved to the shore."""

import math
from random import Random

from .svg import (
    HEIGHT,
    WIDTH,
    blurred,
    centred,
    circle,
    clipped,
    document,
    element,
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

SHORE = 742
LAMPS = ("#ffd98a", "#ffe9b8", "#ffc56e", "#fff4dc")


def sky(rng: Random) -> str:
    parts = [
        gradient("sky", "#17245a", "#2f4088", "#6560a8", "#c580a8", "#fba78e", "#ffd79a"),
        rect(0, 0, WIDTH, SHORE, "url(#sky)"),
        glow(330, 690, 950, 400, "#ffdf9e", 0.85),
        glow(1238, 142, 110, 110, "#c9d2ff", 0.25),
        path("M1238 116A27 27 0 1 0 1264 151A24 24 0 0 1 1238 116Z", "#fff3d6"),
    ]
    for _ in range(70):
        y = rng.uniform(8, 250)
        parts.append(circle(rng.uniform(0, WIDTH), y, rng.uniform(0.6, 1.4), "#fff", opacity=0.85 - y / 300))
    for x, y, w in (
        (110, 345, 230),
        (690, 290, 240),
        (1060, 352, 210),
        (1420, 300, 190),
        (40, 468, 170),
        (850, 440, 200),
        (1450, 480, 180),
        (520, 215, 130),
    ):
        parts.append(cloud(rng, x, y, w))
    return group(*parts)


def cloud(rng: Random, x: float, y: float, reach: float) -> str:
    """Long wisps, lit from below by the set sun."""
    light = mix("#c98cc0", "#ffd9ae", min(1, (y - 200) / 270))
    wisps = []
    for i in range(7):
        cx, cy = x + rng.uniform(-0.55, 0.55) * reach, y + i * 6 - 18
        colour = mix("#8f74b4", light, 0.35 + i / 10)
        wisps.append(ellipse(cx, cy, reach * rng.uniform(0.35, 0.75), rng.uniform(3, 8), colour))
    return blurred(2, *wisps, opacity=0.62)


def windows(rng: Random, left: float, right: float, height: float, lit: float, pitch: float = 8) -> str:
    """Offices light up a floor at a time, so each row has its own odds."""
    panes = []
    for row in range(1, int(height / pitch)):
        odds = lit * rng.choice((0.2, 0.5, 1, 2.2))
        for column in range(int((right - left) / 6)):
            on = rng.random() < odds
            colour, opacity = (rng.choice(LAMPS), rng.uniform(0.65, 1)) if on else ("#1a1e4a", 0.3)
            panes.append(rect(left + column * 6, -row * pitch, 4.4, 3.6, colour, opacity=opacity))
    return group(*panes)


def beacon(x: float, y: float) -> str:
    return glow(x, y, 11, 11, "#ff4b4b", 0.9) + circle(x, y, 1.8, "#ffb0a0")


def blocks(rng: Random, colour: str, low: int, high: int, lit: float) -> str:
    parts, x = [], -10
    while x < WIDTH:
        w, h = rng.randrange(32, 74, 6), rng.randint(low, high)
        tone = mix(colour, "#2c2c66", rng.uniform(0, 0.18))
        parts += [rect(x, -h, w, h, tone), rect(x + 8, -h - 5, w * 0.45, 6, tone)]
        parts.append(rect(x, -h, 5, h, "#ffc0a0", opacity=0.2))
        if lit:
            parts.append(windows(rng, x + 6, x + w, h, lit))
        x += w + rng.randint(-6, 12)
    return group(*parts)


def landmark_tower(rng: Random) -> str:
    """Seen corner-on: one pier in the middle, one on each edge, the fourth hidden behind."""
    levels = ((0, 92), (130, 81), (260, 72), (385, 66), (391, 62), (572, 60))
    left = [(-half, -h) for h, half in levels]
    right = [(half, -h) for h, half in levels]
    outline = through(*left, (-40, -576), (-40, -564), (40, -564), (40, -576), *right[::-1]) + "Z"
    faces = [rect(-95, -580, 95, 580, "url(#warm)"), rect(0, -580, 95, 580, "url(#cool)")]
    faces += [rect(-95, -580, 190, 580, "#1f2458", opacity=0.36), windows(rng, -78, 80, 552, 0.3)]
    for edge, inward, fill in ((left, 21, "url(#warm)"), (right, -21, "url(#cool)")):
        inner = [(x + inward, y) for x, y in edge]
        faces.append(path(through(*edge, (inner[-1][0], -580), *inner[::-1]), fill))
        faces.append(stroke(through(*inner), "#232659", 1.6, opacity=0.55))
    middle = [
        path("M-27 0L-17 -386L-15 -392V-580L0 -586V0Z", "url(#warm)"),
        path("M27 0L17 -386L15 -392V-580L0 -586V0Z", "url(#cool)"),
    ]
    floors = [rect(-95, -y, 190, 2, "#232659", opacity=0.2) for y in range(8, 560, 8)]
    floors += [rect(-95, -y, 190, 5, "#232659", opacity=0.45) for y in (392, 260, 130)]
    return group(
        rect(-28, -574, 56, 14, "#45457f"),
        clipped(outline, *faces),
        *middle,
        clipped(outline, *floors),
        stroke(through(*left), "#ffd9b0", 1.6, opacity=0.8),
        glow(0, -490, 18, 130, "#ffe9b8", 0.6),
        stroke("M0 -578V-398", "#fff4dc", 3),
        *(beacon(x, y) for x, y in ((-58, -574), (58, -574), (0, -588), (-64, -390), (64, -390))),
    )


def queens_tower(rng: Random, w: float, h: float) -> str:
    """The three roofs together make one wave running down to the sea."""
    roof = f"M0 {-h + 4}C{w * 0.28} {-h - 10} {w * 0.36} {-h + 22} {w * 0.68} {-h + 22}L{w} {-h + 27}"
    body = clipped(
        roof + "V0H0Z",
        rect(0, -h - 10, w, h + 10, "url(#pale)"),
        rect(w * 0.7, -h, w, h, "#2d3273", opacity=0.55),
        windows(rng, 5, w * 0.7, h - 30, 0.36),
        windows(rng, w * 0.7 + 4, w, h - 30, 0.2),
        rect(0, -h, 2, h, "#ffd9b0"),
    )
    return body + blurred(4, stroke(roof, "#fff", 5)) + stroke(roof, "#fffaf0", 2.6)


def ferris_wheel() -> str:
    radius, hub = 152, 192
    lights, cabins = [], []
    for i in range(60):
        angle = math.tau * i / 60
        x, y = math.sin(angle) * radius, math.cos(angle) * radius
        colour = f"hsl({(320 + i * 6) % 360} 100% 72%)"
        lights.append(stroke(through((x * 0.12, y * 0.12), (x, y)), colour, 1.5))
        cabins.append(
            rect(x * 1.05 - 4, y * 1.05 - 3, 8, 9, "#fff1dc", rx=3, stroke="#553a7c", stroke_width=1)
        )
    for share, width in ((1, 3), (0.92, 1.6), (0.62, 1.2)):
        lights.append(circle(0, 0, radius * share, "none", stroke="#ff8fc8", stroke_width=width))
    return place(
        0,
        -hub,
        glow(0, 0, 260, 260, "#5a2f9c", 0.95),
        circle(0, 0, radius, "#3a2a7c", opacity=0.3),
        blurred(4, *lights),
        *lights,
        *cabins,
        stroke(f"M-62 {hub}L0 0L62 {hub}M-34 {hub}L0 0L34 {hub}M-40 124H40", "#e9dcf5", 4.5),
        rect(-47, -21, 94, 42, "#141334", rx=7, stroke="#ffb3da", stroke_width=2),
        glow(0, 0, 56, 26, "#ffd98a", 0.35),
        centred(0, 11, "18:24", 30, "#fff0b0"),
    )


def sail_hotel(rng: Random) -> str:
    sail = "M0 0C-4 -150 42 -312 158 -366V0Z"
    lee = "M168 0V-366C196 -330 216 -190 214 0Z"
    rooms = [
        rect(x, -y, 5, 4.6, "#ffc45e" if rng.random() < 0.3 else "#6a6aa0", opacity=0.9)
        for y in range(20, 300, 10)
        for x in range(5, 215, 9)
    ]
    return group(
        gradient("sail", "#fffaf4", "#f3e6ee", "#ffeccb"),
        glow(110, -130, 200, 280, "#fff4dc", 0.3),
        rect(156, -356, 14, 356, "#3c3f7e"),
        path(sail, "url(#sail)"),
        path(lee, "#c9c3e2"),
        clipped("M9 0C5 -148 48 -300 152 -355V0ZM173 0V-350C194 -310 209 -190 208 0Z", *rooms),
        stroke("M94 -314H157M169 -314H189", "#b9aed0", 1.5),
        glow(163, -352, 18, 18, "#fff4dc", 1),
        beacon(163, -368),
    )


def warehouse(w: int) -> str:
    parts = [rect(0, -52, w, 52, "url(#brick)"), path(f"M-5 -51L14 -72H{w - 14}L{w + 5} -51Z", "#23234d")]
    for x in (w * 0.22, w * 0.5, w * 0.78):
        parts.append(path(f"M{x - 17} -50L{x} -69L{x + 17} -50Z", "#8e3d42"))
    for column in range(9, w - 8, 14):
        parts += [path(f"M{column} {y}v-7a3 3 0 0 1 6 0v7Z", "#ffd98a") for y in (-35, -19)]
    return group(*parts)


def waterfront(rng: Random) -> str:
    parts = [
        gradient("brick", "#83353f", "#f07f45"),
        place(360, 0, warehouse(260)),
        place(646, 0, warehouse(176)),
    ]
    for _ in range(260):
        x = rng.uniform(0, WIDTH)
        if not 350 < x < 830:
            tone = rng.choice(("#1b2450", "#202d58", "#27355f"))
            parts.append(circle(x, -rng.uniform(10, 22), rng.uniform(6, 13), tone))
    parts += [rect(0, -9, WIDTH, 9, "#171a40"), rect(0, -10, WIDTH, 1.5, "#d79a86", opacity=0.7)]
    for x in range(14, WIDTH, 38):
        parts += [glow(x, -20, 15, 15, "#ffd98a", 0.85), rect(x - 0.5, -20, 1, 11, "#171a40")]
        parts.append(circle(x, -20, 2.1, "#fff8e4"))
    return group(*parts)


def skyline(rng: Random) -> str:
    return group(
        gradient("warm", "#d9a9b4", "#b287a6", "#7c6294"),
        gradient("cool", "#62639f", "#484a86", "#36386f"),
        gradient("pale", "#c4b0d2", "#8f82b6", "#5c5894"),
        blocks(rng, "#d598a8", 80, 175, 0),
        blocks(rng, "#8b6b9f", 60, 150, 0.1),
        place(290, 0, landmark_tower(rng)),
        *(place(x, 0, queens_tower(rng, 118, h)) for x, h in ((452, 372), (594, 304), (736, 244))),
        blocks(rng, "#403f7c", 44, 92, 0.3),
        place(1016, 0, ferris_wheel()),
        place(1206, 0, sail_hotel(rng)),
        waterfront(rng),
    )


def water(rng: Random) -> str:
    depth = HEIGHT - SHORE
    ripple = element(
        "filter",
        element("feTurbulence", type="fractalNoise", baseFrequency="0.012 0.2", numOctaves=2, seed=4),
        # A constant green channel keeps the displacement horizontal.
        element("feColorMatrix", values="1 0 0 0 0  0 0 0 0 .5  0 0 0 0 0  0 0 0 0 1"),
        '<feDisplacementMap in="SourceGraphic" scale="70" xChannelSelector="R" yChannelSelector="G"/>',
        element("feGaussianBlur", stdDeviation="2 0.7"),
        id="ripple",
        color_interpolation_filters="sRGB",
    )
    mirrored = element("use", href="#skyline", transform=f"translate(0 {SHORE}) scale(1 -0.62)")
    parts = [
        ripple,
        gradient("sea", "#e8a08f", "#8f659c", "#3d4187", "#1c265e"),
        gradient("deep", "#141c4c30", "#141c4c40", "#101742c0"),
        rect(0, SHORE, WIDTH, depth, "url(#sea)"),
        clipped(f"M0 {SHORE}H{WIDTH}V{HEIGHT}H0Z", group(mirrored, filter="url(#ripple)", opacity=0.8)),
        rect(0, SHORE, WIDTH, depth, "url(#deep)"),
    ]
    for _ in range(420):
        near = rng.random() ** 1.5
        colour = rng.choice(("#ffc0a0", "#8d8fd6", "#141c4c"))
        x, reach = rng.uniform(0, WIDTH), rng.uniform(8, 22) * (1 + near * 2)
        parts.append(ellipse(x, SHORE + 4 + near * depth, reach, 0.6 + near, colour, opacity=0.24))
    for x in range(14, WIDTH, 38):
        for i in range(9):
            at = (x + rng.uniform(-3, 3), SHORE + 4 + i * 5)
            parts.append(ellipse(*at, rng.uniform(2, 7), 0.9, "#ffd98a", opacity=0.75 - i * 0.08))
    return group(*parts)


def boat(rng: Random) -> str:
    glints = [
        ellipse(rng.uniform(-70, 60), 5 + i, rng.uniform(6, 24), 1, "#ffd98a", opacity=0.65 - i / 64)
        for i in range(0, 40, 2)
    ]
    return group(
        ellipse(0, 4, 112, 9, "#101742", opacity=0.6),
        *glints,
        stroke("M98 0Q10 8 -230 -2M-90 5Q-170 12 -270 9", "#dcd8f5", 1.5, opacity=0.45),
        path("M-52 -36V-52H28L42 -36Z", "#cfc9e6"),
        path("M-84 -16V-37H56L76 -16Z", "#ece4f0"),
        path("M-100 -17H70L112 -23L94 0H-94Z", "#faf2f0"),
        path("M-96 -6H99L94 0H-94Z", "#b8465a"),
        *(rect(x, -32, 11, 10, "#ffbd55", rx=2) for x in range(-77, 50, 15)),
        *(rect(x, -48, 11, 7, "#35407c", rx=1) for x in range(-44, 20, 15)),
        stroke("M-56 -53H30M0 -53L-4 -72", "#faf2f0", 2),
        glow(-4, -73, 12, 12, "#fff4dc", 1),
    )


def draw() -> str:
    rng = Random(21)
    city = place(0, SHORE, group(skyline(rng), id="skyline"))
    return document(sky(rng), city, water(rng), place(640, 892, boat(rng)), mark_colour="#aeb4dc")
