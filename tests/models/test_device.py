"""Machines are played by a script called nvidia-smi, a module called torch, and a folder like sysfs."""

import json
import sys

import pytest

from arena.config.settings import Settings
from arena.errors import ArenaError
from arena.models import catalog, device
from arena.models.device import GB, find_device, require_libraries
from tests.support.comparisons import command

pytestmark = pytest.mark.skipif(
    sys.platform == "win32", reason="the stand-in for nvidia-smi is a shell script"
)
TORCH = """
from types import SimpleNamespace as Named
print("a library's greeting")
__version__, version = "2.14.1{build}", Named(cuda={cuda!r})
def _step(error, result):
    if error:
        raise RuntimeError(error)
    return result
CARDS = {cards!r}  # the generation of each, and its free GB
cuda = Named(
    device_count=lambda: len(CARDS),
    get_device_properties=lambda n: _step({on_opening!r}, Named(total_memory=12 * 10**9, major=CARDS[n][0])),
    mem_get_info=lambda n: (CARDS[n][1] * 10**9, 12 * 10**9),
)
mps = Named(recommended_max_memory=lambda: 11 * 10**9)
ones = lambda *_, **__: _step({on_adding!r}, Named(add=lambda _: Named(item=lambda: 2)))
"""


def torch_that(build="", cuda="13.0", on_opening="", on_adding="", cards=((8, 11),)):
    return TORCH.format(build=build, cuda=cuda, on_opening=on_opening, on_adding=on_adding, cards=cards)


@pytest.fixture
def machine(tmp_path, monkeypatch):
    def make(torch="", driver="echo NVIDIA GeForce RTX 4070", pci=("0x8086", "0x030000")):
        (folder := tmp_path / "machine/pci/0000").mkdir(parents=True)
        for name, value in zip(("vendor", "class"), pci, strict=True):
            (folder / name).write_text(f"{value}\n")
        (tmp_path / "machine/torch.py").write_text(torch)
        if driver:
            (tmp_path / "machine/nvidia-smi").write_text(f"#!/bin/sh\n{driver}\n")
            (tmp_path / "machine/nvidia-smi").chmod(0o755)
        monkeypatch.setattr(device, "_PCI_DEVICES", folder.parent)
        monkeypatch.setenv("PATH", str(tmp_path / "machine"))
        monkeypatch.setenv("PYTHONPATH", str(tmp_path / "machine"), prepend=":")
        return find_device.__wrapped__()

    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    return make


def test_a_card_counts_for_what_is_free(machine):
    assert machine(torch_that()) == device.Device("cuda", 11 * GB, None, {0: 11 * GB})


@pytest.mark.parametrize(
    ("torch", "free"),
    [(torch_that(cards=[(8, 3)]), 3), (torch_that(on_adding="CUDA error: out of memory"), 0)],
)
def test_a_card_that_works_is_used_even_while_it_is_full(machine, torch, free):
    found = machine(torch)
    assert (found.kind, found.memory) == ("cuda", free * GB)
    assert f"only the {free}.0 GB of 12.0 GB" in found.warning


def test_cards_of_another_generation_are_left_out(machine):
    found = machine(torch_that(cards=[(8, 2), (6, 12), (8, 10)]))
    assert (found.cards, found.warning) == ({0: 2 * GB, 2: 10 * GB}, None)


@pytest.fixture
def mac(machine, monkeypatch, tmp_path):
    monkeypatch.setattr(device.platform, "system", lambda: "Darwin")
    monkeypatch.setattr(device.platform, "machine", lambda: "arm64")
    monkeypatch.setattr(device, "user_cache_path", lambda *_, **__: tmp_path / "cache")
    return machine


def test_a_mac_asks_torch_only_once(mac, tmp_path):
    assert mac(torch_that(), driver=None) == device.Device("mps", 11 * GB)
    (tmp_path / "machine/torch.py").write_text("raise SystemExit(1)")
    assert find_device.__wrapped__() == device.Device("mps", 11 * GB)


def test_a_mac_whose_gpu_fails_uses_its_cpu(mac):
    found = mac(torch_that(on_adding="MPS backend is not supported"), driver=None)
    assert found.kind == "cpu"
    assert "torch said: RuntimeError: MPS backend is not supported" in found.warning


def test_a_setting_chooses_the_cpu(machine, home, monkeypatch):
    monkeypatch.setattr(catalog, "find_device", lambda: machine(torch_that()))
    assert catalog.Catalog(Settings(device="cpu"), home).device.kind == "cpu"
    assert catalog.Catalog(Settings(), home).device.kind == "cuda"


@pytest.mark.parametrize(
    ("torch", "told"),
    [
        (torch_that("+cpu", None, "not compiled with CUDA"), "torch 2.14.1+cpu was built without CUDA"),
        (torch_that(on_opening="The NVIDIA driver is too old"), "torch said: The NVIDIA driver is too old"),
        (torch_that(on_adding="no kernel image is available"), "torch said: no kernel image"),
        ("raise OSError('c10.dll is missing')", "torch said: OSError: c10.dll is missing"),
    ],
    ids=["cpu build", "old driver", "old card", "broken"],
)
def test_a_card_that_torch_cannot_use_is_named_with_the_remedy(machine, torch, told):
    found = machine(torch)
    assert found.kind == "cpu"
    for part in (told, "RTX 4070", "pytorch.org/get-started"):
        assert part in str(found.warning)


@pytest.mark.parametrize("driver", [None, "exit 9"])
def test_a_card_without_a_driver(machine, driver):
    assert "Install NVIDIA's driver" in str(machine(driver=driver, pci=("0x10de", "0x030200")).warning)


def test_no_card_and_a_hidden_one_need_no_warning(machine, monkeypatch):
    assert machine(driver="exit 9", pci=("0x10de", "0x0c0330")).warning is None  # NVIDIA's USB controller
    monkeypatch.setattr(device, "_card_name", lambda _: "NVIDIA T4")
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    found = find_device.__wrapped__()
    assert (found.kind, found.warning) == ("cpu", None)


def test_the_command_says_so_too(machine):
    machine(torch_that("+cpu", None, "not compiled with CUDA"))
    assert "without CUDA" in json.loads(command("models", "--json").stdout)["device_warning"]


def test_a_library_without_a_wheel(monkeypatch):
    monkeypatch.setitem(sys.modules, "bitsandbytes", None)
    require_libraries("mine:int8", bitsandbytes=False)
    with pytest.raises(ArenaError, match="mine:nf4 needs bitsandbytes"):
        require_libraries("mine:nf4", bitsandbytes=True)
    monkeypatch.setitem(sys.modules, "torch", None)
    assert "only hosted models" in str(find_device.__wrapped__().warning)
    with pytest.raises(ArenaError, match="only hosted models"):
        require_libraries("mine:int8", bitsandbytes=False)
