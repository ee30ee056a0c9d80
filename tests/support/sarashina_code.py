"""Remote code with Sarashina's layout, for transformers 4: Qwen2-VL's tower, a norm and a Llama."""

from torch import nn
from transformers import (
    BatchFeature,
    GenerationMixin,
    LlamaConfig,
    LlamaForCausalLM,
    PretrainedConfig,
    PreTrainedModel,
    ProcessorMixin,
)
from transformers.models.qwen2_vl.configuration_qwen2_vl import Qwen2VLVisionConfig
from transformers.models.qwen2_vl.modeling_qwen2_vl import Qwen2VisionTransformerPretrainedModel

PLACEHOLDER = "<|file|>"


class ToyConfig(PretrainedConfig):
    model_type = "sarashina2_vision"

    def __init__(self, vision_config=None, text_config=None, image_token_index=0, **others):
        self.vision_config = Qwen2VLVisionConfig(**vision_config or {})
        self.text_config = LlamaConfig(**text_config or {})
        self.image_token_index = image_token_index
        super().__init__(**others)


class ToyModel(PreTrainedModel, GenerationMixin):
    config_class = ToyConfig
    _supports_cache_class = _supports_sdpa = True

    def __init__(self, config):
        super().__init__(config)
        self.visual = Qwen2VisionTransformerPretrainedModel._from_config(config.vision_config)
        self.norm = nn.LayerNorm(config.text_config.hidden_size)
        self.llm = LlamaForCausalLM._from_config(config.text_config)

    def get_input_embeddings(self):
        return self.llm.get_input_embeddings()

    def get_output_embeddings(self):
        return self.llm.get_output_embeddings()

    def forward(
        self,
        input_ids,
        attention_mask=None,
        past_key_values=None,
        pixel_values=None,
        image_grid_thw=None,
        **others,
    ):
        embedded = self.get_input_embeddings()(input_ids)
        if (places := input_ids == self.config.image_token_index).any():
            embedded[places] = self.norm(self.visual(pixel_values, grid_thw=image_grid_thw))
        others.pop("inputs_embeds", None)
        return self.llm(
            inputs_embeds=embedded, attention_mask=attention_mask, past_key_values=past_key_values, **others
        )


class ToyProcessor(ProcessorMixin):
    attributes = ("image_processor", "tokenizer")
    valid_kwargs = ("chat_template",)
    image_processor_class = "Qwen2VLImageProcessor"
    tokenizer_class = "PreTrainedTokenizerFast"

    def __init__(self, image_processor, tokenizer, chat_template=None, **_):
        super().__init__(image_processor, tokenizer, chat_template=chat_template)

    def __call__(self, images, text, return_tensors=None, **options):
        pictures = self.image_processor(images=images, return_tensors=return_tensors)
        count = int(pictures["image_grid_thw"].prod()) // self.image_processor.merge_size**2
        text = [each.replace(PLACEHOLDER, PLACEHOLDER * count) for each in text]
        words = self.tokenizer(text, return_tensors=return_tensors, return_token_type_ids=False, **options)
        return BatchFeature({**words, **pictures})
