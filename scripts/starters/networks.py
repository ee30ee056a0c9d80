"""Diagrams read by following lines: a route map, a lineage, a flow chart and an organisation chart."""

from scripts.scenes.svg import circle, path, through

from .diagram import (
    BLUE,
    GREEN,
    INK,
    NAVY,
    ORANGE,
    PURPLE,
    RED,
    WHITE,
    Diagram,
    Question,
    arrow,
    box,
    label,
    line,
    listed,
    tint,
)


def route_map() -> Diagram:
    # Each station: its position, then the offset of its name.
    stations = {
        "西浜": (110, 400, 0, 48),
        "松原": (330, 400, -55, 48),
        "本町": (600, 400, -55, 48),
        "鶴見橋": (850, 400, 0, 48),
        "空港": (1090, 400, 0, 48),
        "霧ヶ峰": (600, 145, 80, 0),
        "大学前": (600, 270, 80, 0),
        "市場": (600, 540, -62, 0),
        "灯台下": (600, 660, -78, 0),
        "温泉口": (130, 200, 0, -46),
        "梅林": (330, 200, 0, -46),
        "水族館": (330, 660, -78, 0),
    }
    routes = {
        "東西線": (RED, "赤", ["西浜", "松原", "本町", "鶴見橋", "空港"]),
        "南北線": (BLUE, "青", ["霧ヶ峰", "大学前", "本町", "市場", "灯台下"]),
        "若葉線": (GREEN, "緑", ["温泉口", "梅林", "松原", "水族館"]),
    }
    layers, description = [], "3本の路線が描かれた鉄道の路線図で、右下に凡例があります。"
    for i, (name, (colour, colour_name, stops)) in enumerate(routes.items()):
        layers.append(line(*(stations[stop][:2] for stop in stops), colour=colour, width=16))
        y = 560 + 52 * i
        layers += [line((860, y), (940, y), colour=colour, width=16), label(1030, y, name)]
        description += f"{name}（{colour_name}）の駅は順に{listed(stops)}です。"
    changes = [name for name in stations if sum(name in stops for *_, stops in routes.values()) > 1]
    for name, (x, y, dx, dy) in stations.items():
        layers.append(circle(x, y, 23 if name in changes else 13, WHITE, stroke=INK, stroke_width=5))
        layers.append(label(x + dx, y + dy, name, 32))
    layers += [circle(900, 720, 23, WHITE, stroke=INK, stroke_width=5), label(1030, 720, "乗換駅")]
    return Diagram(
        "route_map",
        "みなも市 鉄道路線図",
        layers,
        f"{description}乗換駅は{listed(changes)}で、大きな丸で示されています。",
        Question("緑色の路線は何という名前ですか？", ["若葉"], "緑色の路線は若葉線です。"),
        Question(
            "本町駅と空港駅の間にある駅の名前を教えてください。",
            ["鶴見橋"],
            "本町駅と空港駅の間には、東西線の鶴見橋駅があります。",
        ),
        Question(
            "温泉口駅から灯台下駅へ電車で行くとき、最初に乗り換える駅はどこですか？",
            ["松原"],
            "最初に乗り換えるのは松原駅です。若葉線から東西線に乗り換え、次に本町駅で南北線に乗り換えます。",
        ),
    )


def lineage() -> Diagram:
    varieties = {
        "朝霧": (170, 190, RED, 1952),
        "こがね": (450, 190, ORANGE, 1958),
        "雪丸": (750, 190, GREEN, 1949),
        "紅つばめ": (1030, 190, RED, 1961),
        "夕映え": (310, 420, RED, 1978),
        "星しずく": (890, 420, ORANGE, 1984),
        "あかね雲": (600, 650, RED, 2009),
    }
    parents = {
        "夕映え": ("朝霧", "こがね"),
        "星しずく": ("雪丸", "紅つばめ"),
        "あかね雲": ("夕映え", "星しずく"),
    }
    skins = {RED: "赤", ORANGE: "黄", GREEN: "緑"}
    layers = []
    for child, (mother, father) in parents.items():
        x, y = varieties[child][:2]
        layers += [line(varieties[mother][:2], varieties[father][:2]), arrow((x, y - 230), (x, y - 62))]
    for name, (x, y, colour, year) in varieties.items():
        layers += [box(x, y, 210, 110, "", colour), label(x, y - 20, name, 36)]
        layers.append(label(x, y + 28, f"{year}年・{skins[colour]}", 26))
    layers.append(label(600, 752, "横線で結んだ2品種が親、矢印の先が子（年は登録年、色は果皮の色）", 26))
    facts = listed(f"{name}は{year}年・{skins[colour]}" for name, (*_, colour, year) in varieties.items())
    crosses = listed(f"{child}の親は{a}と{b}" for child, (a, b) in parents.items())
    year = varieties["星しずく"][3]
    return Diagram(
        "lineage",
        "りんご品種の系統図",
        layers,
        f"7品種が3世代に分けて上から下へ並んでいます。{crosses}です。登録年と果皮の色は、{facts}です。",
        Question(
            "「夕映え」の親は「朝霧」と、もう一つはどの品種ですか？",
            [parents["夕映え"][1]],
            "もう一つの親は「こがね」です。",
        ),
        Question(
            "「星しずく」が登録されたのは西暦何年ですか？",
            [str(year)],
            f"「星しずく」は{year}年に登録されました。",
        ),
        Question(
            "「あかね雲」の祖父母にあたる品種のうち、登録が最も新しいものはどれですか？",
            ["紅つばめ"],
            "「紅つばめ」です。祖父母は朝霧（1952年）、こがね（1958年）、雪丸（1949年）、紅つばめ（1961年）の4品種です。",
        ),
    )


