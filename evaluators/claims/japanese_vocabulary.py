"""The closed classes of Japanese words that claims are made of."""

import re


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


COLOURS = {
    "red": ("赤", "赤い", "赤色"),
    "blue": ("青", "青い", "青色"),
    "green": ("緑", "緑色"),
    "yellow": ("黄色", "黄", "黄色い"),
    "black": ("黒", "黒い", "黒色"),
    "white": ("白", "白い", "白色"),
    "orange": ("オレンジ色", "オレンジ", "橙色"),
    "pink": ("ピンク", "ピンク色", "桃色"),
    "brown": ("茶色", "茶色い"),
    "purple": ("紫", "紫色"),
    "gray": ("灰色", "グレー"),
}
# Other adjectives are mostly opinions, which no picture settles.
VISIBLE_QUALITIES = word_set(
    "大きい 小さい 長い 短い 高い 低い 丸い 四角い 細い 太い 古い 若い 広い 狭い 透明 巨大 カラフル"
)
COUNTERS = "匹|頭|羽|人|名|台|本|枚|個|つ|隻|艘|機|冊|棟|軒|脚|体|杯|皿|輪|基|両|切れ|尾|着"
NUMERAL = r"[0-9０-９]{1,4}|[一二三四五六七八九十]{1,3}"
AMOUNT = re.compile(rf"(?P<numeral>{NUMERAL}) ?(?P<counter>{COUNTERS})|ひと[つり]|ふた[つり]")

PICTURE = word_set("画像 写真 画面 イラスト 絵 映像 図")
SIDE = re.compile(r"(?:画[像面]|写真|一番)?(?P<side>[左右])(?:側|端|手|奥|手前|上|下|半分|寄り|隅)?")
RELATIONS = {
    "上": "on",
    "下": "under",
    "中": "in",
    "前": "in front of",
    "手前": "in front of",
    "後ろ": "behind",
    "背後": "behind",
    "奥": "behind",
    "横": "next to",
    "隣": "next to",
    "そば": "near",
    "近く": "near",
}

# Verbs, as Sudachi normalises them
EXISTING = word_set("有る 居る 無い 写る 映る 見える 見当たる 存在 確認 描く 見る 見受ける 写す 映す")
STAYING = EXISTING | word_set(
    "位置 立つ 建つ 座る 置く 聳える 聳え立つ 並ぶ 配置 止まる 停車 駐車 浮かぶ 広がる 立てる 寝る 設置"
)
