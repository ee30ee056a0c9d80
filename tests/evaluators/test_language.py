import pytest

from evaluators.language import detect_language

TEXTS = {
    "en": [
        "What is in this picture?",
        "Describe",
        'What does the sign "止まれ" mean?',
        'The heading says "ペットボトルの分け方・出し方".',
        "It reads 「中身は使い切ってから出してください」.",
        '"A cat sleeps on the sofa."',
        "A man in Los Angeles",
        "Ｗｈａｔ ｉｓ ｔｈｉｓ？",
    ],
    "ja": [
        "この画像を説明してください。",
        "これはiPhoneですか",
        "看板に「No Parking」とあります",
        "看板に「Welcome to the best coffee shop in the whole town」とある",
        'Answer: "猫がソファで寝ています。"',
        "「猫がソファで寝ています。」",
        "ﾈｺ",
        "何色の車？",
    ],
    "other": [
        "",
        "123 🙂",
        "这张图片里有什么？",
        "이 사진에 무엇이 있나요?",
        "이 표지판의 「止まれ」는 무슨 뜻인가요?",
        "Что значит «止まれ» на этом знаке?",
        "Un chat est sur la table.",
        "Ein Mann in Berlin",
        "¿Qué hay en la imagen?",
    ],
}


@pytest.mark.parametrize(("language", "text"), [(key, text) for key in TEXTS for text in TEXTS[key]])
def test_language(language, text):
    assert detect_language(text) == language
