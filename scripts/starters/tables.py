"""Diagrams read by row and column: a timetable, a weekly forecast and a menu."""

from scripts.scenes.svg import circle, place, rect

from .diagram import BLUE, GREEN, INK, ORANGE, RED, WHITE, Diagram, Question, box, label, line, listed, tint


def timetable() -> Diagram:
    stops = ["駅前", "図書館", "市民病院", "植物園", "展望台"]
    buses = {
        "1便 普通": ["9:10", "9:18", "9:27", "9:39", "9:52"],
        "2便 急行": ["10:05", "通過", "10:17", "通過", "10:34"],
        "3便 普通": ["10:40", "10:48", "10:57", "11:09", "11:22"],
        "4便 急行": ["11:30", "通過", "11:42", "通過", "11:59"],
    }
    layers = []
    for column, (heading, cells) in enumerate({"停留所": stops, **buses}.items()):
        left, colour = 50 + 220 * column, RED if "急行" in heading else BLUE if column else INK
        layers += [rect(left, 130, 216, 90, colour), label(left + 108, 175, heading, 34, WHITE)]
        for row, cell in enumerate(cells):
            top = 224 + 96 * row
            layers += [rect(left, top, 216, 92, tint(colour)), label(left + 108, top + 46, cell, 36)]
    layers.append(label(600, 745, "運賃は一律 大人260円・小児130円", 30))
    runs = "".join(
        f"{bus}は{listed(map(' '.join, zip(stops, times, strict=True)))}。" for bus, times in buses.items()
    )
    return Diagram(
        "timetable",
        "やまびこバス 時刻表（展望台行き）",
        layers,
        f"行が停留所、列が便の表で、普通は青、急行は赤です。{runs}運賃は一律で大人260円、小児130円です。",
        Question("大人の運賃はいくらですか？", ["260"], "大人の運賃は一律260円です。"),
        Question(
            "2便が市民病院に止まる時刻を教えてください。",
            ["10:17", "10時17分"],
            "2便（急行）は10時17分に市民病院に止まります。",
        ),
        Question(
            "10時ちょうどに駅前にいる人がバスで植物園へ行くと、最も早くて何時何分に着きますか？",
            ["11:09", "11時9分", "11時09分"],
            "11時9分です。10時5分発の2便は植物園を通過するので、10時40分発の3便に乗ります。",
        ),
    )


def _weather_icon(sky: str) -> str:
    if sky == "晴れ":
        rays = (place(0, 0, line((0, 42), (0, 54), colour=ORANGE, width=7), turn=45 * i) for i in range(8))
        return circle(0, 0, 30, ORANGE) + "".join(rays)
    grey = "#9aa5b1"
    cloud = circle(-14, -14, 27, grey) + circle(18, -6, 22, grey) + rect(-54, -8, 108, 36, grey, rx=18)
    drops = (line((x, 40), (x - 7, 60), colour=BLUE, width=7) for x in (-24, 3, 30))
    return cloud + ("".join(drops) if sky == "雨" else "")


def forecast() -> Diagram:
    # Each day: the sky, the highest and lowest temperature, and the chance of rain.
    days = {
        "月": ("晴れ", 22, 13, 10),
        "火": ("くもり", 20, 14, 40),
        "水": ("雨", 17, 12, 90),
        "木": ("くもり", 19, 11, 30),
        "金": ("晴れ", 24, 10, 0),
        "土": ("晴れ", 26, 16, 20),
        "日": ("くもり", 23, 15, 50),
    }
    layers = [
        label(90, y, name, 28) for y, name in ((490, "最高\n気温"), (590, "最低\n気温"), (690, "降水\n確率"))
    ]
    description = "7日分の天気が絵と文字で左から並んでいます。"
    for i, (day, (sky, high, low, rain)) in enumerate(days.items()):
        x = 225 + 146 * i
        layers += [
            box(x, 440, 136, 620, "", BLUE),
            label(x, 180, f"{day}曜", 38),
            place(x, 295, _weather_icon(sky)),
        ]
        layers += [label(x, 395, sky), label(x, 490, f"{high}℃", 38, RED), label(x, 590, f"{low}℃", 38, BLUE)]
        layers.append(label(x, 690, f"{rain}%", 38))
        description += f"{day}曜は{sky}、最高{high}℃、最低{low}℃、降水確率{rain}%。"
    wet = next(day for day in days if days[day][0] == "雨")
    widest = max(days, key=lambda day: days[day][1] - days[day][2])
    _, high, low, _ = days[widest]
    return Diagram(
        "weather",
        "みなも市の週間天気予報",
        layers,
        description,
        Question(
            "雨のマークが付いているのは何曜日ですか？",
            [f"{wet}曜"],
            f"雨のマークが付いているのは{wet}曜日です。",
        ),
        Question(
            "土曜日の最高気温は何度ですか？",
            [str(days["土"][1])],
            f"土曜日の最高気温は{days['土'][1]}℃です。",
        ),
        Question(
            "最高気温と最低気温の差が最も大きいのは何曜日ですか？",
            [f"{widest}曜"],
            f"{widest}曜日です。最高{high}℃、最低{low}℃で、差は{high - low}℃です。",
        ),
    )


def menu() -> Diagram:
    meals = {"焼き魚定食": 920, "から揚げ定食": 860, "天ぷらそば": 780, "きつねうどん": 640, "親子丼": 750}
    sweets = {"あんみつ": 480, "わらび餅": 420, "抹茶": 390, "ほうじ茶": 280, "ゆずソーダ": 350}
    favourite, discount = "親子丼", 100
    offer = f"お食事と甘味を一緒にご注文で{discount}円引き"
    layers, description = [], "2列のメニューです。"
    for left, heading, colour, prices in (
        (50, "お食事", ORANGE, meals),
        (620, "甘味・お飲み物", GREEN, sweets),
    ):
        layers += [box(left + 265, 395, 530, 530, "", colour), rect(left, 130, 530, 76, colour, rx=12)]
        layers.append(label(left + 265, 168, heading, 36, WHITE))
        for row, (name, price) in enumerate(prices.items()):
            y = 258 + 87 * row
            layers += [label(left + 36 + 17 * len(name), y, name, 34), label(left + 445, y, f"{price}円", 34)]
            if name == favourite:
                layers += [
                    rect(left + 155, y - 22, 136, 44, RED, rx=22),
                    label(left + 223, y, "一番人気", 26, WHITE),
                ]
        description += f"「{heading}」は{listed(f'{name}{price}円' for name, price in prices.items())}です。"
    layers.append(box(600, 720, 1100, 70, f"{offer}（価格は税込）", RED, 32))
    meal, sweet = meals["天ぷらそば"], sweets["あんみつ"]
    total = meal + sweet - discount
    return Diagram(
        "menu",
        "食事処 つきあかり お品書き",
        layers,
        f"{description}{favourite}に「一番人気」の印があり、下に「{offer}（価格は税込）」とあります。",
        Question("一番人気の料理は何ですか？", [favourite], f"一番人気は{favourite}です。"),
        Question(
            "わらび餅の値段を教えてください。",
            [str(sweets["わらび餅"])],
            f"わらび餅は税込{sweets['わらび餅']}円です。",
        ),
        Question(
            "天ぷらそばとあんみつを一つずつ一緒に注文すると、支払いはいくらになりますか？",
            [str(total), f"{total:,}"],
            f"{total:,}円です。天ぷらそば{meal}円とあんみつ{sweet}円の合計から、{discount}円が割り引かれます。",
        ),
    )
