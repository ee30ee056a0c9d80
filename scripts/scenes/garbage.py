"""A municipal-style leaflet on sorting a mayonnaise bottle. The rules belong to no real town."""

from .svg import (
    HEIGHT,
    WIDTH,
    centred,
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
    text,
)

INK, GREEN, BLUE, ORANGE, RED, WHITE = "#2b3440", "#1f8560", "#1f72bd", "#d9770b", "#d6403a", "#ffffff"
BODY = (
    "M-30 -205C-30 -150 -58 -118 -84 -50C-112 20 -122 110 -112 190Q-106 250 -56 250"
    "H56Q106 250 112 190C122 110 112 20 84 -50C58 -118 30 -150 30 -205Z"
)
ROWS = (270, 452, 634, 816)


def bold(x: float, y: float, words: str, size: float, fill: str = INK) -> str:
    return text(x, y, words, size, fill, font_weight=700)


def card(x: float, y: float, w: float, h: float, fill: str = WHITE, edge: str = "#e2dac4") -> str:
    shadow = rect(x, y + 5, w, h, "#6b5a2c", rx=20, opacity=0.1)
    return shadow + rect(x, y, w, h, fill, rx=20, stroke=edge, stroke_width=3)


def badge(x: float, y: float, number: int) -> str:
    return circle(x, y, 22, GREEN) + centred(x, y + 10, str(number), 28, WHITE)


def cap() -> str:
    return group(
        path("M-36 -8V-22Q-34 -40 -14 -40H14Q34 -40 36 -22V-8Z", "url(#cap)"),
        rect(-41, -10, 82, 46, "url(#cap)", rx=6),
        rect(-46, -14, 88, 6, "#b32620", rx=3),
        *(stroke(f"M{x} 0V29", "#9c1f1b", 2, opacity=0.45) for x in range(-32, 33, 8)),
        stroke("M-26 -22Q-24 -32 -12 -33", WHITE, 4, opacity=0.6),
    )


def body(fill: str, edge: str, outline: float) -> str:
    return group(
        rect(-25, -240, 50, 40, fill, rx=5, stroke=edge, stroke_width=outline),
        stroke("M-29 -226L29 -230M-29 -214L29 -218", edge, outline),
        path(BODY, fill, stroke=edge, stroke_width=outline),
        stroke("M-24 -140C-44 -96 -84 -30 -93 70M-95 104V150", WHITE, 11, opacity=0.75),
        stroke("M-76 218Q0 234 76 218M-82 202Q0 218 82 202", edge, 2.5, opacity=0.5),
    )


def label() -> str:
    outline = "M-72 -72Q0 -62 72 -72Q86 0 84 72Q0 86 -84 72Q-86 0 -72 -72Z"
    art = clipped(
        outline,
        rect(-90, -80, 180, 170, WHITE),
        rect(-90, -80, 180, 66, "#2c8f7c"),
        rect(-90, 64, 180, 24, "#f4c542"),
        centred(0, -29, "マヨネーズ", 27, WHITE),
        path("M-44 26C-50 -2 -14 -8 6 -4C40 -8 56 18 42 40C30 60 -38 62 -44 26Z", "#fdf3d8"),
        circle(0, 25, 20, "#f8b229"),
        circle(-7, 18, 5, "#ffe19a"),
    )
    return art + stroke(outline, "#21705f", 2.5)


def seal() -> str:
    return group(
        path("M40 14A42 42 0 1 0 14 40Z", "#f7d9a0", stroke="#b9833a", stroke_width=2.5),
        centred(-1, 6, "お買得", 22, "#a8322a"),
        path("M40 14Q16 12 14 40Z", "#fffaf0", stroke="#b9833a", stroke_width=2),
    )


def drop(x: float, y: float, scale: float) -> str:
    return place(x, y, path("M0 -14C12 2 10 11 0 11S-12 2 0 -14Z", "#4db0ec"), scale=scale)


def header() -> str:
    return group(
        rect(0, 0, WIDTH, 140, GREEN),
        *(
            circle(x, y, r, WHITE, opacity=0.07)
            for x, y, r in ((1420, 10, 120), (1270, 130, 70), (30, 130, 80))
        ),
        rect(0, 140, WIDTH, 8, "#f4c542"),
        rect(44, 34, 184, 76, WHITE, rx=16),
        centred(136, 66, "ごみと資源", 25, GREEN),
        centred(136, 97, "分別ガイド", 25, GREEN),
        bold(262, 94, "マヨネーズ容器の分け方・出し方", 60, WHITE),
        circle(1386, 72, 54, "#f4c542"),
        centred(1386, 83, "保存版", 29, INK),
    )


