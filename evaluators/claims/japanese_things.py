"""Whether a Japanese noun names something that can be pointed at in a picture.

No list could hold the abstract nouns, so a noun's word vector is judged against examples of both sorts.
"""

import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from evaluators.claims.japanese_parse import language
from evaluators.claims.japanese_vocabulary import PICTURE, RELATIONS, word_set

if TYPE_CHECKING:
    import numpy as np

_THINGS = word_set(
    """人 人々 人物 男性 女性 子供 少年 少女 赤ちゃん 選手 警官 作業員 歩行者 観客 力士 動物 猫 鹿 兎 魚
    虫 鳥 猿 蝶 竜 顔 手 髪 髭 羽 服 帽子 靴 眼鏡 着物 制服 手袋 指輪 財布 袋 箱 缶 瓶 容器 蓋 皿 鍋 箸 籠
    桶 机 棚 棚板 布団 枕 鏡 窓 扉 壁 床 天井 階段 屋根 柱 柵 門 塔 橋 家 建物 ビル 城 寺 鳥居 駅 店 道
    道路 歩道 線路 看板 標識 旗 街灯 電柱 車 船 タクシー ヘリコプター クレーン タイヤ 空 雲 月 太陽 山 川
    海 湖 池 波 岩 砂 雪 水 炎 煙 花火 木 森 花 葉 草 芝生 桜 野菜 果物 肉 卵 パン 麺 寿司 御飯 料理
    スープ 苺 葱 海老 コーヒー ビール 鉛筆 本 紙 新聞 地図 ポスター カメラ パソコン 電話 ギター 太鼓 刀
    ボール 人形 玩具 像 ロボット タオル ロープ ランプ ボタン シール ごみ 台所 公園 円 三角形 矢印 人間
    夫婦 家族 観光客 運転手 店員 麒麟 イルカ パンダ バッグ リュック ヘルメット ベスト スカート マスク
    ラベル キャップ カード 雑誌 食べ物 デザート トースト ソース 旅客機 ヨット ワゴン バン スクーター
    ベンチ カウンター モニター スクリーン スピーカー プリンター ヒーター ストーブ ラケット スキー板
    ブランコ テント 彫像 彫刻 絵画 住宅 宮殿 祠 空港 滑走路 信号 ポール フェンス ネット パイプ ケーブル
    ブラシ 水面 地面 座席 駐車場 観覧車 支柱"""
)
_IDEAS = (
    PICTURE
    | frozenset(RELATIONS)
    | word_set(
        """こと もの 物 ところ ため よう 方 際 点 他 別 等 何 中央 中心 真ん中 背景 前景 周囲 周り 全体
        一部 部分 上部 下部 左 右 側 両側 端 間 内部 表面 前方 方向 位置 場所 地域 地方 国 都市 世界 空間
        現場 観光地 名所 様子 風景 景色 夜景 光景 場面 シーン 景観 自然 環境 雰囲気 印象 特徴 説明 構図
        視点 種類 色 色彩 形 形状 模様 柄 姿 外観 表情 姿勢 デザイン スタイル サイズ 大きさ 高さ 数 量
        複数 多く 沢山 一種 可能性 通常 敬意 性 意味 理由 目的 効果 影響 関係 問題 質問 答え 正解 情報
        内容 詳細 要素 例 方法 手掛かり 状態 状況 条件 機能 役割 用途 価値 魅力 感情 気持ち 力 文化 歴史
        伝統 芸術 技術 宗教 社会 生活 経済 安全 健康 交通 速度 距離 温度 天気 天候 気温 季節 春 夏 秋 冬
        朝 昼 夜 夕方 日 時間 時刻 時期 時代 現在 名前 名称 言葉 文字 英語 日本語 文章 テキスト タイトル
        数字 記号 番号 記載 表示 指示 作品 映画 アニメ 漫画 物語 テーマ 作者 監督 ブランド メーカー 会社
        企業 商品 製品 サービス 価格 料金 味 香り 食感 音 風 光 影 栄養 材料 素材 食材 具材 調味料 成分
        作業 工事 活動 運動 行為 動き 移動 試合 競技 スポーツ テニス 野球 サッカー ゲーム 祭り イベント
        行事 旅行 観光 食事 撮影 準備 注意 規制 制限 ルール 存在 象徴 シンボル 対象 被写体 本体 物体 構造
        施設 設備 アイテム タイプ グループ 群れ 列 自分 相手 私 神 遠く 屋外 室内 コース エリア 瞬間 練習
        最中 途中 笑顔 両手 右手 左手 東 西 南 北 ふもと 麓 路上 飼い主 数人 両親 兄 弟 画家 将軍 皇帝
        幕府 国宝 福 邪気 悪霊 退治 栽培 収穫 豊作 農作業 土地 運転 通行 右折 左折 停車 排水 建立 拝観
        花見 満開 暖 潮 満ち引き 雷鳴 書道 画法 線描 山水 現在地 会場 道具 ランドマーク メートル 建築 文様
        縁起 魔除け 由緒 旬 出汁 薬味 日差し 半熟 空気 ライン トッピング"""
    )
)
_SMOOTHING = 1.0  # of the ridge regression
_MARGIN = 0.2  # a noun in doubt makes no claim
_LOANWORD_MARGIN = -0.1  # most loanwords in a caption are things, and the rarer ones have poor vectors
_KATAKANA = re.compile(r"[ァ-ヴー]{2}\Z")


@lru_cache(maxsize=8192)
def is_thing(noun: str, head: str, shown: bool = False) -> bool:
    """`head` is its last word, normalised. It is `shown` if the text treats it as a thing: 〜が置いてある."""
    for spelling in (noun, head):
        if spelling in _THINGS or spelling in _IDEAS:
            return spelling in _THINGS
    is_loanword = bool(_KATAKANA.search(noun))
    if shown and is_loanword:
        return True
    endings = (head[start:] for start in range(1, len(head) - 1))  # ブラシ for 歯ブラシ
    has_vector = language().vocab.has_vector
    known = [*filter(has_vector, (noun, head))] or [*filter(has_vector, endings)][:1]
    if shown:
        known += filter(has_vector, head[-1])  # 栓 for 消火栓
    margin = _LOANWORD_MARGIN if shown or is_loanword else _MARGIN
    return any(float(_features(each) @ _weights()) > margin for each in known)


def _features(noun: str) -> "np.ndarray":
    import numpy as np

    vector = np.asarray(language().vocab.get_vector(noun))
    return np.append(vector / np.linalg.norm(vector), 1)


@cache
def _weights() -> "np.ndarray":
    import numpy as np

    examples = sorted(filter(language().vocab.has_vector, _THINGS | _IDEAS))
    features = np.array([_features(noun) for noun in examples])
    targets = np.array([1 if noun in _THINGS else -1 for noun in examples])
    return np.linalg.solve(
        features.T @ features + _SMOOTHING * np.eye(features.shape[1]), features.T @ targets
    )
