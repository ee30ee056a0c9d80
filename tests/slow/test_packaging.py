"""Each install goes into a new environment that borrows this one's libraries, but not its checkout."""

import shutil
import site
import subprocess
import sys
import venv
from pathlib import Path

import pytest

from scripts.bench.page_client import PageClient
from tests.support.deployments import deployed, outside

ROOT = Path(__file__).parents[2]
PACKAGES = ("arena", "evaluators")


def run(*command, cwd):
    result = subprocess.run(list(map(str, command)), cwd=cwd, env=outside(), capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


def files_of(folder):
    """By where an install keeps them."""
    places = {package: folder / package for package in PACKAGES} | {"arena/assets": folder / "assets"}
    return {
        place / path.relative_to(root): path.read_bytes()
        for place, root in places.items()
        for path in root.rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """The working tree as a repository, so that uncommitted changes are tested too."""
    folder = tmp_path_factory.mktemp("source")
    for package in (*PACKAGES, "assets"):
        shutil.copytree(ROOT / package, folder / package)
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    run("git", "init", cwd=folder)
    run("git", "add", ".", cwd=folder)
    run("git", "-c", "user.name=Test", "-c", "user.email=test@example.org", "commit", "-m", "All", cwd=folder)
    return folder


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_an_install_runs_from_another_folder(way, source, tmp_path, chat, home):
    wanted = f"git+{source.as_uri()}"
    if way == "wheel":
        run(sys.executable, "-m", "pip", "wheel", "--no-deps", source, cwd=tmp_path)
        [wanted] = tmp_path.glob("*.whl")
    venv.create(tmp_path / "env", symlinks=True)
    python, command = tmp_path / "env/bin/python", tmp_path / "env/bin/vlm-arena"
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", wanted, cwd=tmp_path)
    [installed] = tmp_path.glob("env/lib/*/site-packages")
    (installed / "libraries.pth").write_text("\n".join(site.getsitepackages()))

    assert run(python, "-c", "import arena; print(arena.__file__)", cwd=tmp_path).startswith(str(installed))
    assert files_of(installed) == files_of(source)

    with deployed([command, "serve"], tmp_path) as url, PageClient(url) as page:
        for name in ("main.js", "base.css"):
            assert page.http.get(f"static/{name}").content == (source / "arena/ui/static" / name).read_bytes()
        assert page.http.get("static/ja.json").json()["Check"] == "検証"
        assert len(page.call("gallery")["scenes"]) == len(list(source.glob("assets/scenes/*/scene.toml")))
    with deployed([command, "demo"], tmp_path, XDG_DATA_HOME=str(tmp_path)) as url, PageClient(url) as page:
        assert "Tokyo Tower" in page.call("caught")[0]["result"]["refined"]
    assert (tmp_path / "vlm-arena-demo/arena.db").exists() and not (home / "demo.json").exists()
    scene = installed / "arena/assets/scenes/tokyo/picture.jpg"
    assert "A crane." in run(command, "ask", scene, "What is it?", cwd=tmp_path)
    run(command, "run", "starter-conbench", "--limit", 2, "-m", "qwen-x", cwd=tmp_path)

    run(command, "space", "space", cwd=tmp_path)
    assert files_of(tmp_path / "space") == files_of(source)
    assert (tmp_path / "space/LICENSE").read_bytes() == (source / "LICENSE").read_bytes()
