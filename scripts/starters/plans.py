"""Diagrams read by position: a floor plan and an evacuation map."""

from scripts.scenes.svg import circle, path, rect

from .diagram import (
    BLUE,
    GREEN,
    GREY,
    INK,
    ORANGE,
    PURPLE,
    RED,
    WHITE,
    Diagram,
    Question,
    box,
    compass,
    label,
    line,
    listed,
    tint,
)


def floor_plan() -> Diagram:
    # Each room: its left edge, width and colour. Rooms are 4 m deep, at 60 px a metre.
    north = {
        "和室": (80, 300, GREEN),
        "台所": (380, 240, ORANGE),
        "浴室": (620, 180, BLUE),
        "納戸": (800, 240, GREY),
    }
    south = {"居間": (80, 420, ORANGE), "書斎": (500, 180, PURPLE), "寝室": (680, 360, BLUE)}
    areas = {name: width // 60 * 4 for name, (_, width, _) in (north | south).items()}
    layers = [rect(80, 380, 960, 90, WHITE, stroke=INK, stroke_width=8)]
    for rooms, top, door in ((north, 140, 380), (south, 470, 470)):
        for name, (left, width, colour) in rooms.items():
            x = left + width / 2
            layers.append(rect(left, top, width, 240, tint(colour), stroke=INK, stroke_width=8))
            layers += [label(x, top + 98, name, 40), label(x, top + 152, f"{areas[name]}m²")]
            layers.append(rect(x - 30, door - 5, 60, 10, WHITE))
    layers += [
        rect(952, 384, 84, 82, tint(RED)),
        label(994, 425, "玄関", 32),
        rect(1035, 395, 10, 60, WHITE),
    ]
    layers += [
        label(490, 425, "廊下", 34),
        compass(1120, 215),
        line((170, 710), (410, 710), colour=BLUE, width=14),
    ]
    layers += [
        rect(150, 717, 280, 54, tint(GREEN), stroke=INK, stroke_width=3),
        label(290, 745, "ウッドデッキ", 28),
    ]
    sides = [listed(f"{name}（{areas[name]}m²）" for name in rooms) for rooms in (north, south)]
    total = sum(areas[name] for name in south)
    return Diagram(
        "floor_plan",
        "平屋住宅の間取り図",
        layers,
        f"上が北です。中央を廊下が東西に通り、その東端が玄関です。廊下の北側には西から{sides[0]}、"
        f"南側には西から{sides[1]}が並びます。居間の南側にウッドデッキがあります。",
        Question(
            "ウッドデッキに面しているのはどの部屋ですか？",
            ["居間", "リビング"],
            "ウッドデッキに面しているのは、南西にある居間です。",
        ),
        Question(
            "北東の角にある部屋の名前を教えてください。",
            ["納戸"],
            f"北東の角にあるのは納戸で、広さは{areas['納戸']}m²です。",
        ),
        Question(
            "廊下の南側に並ぶ3部屋の面積を合計すると何平方メートルですか？",
            [str(total)],
            f"{sides[1]}を合わせて{total}平方メートルです。",
        ),
    )


def evacuation_map() -> Diagram:
    # Each shelter: its position, where that is in words, and its height above the sea in metres.
    shelters = {
        "高台中学校": (190, 185, "北西", 32),
        "中央公民館": (190, 565, "南西", 14),
        "緑地公園": (990, 185, "北東", 21),
        "港体育館": (990, 565, "南東", 3),
    }
    bridges = {"あさひ橋": 330, "かもめ橋": 450}
    road = "#d5dae0"
    layers = [
        rect(0, 90, 1200, 590, "#f4f1e4"),
        rect(660, 90, 90, 590, "#8ec9f0"),
        rect(0, 660, 1200, 60, "#8ec9f0"),
    ]
    layers += [rect(x - 20, 230, 40, 290, road) for x in (190, 990)] + [rect(440, 90, 40, 570, road)]
    for name, y in bridges.items():
        layers += [
            rect(0, y - 20, 1200, 40, road),
            line((650, y - 22), (760, y - 22)),
            line((650, y + 22), (760, y + 22)),
        ]
        layers.append(label(830, y - 42, name, 28))
    closed = "M-18 -18L18 18M18 -18L-18 18"
    for x, y in ((705, bridges["かもめ橋"]), (690, 755)):
        layers.append(path(closed, "none", stroke=RED, stroke_width=10, transform=f"translate({x} {y})"))
    for name, (x, y, _, height) in shelters.items():
        layers.append(box(x, y, 240, 110, f"{name}\n海抜{height}m", GREEN))
    layers += [label(705, 190, "白\n鷺\n川", 30), label(350, 690, "海"), compass(570, 195)]
    layers += [circle(460, 450, 18, RED, stroke=WHITE, stroke_width=4), label(545, 500, "現在地", 30, RED)]
    layers += [
        box(370, 755, 56, 36, "", GREEN),
        label(465, 755, "避難所", 28),
        label(790, 755, "通行止め", 28),
    ]
    facts = listed(f"{where}に{name}（海抜{height}m）" for name, (*_, where, height) in shelters.items())
    return Diagram(
        "evacuation_map",
        "しおさい地区 避難マップ",
        layers,
        "上が北で、南に海があり、中央やや東を白鷺川が南北に流れています。川には北にあさひ橋、南にかもめ橋が架かり、"
        f"かもめ橋には通行止めの赤い×印があります。現在地は川の西側です。避難所は4か所で、{facts}があります。",
        Question("地図の中を流れている川の名前は何ですか？", ["白鷺", "しらさぎ"], "白鷺川です。"),
        Question(
            "凡例を見て、通行止めになっている橋の名前を教えてください。",
            ["かもめ"],
            "通行止めになっているのは、赤い×印の付いた南側のかもめ橋です。",
        ),
        Question(
            "現在地から川を渡らずに行ける避難所のうち、海抜が最も低いのはどこですか？",
            ["公民館"],
            "中央公民館です。川を渡らずに行けるのは高台中学校（海抜32m）と中央公民館（海抜14m）の2か所です。",
        ),
    )
