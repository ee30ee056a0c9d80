"""Diagrams of quantities: a bar chart and a pie chart."""

from math import cos, sin, tau

from scripts.scenes.svg import Point, path, rect

from .diagram import (
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    PURPLE,
    RED,
    WHITE,
    Diagram,
    Question,
    label,
    line,
    listed,
    tint,
)


def bar_chart() -> Diagram:
    years = {"昨年": BLUE, "今年": ORANGE}
    harvest = {
        "みかん": (82, 88),
        "ぶどう": (45, 71),
        "いちご": (36, 42),
        "すいか": (64, 53),
        "メロン": (27, 33),
    }
    layers = [label(100, 135, "（トン）", 26)]
    for tons in range(0, 101, 20):
        y = 690 - 5 * tons
        layers += [line((140, y), (1150, y), colour=tint(GREY), width=2), label(100, y, str(tons), 26)]
    for j, (year, colour) in enumerate(years.items()):
        layers += [rect(850 + 160 * j, 120, 32, 32, colour), label(925 + 160 * j, 136, year)]
        for i, amounts in enumerate(harvest.values()):
            x, top = 175 + 200 * i + 72 * j, 690 - 5 * amounts[j]
            layers += [rect(x, top, 68, 690 - top, colour), label(x + 34, top - 22, str(amounts[j]))]
    layers += [label(245 + 200 * i, 730, crop, 32) for i, crop in enumerate(harvest)]
    layers.append(line((140, 690), (1150, 690)))
    largest = max(harvest, key=lambda crop: harvest[crop][1])
    risen = max(harvest, key=lambda crop: harvest[crop][1] - harvest[crop][0])
    before, after = harvest[risen]
    facts = listed(f"{crop}は昨年{old}・今年{new}" for crop, (old, new) in harvest.items())
    return Diagram(
        "bar_chart",
        "ひだまり農園の収穫量",
        layers,
        f"昨年を青、今年をオレンジで示した棒グラフで、単位はトンです。左から、{facts}です。",
        Question(
            "今年の収穫量が最も多い作物は何ですか？",
            [largest, "ミカン"],
            f"{largest}で、今年は{harvest[largest][1]}トンです。",
        ),
        Question(
            "すいかの昨年の収穫量は何トンですか？",
            [str(harvest["すいか"][0])],
            f"すいかの昨年の収穫量は{harvest['すいか'][0]}トンです。",
        ),
        Question(
            "昨年から今年にかけて、収穫量が最も大きく増えた作物は何ですか？",
            [risen, "ブドウ"],
            f"{risen}です。{before}トンから{after}トンへ、{after - before}トン増えました。",
        ),
    )


def _on_pie(percent: float, radius: float) -> Point:
    angle = tau * percent / 100
    return 420 + radius * sin(angle), 440 - radius * cos(angle)


def pie_chart() -> Diagram:
    shares = {
        "電車": (38, BLUE, "青"),
        "自転車": (26, GREEN, "緑"),
        "バス": (17, ORANGE, "オレンジ"),
        "徒歩": (12, PURPLE, "紫"),
        "自動車": (7, RED, "赤"),
    }
    respondents, start = 1500, 0
    layers = [label(960, 680, f"回答者 {respondents:,}人", 34)]
    for i, (means, (share, colour, _)) in enumerate(shares.items()):
        (x0, y0), (x1, y1) = _on_pie(start, 300), _on_pie(start + share, 300)
        wedge = f"M420 440L{x0:.1f} {y0:.1f}A300 300 0 0 1 {x1:.1f} {y1:.1f}Z"
        layers.append(path(wedge, colour, stroke=WHITE, stroke_width=4))
        layers.append(label(*_on_pie(start + share / 2, 210), f"{share}%", 40, WHITE))
        layers += [
            rect(850, 220 + 80 * i, 44, 44, colour),
            label(920 + 18 * len(means), 242 + 80 * i, means, 36),
        ]
        start += share
    walking, bus = shares["徒歩"][0], shares["バス"][0]
    riders = respondents * bus // 100
    facts = listed(f"{means}（{colour}）{share}%" for means, (share, _, colour) in shares.items())
    return Diagram(
        "pie_chart",
        "みなも市民の主な通勤手段",
        layers,
        f"右に凡例のある円グラフです。真上から時計回りに{facts}です。回答者は{respondents:,}人です。",
        Question(
            "2番目に多い通勤手段は何ですか？",
            ["自転車"],
            f"2番目に多いのは自転車で、{shares['自転車'][0]}%です。",
        ),
        Question(
            "徒歩で通勤する人の割合は何パーセントですか？",
            [f"{walking}%", f"{walking}パーセント"],
            f"徒歩で通勤する人は{walking}%です。",
        ),
        Question(
            "回答者のうち、バスで通勤する人は何人ですか？",
            [str(riders)],
            f"{riders}人です。回答者{respondents:,}人の{bus}%にあたります。",
        ),
    )
