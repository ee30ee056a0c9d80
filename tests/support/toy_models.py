"""Model folders at toy size: the real classes and processors, with random weights and nothing downloaded."""

import torch
import transformers as hf
from tokenizers import Tokenizer, decoders, models, pre_tokenizers

FAMILIES = ("qwen2_vl", "qwen2_5_vl", "qwen3_vl", "qwen3_5", "gemma4", "llava", "internvl", "mllama")
CONTEXT = 1024

_TEMPLATE = (
    "{% for message in messages %}<|im_start|>{{ message.role }}\n"
    "{% for part in message.content %}"
    "{% if part.type == 'image' %}PICTURE{% else %}{{ part.text }}{% endif %}"
    "{% endfor %}<|im_end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)
_VISION = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2}


def build(family, folder):
    config, processor = _BUILDERS[family]()
    torch.manual_seed(0)
    model = hf.AutoModelForImageTextToText.from_config(config)
    with torch.no_grad():
        # At the usual scale attention is nearly uniform, and wrong positions would go unnoticed.
        for name, weight in model.named_parameters():
            if weight.dim() == 2:
                weight.normal_(std=1.5 * weight.shape[1] ** -0.5)
            elif name.endswith("_gate"):  # Mllama starts with its picture shut out
                weight.fill_(1)
            elif name.endswith("A_log"):  # linear attention would forget within a token or two
                weight.fill_(-4)
            elif name.endswith("conv1d.weight"):
                weight.normal_(std=0.5)
    model.save_pretrained(folder)
    processor.save_pretrained(folder)
    return folder


def adapter(base, folder, *, seed=1, prepare=lambda model: None, **options):
    """Saves a LoRA with random weights, and returns the model as PEFT itself runs it."""
    import peft

    model = hf.AutoModelForImageTextToText.from_pretrained(base, dtype=torch.float32)
    torch.manual_seed(seed)
    prepare(model)
    options.setdefault("target_modules", r".*(language|text)_model.*\.(q|v|down)_proj")
    tuned = peft.get_peft_model(model, peft.LoraConfig(r=4, **options))
    with torch.no_grad():
        for weight in tuned.parameters():
            if weight.requires_grad:
                weight.add_(torch.randn_like(weight), alpha=0.1)
    tuned.save_pretrained(folder)
    return tuned.eval()


def _tokenizer(**named):
    """One token a byte, so that every kanji spans three."""
    alphabet = sorted(pre_tokenizers.ByteLevel.alphabet())
    core = Tokenizer(models.BPE({character: id_ for id_, character in enumerate(alphabet)}, []))
    core.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    core.decoder = decoders.ByteLevel()
    return hf.PreTrainedTokenizerFast(
        tokenizer_object=core,
        bos_token="<|im_start|>",
        eos_token="<|im_end|>",
        pad_token="<|pad|>",
        extra_special_tokens=named,
    )


def _text(tokenizer, **more):
    return {
        "vocab_size": 272,
        "hidden_size": 64,
        "intermediate_size": 128,
        "num_hidden_layers": 2,
        "num_attention_heads": 4,
        "num_key_value_heads": 2,
        "max_position_embeddings": CONTEXT,
        "bos_token_id": tokenizer.bos_token_id,
        "eos_token_id": tokenizer.eos_token_id,
        "pad_token_id": tokenizer.pad_token_id,
        **more,
    }


def _qwen(config_class, processor_class, video_class, vision, **text):
    tokenizer = _tokenizer(
        image_token="<|image_pad|>",
        video_token="<|video_pad|>",
        vision_start_token="<|vision_start|>",
        vision_end_token="<|vision_end|>",
    )
    rope = {"rope_type": "default", "rope_theta": 100.0, "mrope_section": [2, 3, 3]}
    config = config_class(
        text_config=_text(tokenizer, rope_parameters=rope, **text),
        vision_config={"depth": 2, "num_heads": 2, "patch_size": 14, **vision},
        image_token_id=tokenizer.image_token_id,
        video_token_id=tokenizer.video_token_id,
        vision_start_token_id=tokenizer.vision_start_token_id,
        vision_end_token_id=tokenizer.vision_end_token_id,
    )
    return config, processor_class(
        image_processor=hf.Qwen2VLImageProcessor(),
        tokenizer=tokenizer,
        video_processor=video_class(),
        chat_template=_TEMPLATE.replace("PICTURE", "<|vision_start|><|image_pad|><|vision_end|>"),
    )


def _qwen2_vl():
    vision = {"embed_dim": 32, "hidden_size": 64}
    return _qwen(hf.Qwen2VLConfig, hf.Qwen2VLProcessor, hf.Qwen2VLVideoProcessor, vision)


def _qwen2_5_vl():
    vision = {"hidden_size": 32, "intermediate_size": 64, "out_hidden_size": 64, "fullatt_block_indexes": [1]}
    return _qwen(hf.Qwen2_5_VLConfig, hf.Qwen2_5_VLProcessor, hf.Qwen2VLVideoProcessor, vision)


def _qwen3_vl():
    vision = {
        "hidden_size": 32,
        "intermediate_size": 64,
        "out_hidden_size": 64,
        "num_position_embeddings": 16,
        "deepstack_visual_indexes": [0],
    }
    return _qwen(hf.Qwen3VLConfig, hf.Qwen3VLProcessor, hf.Qwen3VLVideoProcessor, vision, head_dim=16)


def _qwen3_5():
    vision = {
        "hidden_size": 32,
        "intermediate_size": 64,
        "out_hidden_size": 64,
        "num_position_embeddings": 16,
    }
    return _qwen(
        hf.Qwen3_5Config,
        hf.Qwen3VLProcessor,
        hf.Qwen3VLVideoProcessor,
        vision,
        head_dim=64,  # a quarter of it rotates
        num_hidden_layers=4,
        layer_types=["linear_attention", "full_attention"] * 2,
        linear_key_head_dim=16,
        linear_value_head_dim=16,
        linear_num_key_heads=2,
        linear_num_value_heads=4,
    )


