"""Loading weights at the chosen precision, with the vision tower left unquantized."""

import importlib
import logging
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import torch
import transformers
from accelerate import init_empty_weights  # type: ignore[import-untyped]
from torch import nn

from arena.errors import ArenaError
from arena.models.device import DeviceKind
from arena.models.folders import ADAPTER_CONFIG
from arena.models.local import kernels
from arena.models.local.adapters import Adapter
from arena.models.local.families import FAMILIES, Family
from arena.models.local.fused_attention import prefer_fused_attention
from arena.models.local.kept_weights import KeptWeights
from arena.models.local.memory import release_memory
from arena.models.local.options import LoadOptions

# A pinned environment may hold transformers 4, which names several things differently.
OLD_TRANSFORMERS = transformers.__version__.startswith("4.")
# The tower, and the projector that carries its features into the language model.
_VISION = re.compile(r"vis(ual|ion)|image_|connector|projector|resampler|^mlp1$|^aligner$")
_QUANTIZED = {"Linear4bit", "Linear8bitLt", "Int8Linear", "Int8Part", "WeightOnlyInt8Linear"}
_TILE_OUTPUTS, _TILE_INPUTS = 32, 64  # of bitsandbytes' nf4 kernel for processors with bfloat16


@dataclass(frozen=True)
class LoadedModel:
    model: Any
    processor: Any
    family: Family
    method: str
    runtime: str
    picture_tokens: int


class _UnfitForOurLayers(Exception):
    pass


def load(options: LoadOptions, kept: KeptWeights | None = None) -> LoadedModel:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    logging.getLogger("bitsandbytes").setLevel(logging.ERROR)  # its int8 warns of a cast in every layer
    if options.device == "cuda":
        prefer_fused_attention()
    with suppress(_UnfitForOurLayers):
        return _load(options, kept)
    release_memory()
    return _load(replace(options, native_int8=False))


def _load(options: LoadOptions, kept: KeptWeights | None = None) -> LoadedModel:
    spec, folder = options.spec, str(options.folder)
    remote = {"trust_remote_code": spec.entry.remote_code}
    config = _read_config(options)
    family = FAMILIES.get(config.model_type, Family())
    auto = _auto_class(spec.entry.remote_code, config)
    adapter = Adapter(options.adapter, spec.name) if options.adapter else None
    # Our layers replace plain nn.Linear. transformers itself applies an adapter that lies in a whole model.
    plain = not (hasattr(config, "quantization_config") or (options.folder / ADAPTER_CONFIG).exists())
    own_layers = options.device == "cpu" and plain
    native_int8 = own_layers and spec.quantization == "int8" and options.native_int8 and options.own_kernels
    if adapter and not (native_int8 or spec.quantization == "none"):
        own_layers = False  # over bitsandbytes it stays unmerged, and reads nn.Linear's weights
    dtype = _compute_type(options)
    arguments: dict[str, Any] = {"device_map": options.device, **remote}
    if spec.quantization != "none" and not native_int8:
        with init_empty_weights():
            skeleton = auto.from_config(config, **remote)
        arguments["quantization_config"] = _bitsandbytes(spec.quantization, skeleton, dtype, adapter)
    # Weights that are about to be replaced stay as saved, so the whole model is never held in float32.
    arguments["torch_dtype" if OLD_TRANSFORMERS else "dtype"] = "auto" if native_int8 else dtype
    if not OLD_TRANSFORMERS:
        arguments["use_kernels"] = False  # on CUDA it would fetch code from the Hub, and fail offline
    model = auto.from_pretrained(folder, **arguments).eval()
    processor = transformers.AutoProcessor.from_pretrained(folder, **remote)
    exact_in_bfloat16 = model.dtype == torch.bfloat16  # said of the tower's weights
    if adapter:
        if native_int8 and any(map(is_vision, adapter.tensor_names)):
            exact_in_bfloat16 = False
            _widen_tower(model)
        adapter.attach(model, merge=own_layers)
        processor = adapter.processor(processor, **remote)

    compute = str(dtype).removeprefix("torch.")
    method = _method(options, dtype)
    if native_int8:
        method, compute = _to_native_int8(
            model, family.reusable, exact_in_bfloat16, kept or KeptWeights(options)
        )
    elif own_layers and options.own_kernels and family.reusable and kernels.has_onednn():
        kernels.replace_linears(model, lambda _, linear: kernels.PackedLinear(linear, torch.float32))
    check_quantization(model, spec.quantization)
    _limit_repacking(model)
    runtime = f"{options.device}, {compute}, transformers {transformers.__version__}"
    return LoadedModel(model, processor, family, method, runtime, spec.entry.picture_tokens)


def _read_config(options: LoadOptions) -> Any:
    spec = options.spec
    try:
        config = transformers.AutoConfig.from_pretrained(
            options.folder, trust_remote_code=spec.entry.remote_code
        )
    except ValueError as error:
        if "trust_remote_code" not in str(error):
            raise
        raise ArenaError(
            "{model} runs code from its own repository. To allow that, give it a table in arena.toml "
            "with remote_code = true, and list it in allow_remote_code.",
            model=spec.name,
        ) from error
    if hasattr(config, "quantization_config") and spec.quantization != "none":
        raise ArenaError("{model} is already quantized. Load it as saved, with :none.", model=spec.name)
    return config


def _auto_class(remote_code: bool, config: Any) -> Any:
    if remote_code and "AutoModelForCausalLM" in getattr(config, "auto_map", {}):
        return transformers.AutoModelForCausalLM
    for name in ("AutoModelForImageTextToText", "AutoModelForVision2Seq"):
        auto = getattr(transformers, name, None)
        if auto and (type(config) in auto._model_mapping or name in getattr(config, "auto_map", {})):
            return auto
    raise ArenaError("This is a '{kind}' model, which does not take pictures.", kind=config.model_type)


