"""Saves a toy with Sarashina's layout, tokenizer and template. Run it under the release that will load it.

Its weights are set by hand, so that the latest token all but decides the next: see `NEXT`.
"""

import math
import sys

import torch
import transformers as hf
from sarashina_code import PLACEHOLDER, ToyConfig, ToyModel, ToyProcessor
from tokenizers import Tokenizer, decoders, models, normalizers

# It opens with a lone space, and goes on into the next turn unless it is stopped.
NEXT = {
    ":": {"▁": 1},
    "▁": {"はい": 0.9, "いいえ": 0.1},
    "はい": {"、": 1},
    "、": {"猫": 0.6, "犬": 0.4},
    "猫": {"がいます。": 1},
    "がいます。": {"\n": 1},
    "\n": {"###": 1},
    "###": {"▁": 1},
}
WIDTH = 64
_SPECIAL = ["<unk>", "<s>", "</s>", "<|prefix|>", PLACEHOLDER, "<|suffix|>"]
_TEMPLATE = (
    "<s><|prefix|><|file|><|suffix|>A chat.\n\n{% for message in messages %}"
    "{% if message.role == 'system' %}{{ raise_exception('There is no system role.') }}{% endif %}"
    "### {{ 'Human' if message.role == 'user' else 'Assistant' }}: "
    "{{ message.content if message.content is string else message.content[-1].text }}{{ '\\n' }}"
    "{% endfor %}{% if add_generation_prompt %}### Assistant:{% endif %}"
)


def _tokenizer():
    words = sorted({*NEXT, *(word for chances in NEXT.values() for word in chances)})
    pieces = [*_SPECIAL, *(f"<0x{byte:02X}>" for byte in range(256)), *words]
    core = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], unk_id=0, byte_fallback=True))
    core.normalizer = normalizers.Replace(" ", "▁")
    core.decoder = decoders.Sequence([decoders.Replace("▁", " "), decoders.ByteFallback(), decoders.Fuse()])
    return hf.PreTrainedTokenizerFast(
        tokenizer_object=core,
        unk_token="<unk>",
        bos_token="<s>",
        eos_token="</s>",
        additional_special_tokens=_SPECIAL[3:],
    )


@torch.no_grad()
def _follow_the_chain(llm, ids):
    """Each token of `NEXT` gets an axis of its own, so long that the layers barely turn it."""
    embeddings, head = llm.get_input_embeddings().weight, llm.get_output_embeddings().weight
    head[:, : len(NEXT)] = 0
    for axis, (word, chances) in enumerate(NEXT.items()):
        embeddings[ids[word]] = 50 * torch.eye(WIDTH)[axis]
        for following, chance in chances.items():
            head[ids[following], axis] = (16 + math.log(chance)) / math.sqrt(WIDTH)


def save(folder):
    tokenizer = _tokenizer()
    ends = {"bos_token_id": tokenizer.bos_token_id, "eos_token_id": tokenizer.eos_token_id}
    sizes = {"intermediate_size": 128, "num_hidden_layers": 2, "num_attention_heads": 4}
    ToyConfig.register_for_auto_class()
    ToyModel.register_for_auto_class("AutoModelForCausalLM")
    ToyProcessor.register_for_auto_class()
    torch.manual_seed(0)
    config = ToyConfig(
        vision_config={"depth": 2, "num_heads": 2, "embed_dim": 32, "hidden_size": WIDTH},
        text_config={"vocab_size": len(tokenizer), "hidden_size": WIDTH, **sizes, **ends},
        image_token_index=tokenizer.convert_tokens_to_ids(PLACEHOLDER),
        tie_word_embeddings=False,
        **ends,
    )
    model = ToyModel(config)
    _follow_the_chain(model.llm, tokenizer.get_vocab())
    model.save_pretrained(folder)
    ToyProcessor(hf.Qwen2VLImageProcessor(), tokenizer, _TEMPLATE).save_pretrained(folder)


if __name__ == "__main__":
    save(sys.argv[1])