def _gemma4(**text):
    """Like the E2B: windows shorter than a picture, shared keys, per-layer embeddings and capped logits."""
    tokenizer = _tokenizer(
        image_token="<|image|>",
        boi_token="<|image>",
        eoi_token="<image|>",
        audio_token="<|audio|>",
        boa_token="<|audio>",
        eoa_token="<audio|>",
    )
    processor = hf.Gemma4Processor(
        feature_extractor=hf.Gemma4AudioFeatureExtractor(),
        image_processor=hf.Gemma4ImageProcessor(patch_size=4, pooling_kernel_size=2),
        tokenizer=tokenizer,
        video_processor=hf.Gemma4VideoProcessor(),
        chat_template=_TEMPLATE.replace("PICTURE", "<|image|>"),
    )
    text = _text(
        tokenizer,
        num_hidden_layers=4,
        layer_types=["sliding_attention", "full_attention"] * 2,
        num_kv_shared_layers=2,
        sliding_window=24,
        head_dim=16,
        global_head_dim=32,
        vocab_size_per_layer_input=272,
        hidden_size_per_layer_input=16,
        final_logit_softcapping=3.0,
        **text,
    )
    vision = {**_VISION, "num_key_value_heads": 2, "head_dim": 16, "position_embedding_size": 128}
    config = hf.Gemma4Config(
        text_config=text,
        vision_config={**vision, "patch_size": 4, "pooling_kernel_size": 2},
        image_token_id=tokenizer.image_token_id,
        video_token_id=processor.video_token_id,
        audio_token_id=tokenizer.audio_token_id,
    )
    return config, processor


def _llava():
    tokenizer = _tokenizer(image_token="<image>")
    config = hf.LlavaConfig(
        text_config=_text(tokenizer, model_type="llama"),
        vision_config={"model_type": "clip_vision_model", "image_size": 56, "patch_size": 14, **_VISION},
        image_token_index=tokenizer.image_token_id,
        image_seq_length=16,
    )
    return config, hf.LlavaProcessor(
        image_processor=hf.CLIPImageProcessor(size={"shortest_edge": 56}, crop_size=56),
        tokenizer=tokenizer,
        patch_size=14,
        vision_feature_select_strategy="default",
        num_additional_image_tokens=1,
        chat_template=_TEMPLATE.replace("PICTURE", "<image>\n"),
    )


def _internvl():
    tokenizer = _tokenizer(
        start_image_token="<img>",
        end_image_token="</img>",
        context_image_token="<IMG_CONTEXT>",
        video_token="<video>",
    )
    config = hf.InternVLConfig(
        text_config=_text(tokenizer, model_type="qwen2"),
        vision_config={"image_size": [56, 56], **_VISION},
        image_token_id=tokenizer.context_image_token_id,
        image_seq_length=4,
        tie_word_embeddings=False,
    )
    return config, hf.InternVLProcessor(
        image_processor=hf.GotOcr2ImageProcessor(size={"height": 56, "width": 56}),
        tokenizer=tokenizer,
        video_processor=hf.InternVLVideoProcessor(),
        image_seq_length=4,
        chat_template=_TEMPLATE.replace("PICTURE", "<IMG_CONTEXT>\n"),
    )


def _idefics3(**vision):
    tokenizer = _tokenizer(image_token="<image>")
    places = [f"<row_{row}_col_{column}>" for row in range(1, 7) for column in range(1, 7)]
    tokenizer.add_tokens(["<fake_token_around_image>", "<global-img>", *places], special_tokens=True)
    config = hf.Idefics3Config(
        text_config=_text(tokenizer, model_type="llama", vocab_size=320),
        vision_config={"image_size": 56, "patch_size": 7, **_VISION, **vision},
        image_token_id=tokenizer.image_token_id,
        pad_token_id=tokenizer.pad_token_id,
    )
    return config, hf.Idefics3Processor(
        image_processor=hf.Idefics3ImageProcessor(
            size={"longest_edge": 168}, max_image_size={"longest_edge": 56}
        ),
        tokenizer=tokenizer,
        image_seq_len=16,
        chat_template=_TEMPLATE.replace("PICTURE", "<image>"),
    )


def _mllama():
    tokenizer = _tokenizer(image_token="<|image|>")
    config = hf.MllamaConfig(
        text_config=_text(tokenizer, num_hidden_layers=3, cross_attention_layers=[1]),
        vision_config={
            **_VISION,
            "image_size": 56,
            "num_global_layers": 1,
            "intermediate_layers_indices": [0],
            "vision_output_dim": 64,
        },
        image_token_index=tokenizer.image_token_id,
    )
    return config, hf.MllamaProcessor(
        image_processor=hf.MllamaImageProcessor(size={"height": 56, "width": 56}),
        tokenizer=tokenizer,
        chat_template=_TEMPLATE.replace("PICTURE", "<|image|>"),
    )


_BUILDERS = {
    "qwen2_vl": _qwen2_vl,
    "qwen2_5_vl": _qwen2_5_vl,
    "qwen3_vl": _qwen3_vl,
    "qwen3_5": _qwen3_5,
    "gemma4": _gemma4,
    "gemma4_large": lambda: _gemma4(use_bidirectional_attention="vision"),
    "llava": _llava,
    "internvl": _internvl,
    "idefics3": _idefics3,
    "idefics3_wide": lambda: _idefics3(hidden_size=64),  # enough for the 8-bit decoder
    "mllama": _mllama,
}