def flow_chart() -> Diagram:
    steps = [
        ("貴重品ですか", "警備室へ届ける"),
        ("名前がありますか", "持ち主に連絡する"),
        ("食べ物ですか", "冷蔵庫に入れる"),
    ]
    start, otherwise = "落とし物を受け取る", "倉庫で保管する"
    layers = [box(380, 140, 360, 60, start, NAVY), arrow((380, 170), (380, 202))]
    for i, (test, action) in enumerate(steps):
        y = 262 + 162 * i
        diamond = through((150, y), (380, y - 54), (610, y), (380, y + 54)) + "Z"
        layers += [path(diamond, tint(ORANGE), stroke=ORANGE, stroke_width=3), label(380, y, test, 28)]
        layers += [arrow((610, y), (752, y)), label(675, y - 26, "はい", 28, BLUE)]
        layers += [arrow((380, y + 54), (380, y + 102)), label(445, y + 78, "いいえ", 28, RED)]
        layers.append(box(930, y, 340, 76, action, BLUE))
    layers.append(box(380, 730, 360, 70, otherwise, GREEN))
    branches = "".join(
        f"「{test}」に「はい」なら「{action}」、「いいえ」なら下へ進みます。" for test, action in steps
    )
    return Diagram(
        "flow_chart",
        "落とし物の取り扱い手順",
        layers,
        f"「{start}」から始まり、ひし形の分岐が3つ縦に続く流れ図です。{branches}すべて「いいえ」なら「{otherwise}」です。",
        Question("貴重品はどこへ届けますか？", ["警備室"], "貴重品は警備室へ届けます。"),
        Question(
            "上から3つ目のひし形では、何を確認していますか？",
            ["食べ物", "食品", "食べもの"],
            "3つ目のひし形では、落とし物が食べ物かどうかを確認しています。",
        ),
        Question(
            "名前の書かれていない安いビニール傘は、この手順では最後にどこへ行きますか？",
            ["倉庫"],
            "倉庫で保管されます。貴重品ではなく、名前がなく、食べ物でもないので、3つの分岐がすべて「いいえ」になります。",
        ),
    )


def organisation_chart() -> Diagram:
    divisions = {
        "営業部": (BLUE, {"国内課": 18, "海外課": 11, "広報課": 6}),
        "製造部": (GREEN, {"焼成課": 24, "包装課": 15, "購買課": 7}),
        "総務部": (PURPLE, {"経理課": 8, "人事課": 5, "品質課": 12}),
    }
    layers = [line((600, 150), (600, 300)), line((600, 240), (850, 240))]
    layers.append(line((220, 300), (980, 300)))
    layers += [box(600, 155, 240, 72, "社長", NAVY, 34), box(900, 240, 220, 66, "監査室", ORANGE)]
    description = "最上位は社長で、直属の監査室と3つの部があります。"
    for i, (division, (colour, sections)) in enumerate(divisions.items()):
        x = 220 + 380 * i
        layers.append(line((x, 300), (x, 380)))
        for j, (section, staff) in enumerate(sections.items()):
            y = 500 + 105 * j
            layers.append(line((x - 125, 380), (x - 125, y), (x, y)))
            layers.append(box(x + 35, y, 250, 72, f"{section}  {staff}人", colour))
        layers.append(box(x, 380, 320, 76, division, colour, 34))
        description += f"{division}の下には{listed(f'{s}（{n}人）' for s, n in sections.items())}があります。"
    staff_of = divisions["営業部"][1]
    total = sum(staff_of.values())
    return Diagram(
        "organisation_chart",
        "こもれび製菓 組織図",
        layers,
        description,
        Question("品質課はどの部に属していますか？", ["総務部"], "品質課は総務部に属しています。"),
        Question(
            "3つの部のほかに、社長に直属している部署の名前を教えてください。",
            ["監査室"],
            "3つの部のほかに社長に直属しているのは監査室です。",
        ),
        Question(
            "営業部にあるすべての課の人数を合計すると何人ですか？",
            [str(total)],
            f"{listed(f'{s}{n}人' for s, n in staff_of.items())}で、合計{total}人です。",
        ),
    )
