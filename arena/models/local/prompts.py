"""From a request to a model's inputs, through its own chat template and processor."""

import re
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

from PIL import Image

from arena.errors import ArenaError, first_line
from arena.models.local.loading import LoadedModel
from arena.models.local.picture_input import Sight
from arena.models.local.places import Places
from arena.models.local.system_role import SystemForm, system_form, system_message
from arena.models.local.vocabulary import Vocabulary
from arena.models.messages import ChatMessage, chat_messages
from arena.models.protocol import Request
from evaluators.reasoning import opens_reasoning

_SARASHINA_PICTURE = "<|prefix|><|file|><|suffix|>"


class Prompter:
    def __init__(self, loaded: LoadedModel, style: str) -> None:
        self._processor = processor = loaded.processor
        self._layout = loaded.family.layout
        self.sight = Sight(processor, loaded.family, loaded.picture_tokens)
        self._style = style
        self._can_switch = "enable_thinking" in str(getattr(processor, "chat_template", ""))
        self._device, self._dtype = loaded.model.device, loaded.model.dtype
        self._image_token = str(getattr(processor, "image_token", ""))
        placeholders = {self._image_token, str(getattr(processor, "video_token", ""))}
        if style == "sarashina2":
            placeholders.update(re.findall("<.*?>", _SARASHINA_PICTURE))
        self.vocabulary = Vocabulary(processor.tokenizer, placeholders)
        config = loaded.model.config.get_text_config()
        self._context: int = getattr(config, "max_position_embeddings", None) or 2**31
        self._system_forms: dict[bool, SystemForm | None] = {}  # with a picture and without: Llama's differ

    def render(self, request: Request) -> str:
        turns = [self.vocabulary.as_text(turn) for turn in request.turns]
        system, pictured = self.vocabulary.as_text(request.system or ""), request.picture is not None
        form = self._system_form(pictured) if system else None
        if system and form is None:  # without a system role, it opens the first question
            turns[0] = f"{system}\n\n{turns[0]}"
        messages = [*([system_message(system, form)] if form else []), *self._messages(turns, pictured)]
        text = self._apply_template(messages, reasoning=bool(request.reasoning))
        if self._style == "sarashina2":  # its template writes the placeholder whatever it is given
            before, found, after = text.partition(_SARASHINA_PICTURE)
            text = before + (found if request.picture else "") + after.replace(_SARASHINA_PICTURE, "")
        return text

    def _messages(self, turns: list[str], pictured: bool) -> list[ChatMessage]:
        in_parts = self._style == "parts"
        picture = {"type": "image"} if in_parts and pictured else None
        return chat_messages(turns, picture, always_parts=in_parts)

    def _apply_template(self, messages: list[ChatMessage], *, reasoning: bool = False) -> str:
        switch = {"enable_thinking": reasoning} if self._can_switch else {}
        text: str = self._processor.apply_chat_template(
            messages, add_generation_prompt=True, tokenize=False, **switch
        )
        return text

    def _system_form(self, pictured: bool) -> SystemForm | None:
        if pictured not in self._system_forms:
            self._system_forms[pictured] = system_form(self._apply_template, self._messages(["?"], pictured))
        return self._system_forms[pictured]

    def starts_by_reasoning(self, request: Request) -> bool:
        """Whether the template opens the block, in which case the model writes only its closing tag."""
        opened = opens_reasoning(self.render(request))
        if request.reasoning and not (opened or self._can_switch):
            raise ArenaError("This model's template has no switch for reasoning. Use the model without it.")
        return opened

    def split(self, request: Request) -> tuple[list[int], list[int]]:
        """The prompt's tokens up to the picture's placeholder, and after it. The picture is not opened."""
        text, tokenizer = self.render(request), self._processor.tokenizer
        ids = tokenizer(text, add_special_tokens=self._needs_start(text))["input_ids"]
        cut = ids.index(tokenizer.convert_tokens_to_ids(self._image_token)) + 1 if request.picture else 0
        return ids[:cut], ids[cut:]

    def token_looked_at(self, request: Request) -> int:
        """The last token of the phrase in `looks_at`, counted from the prompt's end."""
        assert request.looks_at
        text, question, as_text = self.render(request), request.turns[-1], self.vocabulary.as_text
        end = text.rindex(as_text(question)) + len(as_text(question[: request.looks_at[1]]))
        offsets = self._processor.tokenizer(text, add_special_tokens=False, return_offsets_mapping=True)
        return -1 - sum(start >= end for start, _ in offsets["offset_mapping"])

    def places(self, picture: Path, inputs: Any) -> Places | None:
        if self._layout is None:
            return None
        placeholder = self._processor.tokenizer.convert_tokens_to_ids(self._image_token)
        positions = (inputs["input_ids"][0] == placeholder).nonzero()[:, 0].cpu()
        with Image.open(picture) as image:
            return self._layout(self._processor, inputs, positions, image.size)

    def joins_from_parts(self) -> bool:
        """Whether the question follows the picture, and the processor leaves its tokens as they are."""
        with tempfile.TemporaryDirectory() as folder:
            picture = Path(folder, "blank.png")
            Image.new("RGB", (64, 64)).save(picture)
            request = Request(("What is this?",), picture)
            try:
                (head, text), (other_head, _) = self.split(request), self.split(Request(("Why?",), picture))
            except ValueError:  # the placeholder is not a token
                return False
            return head == other_head and self.inputs(request)["input_ids"][0, -len(text) :].tolist() == text

    def inputs(self, request: Request) -> Any:
        text = self.render(request)
        options: dict[str, Any] = {"return_tensors": "pt", "add_special_tokens": self._needs_start(text)}
        words = self._processor.tokenizer([text], return_token_type_ids=False, **options)
        if request.picture is None:
            return words.to(self._device)
        try:
            run = partial(self._processor, text=[text], **options)
            inputs = self.sight.process(request.picture, request.detail, run, words["input_ids"].shape[1])
        except (OSError, ValueError) as error:  # a lost file, or a shape that the processor refuses
            raise ArenaError(
                "This model cannot read the picture: {cause}", cause=first_line(error)
            ) from error
        return inputs.to(self._device, self._dtype)

    def room_after(self, prompt_tokens: int, request: Request) -> int:
        """How many tokens may be written after a prompt of this length."""
        if prompt_tokens >= self._context:
            raise ArenaError(
                "The conversation is {tokens} tokens long, and this model reads at most {limit}. "
                "Shorten it, or use low detail.",
                tokens=prompt_tokens,
                limit=self._context,
            )
        return min(request.decoding.max_tokens, self._context - prompt_tokens)

    def _needs_start(self, text: str) -> bool:
        start = self._processor.tokenizer.bos_token
        return not (start and text.startswith(start))