def _compute_type(options: LoadOptions) -> torch.dtype:
    if options.compute_type and options.device != "cpu":
        chosen: torch.dtype = getattr(torch, options.compute_type)
        return chosen
    return _usual_type(options.device)


def _usual_type(device: DeviceKind) -> torch.dtype:
    if device == "cpu":
        return torch.float32
    if device == "mps":
        return torch.bfloat16 if torch.backends.mps.is_macos_or_newer(14, 0) else torch.float16
    return torch.bfloat16 if torch.cuda.is_bf16_supported(including_emulation=False) else torch.float16


def _method(options: LoadOptions, dtype: torch.dtype) -> str:
    """It enters stored ids, so beside bitsandbytes it names only a compute type that is not the usual one."""
    compute = str(dtype).removeprefix("torch.")
    if options.spec.quantization == "none":
        return compute
    return "bitsandbytes" if dtype == _usual_type(options.device) else f"bitsandbytes-{compute}"


def is_vision(module_name: str) -> bool:
    return any(_VISION.search(part) for part in module_name.split("."))


def _bitsandbytes(quantization: str, skeleton: nn.Module, dtype: torch.dtype, adapter: Adapter | None) -> Any:
    if OLD_TRANSFORMERS:
        # Release 4 refuses a CPU without Intel's extension, which bitsandbytes no longer needs.
        integration = importlib.import_module("transformers.integrations.bitsandbytes")
        vars(integration)["is_ipex_available"] = lambda: True
    # Skip lists fail silently unless they give full names, and any list drops the head's default protection.
    linears = [name for name, module in skeleton.named_modules() if isinstance(module, nn.Linear)]
    whole = [name for name in linears if name.endswith("lm_head") or (adapter and adapter.replaces(name))]
    return transformers.BitsAndBytesConfig(
        load_in_4bit=quantization == "nf4",
        load_in_8bit=quantization == "int8",
        bnb_4bit_quant_type="nf4",
        bnb_4bit_compute_dtype=dtype,
        llm_int8_skip_modules=[name for name in linears if is_vision(name) or name in whole],
    )


def _limit_repacking(model: nn.Module) -> None:
    """On a processor with bfloat16, bitsandbytes repacks each nf4 layer for a faster kernel on first use.

    That raises unless the layer is a whole number of the kernel's tiles, which some of Qwen3.5's are
    not. And an adapter that reads the weights under it, as DoRA does, would find them scrambled.
    """
    modules: dict[str, Any] = dict(model.named_modules())
    for name, layer in modules.items():
        if getattr(layer, "support_avx512bf16_for_cpu", False):
            fits = layer.out_features % _TILE_OUTPUTS == 0 and layer.in_features % _TILE_INPUTS == 0
            layer.support_avx512bf16_for_cpu = fits and not name.endswith(".base_layer")


def _widen_tower(model: nn.Module) -> None:
    for name, weight in model.named_parameters():
        if is_vision(name):
            weight.data = weight.data.float()


def _to_native_int8(model: Any, tried: bool, exact_in_bfloat16: bool, kept: KeptWeights) -> tuple[str, str]:
    """Convert in place; returns the method's name and a description of the compute types.

    A family that was not `tried` may read a layer's weights directly, which ours do not keep. So its
    tower is left alone, and its language model must pass a trial.
    """
    onednn = kernels.has_onednn()
    tower = torch.bfloat16 if tried and exact_in_bfloat16 and kernels.has_native_bfloat16() else torch.float32

    def convert(name: str, linear: nn.Linear) -> nn.Module:
        if is_vision(name):
            return kernels.PackedLinear(linear, tower) if onednn and tried else linear
        return kept.layer(name, [linear]) if onednn else kernels.WeightOnlyInt8Linear(linear)

    if onednn and tried and not OLD_TRANSFORMERS:
        kernels.join_siblings(model.get_decoder(), kept.layer)
    kernels.replace_linears(model, convert)
    kept.save()
    _widen_the_rest(model)
    if not tried:
        try:
            with torch.inference_mode():
                model.generate(input_ids=torch.tensor([[1, 2]]), min_new_tokens=2, max_new_tokens=2)
        except Exception as error:  # whatever its own code raises
            raise _UnfitForOurLayers from error
    return ("onednn" if onednn else "torch-weight-only"), f"{str(tower).removeprefix('torch.')} tower"


def _widen_the_rest(model: nn.Module) -> None:
    """To float32, but for Gemma's per-layer embeddings: they are half of it, and are only looked up."""
    tables = {name: m for name, m in model.named_modules() if name.endswith(".embed_tokens_per_layer")}
    for name in tables:
        model.set_submodule(name, nn.Identity())
    nn.Module.float(model)
    for name, table in tables.items():
        table.register_forward_hook(lambda _, __, rows: rows.float())
        model.set_submodule(name, table)


def check_quantization(model: nn.Module, quantization: str) -> None:
    """Look at what was really converted, since a quantized tower answers nonsense without any error."""
    if quantization == "none":
        return
    modules = dict(model.named_modules())
    converted = [name for name, module in modules.items() if type(module).__name__ in _QUANTIZED]
    if not any(map(is_vision, modules)):
        raise ArenaError("This model's vision tower could not be told apart. Load it with :none.")
    if touched := [name for name in converted if is_vision(name)]:
        raise ArenaError(
            "The vision tower was quantized ({layer}). Load this model with :none.", layer=touched[0]
        )
    if not converted:
        raise ArenaError("No layer of this model could be quantized. Load it with :none.")