def whole_bottle() -> str:
    bottle = place(
        250,
        590,
        ellipse(0, 252, 124, 13, "#6b5a2c", opacity=0.16),
        body("url(#mayonnaise)", "#cfb265", 3),
        place(0, -234, cap()),
        place(0, 100, label()),
        place(4, -42, seal(), turn=-8),
        scale=1.08,
    )
    parts = [card(44, 188, 412, 710), glow(250, 590, 200, 290, "#ffe9a8", 0.7), bottle]
    parts.append(centred(250, 246, "4つに分けましょう", 32, GREEN))
    for number, (x, y, target) in enumerate(
        ((392, 338, 288), (104, 480, 226), (88, 716, 184), (404, 516, 274)), 1
    ):
        parts += [stroke(f"M{x} {y}H{target}", GREEN, 3), circle(target, y, 5, GREEN), badge(x, y, number)]
    return group(*parts)


def step(number: int, picture: str, name: str, action: str, colour: str) -> str:
    y = ROWS[number - 1]
    return group(
        card(486, y - 82, 486, 164),
        circle(586, y, 68, "#f4f1e6"),
        place(586, y, picture),
        badge(700, y - 28, number),
        bold(734, y - 14, name, 38),
        bold(680, y + 44, action, 29, "#4c5866"),
        path(f"M988 {y - 14}h42v-20l42 34l-42 34v-20h-42Z", colour),
    )


def collection_box() -> str:
    return group(
        path("M-46 -20L-32 -38H32L46 -20Z", "#f8c67e"),
        rect(-46, -20, 92, 68, "#f0a03c", rx=4),
        ellipse(0, -29, 20, 5, "#7a4408"),
        rect(-32, -2, 64, 32, WHITE, rx=5),
        centred(0, 22, "回収", 22, ORANGE),
        place(4, -48, cap(), scale=0.32, turn=20),
    )


def bag(colour: str, emblem: str) -> str:
    fill = mix(colour, WHITE, 0.72)
    knot = "M0 -38C-34 -44 -30 -70 -12 -58L0 -42L12 -58C30 -70 34 -44 0 -38Z"
    sack = "M-8 -40C-44 -24 -56 10 -50 36Q-46 54 0 54T50 36C56 10 44 -24 8 -40Z"
    shapes = [path(d, fill, stroke=colour, stroke_width=2.5) for d in (sack, knot)]
    return group(*shapes, stroke("M-24 -18Q-38 -2 -40 18", WHITE, 4, opacity=0.8), emblem)


def destinations() -> str:
    flame = path("M2 -18C6 -2 24 6 22 24C20 46 -22 46 -22 22Q-22 10 -12 2Q-10 10 -6 11Q-8 -6 2 -18Z", RED)
    flame += path("M0 16C14 28 10 39 0 39S-12 28 0 16Z", "#ffd166")
    boxes = ((188, 164, ORANGE), (370, 346, BLUE), (734, 164, RED))
    return group(
        *(card(1086, y, 370, h, mix(colour, WHITE, 0.92), colour) for y, h, colour in boxes),
        place(1166, 278, collection_box()),
        bold(1240, 260, "キャップ", 42, ORANGE),
        bold(1240, 312, "回収箱", 42, ORANGE),
        place(1271, 494, bag(BLUE, centred(0, 26, "プラ", 28, BLUE)), scale=1.45),
        centred(1271, 630, "資源", 42, BLUE),
        centred(1271, 682, "プラスチック", 42, BLUE),
        place(1160, 820, bag(RED, flame)),
        bold(1228, 831, "燃えるごみ", 42, RED),
    )


def draw() -> str:
    washed = place(0, 0, body("#e6f4fb", "#6fa6c7", 9), scale=0.26, turn=14)
    washed += drop(-42, -22, 1) + drop(-26, -46, 0.7) + drop(46, 2, 0.9)
    return document(
        gradient("cap", "#f4695a", "#e23b30", "#b92721", across=True),
        gradient("mayonnaise", "#fdf1c4", "#fff8dc", "#fbeab0", "#edd184", across=True),
        rect(0, 0, WIDTH, HEIGHT, "#fbf6e6"),
        header(),
        whole_bottle(),
        step(1, place(0, 2, cap(), scale=1.05), "キャップ", "本体から外す", ORANGE),
        step(2, washed, "本体", "中を水で洗う", BLUE),
        step(3, place(0, -2, label(), scale=0.62, turn=-8), "ラベル", "本体からはがす", BLUE),
        step(4, place(0, 0, seal(), scale=1.2), "紙シール", "本体からはがす", RED),
        destinations(),
        centred(750, 957, "中身は使い切ってから出してください。分別にご協力をお願いします。", 27, GREEN),
        mark_colour="#7c7560",
    )
