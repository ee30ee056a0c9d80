"""Pushing a Space's folder to the Hugging Face Hub."""

from collections.abc import Sequence
from contextlib import suppress
from http import HTTPStatus
from pathlib import Path

from huggingface_hub import CommitOperationAdd, CommitOperationDelete, HfApi, RepoUrl, SpaceHardware
from huggingface_hub.errors import HfHubHTTPError, LocalTokenNotFoundError, RepositoryNotFoundError

from arena.errors import ArenaError, first_line
from arena.exchange.exports.hub import check_visibility, explained
from arena.exchange.exports.results import Pushed
from arena.exchange.space.folder import PACKAGES, Hardware


class SpaceDestination:
    def __init__(self, repo: str, *, public: bool, overwrite: bool) -> None:
        self._api, self._repo, self._public, self._overwrite = HfApi(), repo, public, overwrite
        self._zerogpu = False  # it is on ZeroGPU, or can be on nothing else

    def check(self, hardware: Hardware | None) -> Hardware:
        """Refuse before anything is written, where that can be known. Returns the hardware to write for."""
        with explained(self._repo):
            try:
                self._inspect(self._repo)
            except RepositoryNotFoundError:
                self._zerogpu = self._is_free_account()
        return hardware or ("zerogpu" if self._zerogpu else "cpu")

    def push(self, folder: Path, files: Sequence[str], hardware: Hardware) -> Pushed:
        """One commit of `files`. Nothing else in the folder is uploaded."""
        with explained(self._repo):
            url = self._create(zerogpu=hardware == "zerogpu" or (hardware == "none" and self._zerogpu))
            private, there = self._inspect(url.repo_id)
            outdated = [name for name in there - set(files) if name.partition("/")[0] in PACKAGES]
            changes: list[CommitOperationAdd | CommitOperationDelete] = [
                *(CommitOperationAdd(name, folder / name) for name in files),
                *map(CommitOperationDelete, outdated),
            ]
            self._api.create_commit(
                url.repo_id, changes, commit_message="Deploy VLM Arena", repo_type="space"
            )
        return Pushed(str(url), private)

    def _create(self, *, zerogpu: bool) -> RepoUrl:
        try:
            return self._api.create_repo(
                self._repo,
                repo_type="space",
                private=not self._public,
                exist_ok=True,
                space_sdk="gradio",
                space_hardware=SpaceHardware.ZERO_A10G if zerogpu else None,
            )
        except HfHubHTTPError as error:
            if error.response.status_code != HTTPStatus.PAYMENT_REQUIRED:
                raise
            raise ArenaError(
                "The account's plan does not allow {repo}. A free account can have two Spaces, both on "
                "ZeroGPU: use --hardware zerogpu or none, under your own name. The Hub said: {cause}",
                repo=self._repo,
                cause=first_line(error.server_message or error),
            ) from error

    def _is_free_account(self) -> bool:
        """False where that is unknown, as it is for an organization."""
        owner = self._repo.rpartition("/")[0].lower()
        with suppress(HfHubHTTPError, LocalTokenNotFoundError):  # the push will say what is wrong
            account = self._api.whoami()
            return account.get("isPro") is False and owner in ("", account["name"].lower())
        return False

    def _inspect(self, repo: str) -> tuple[bool, set[str]]:
        info = self._api.space_info(repo)
        self._zerogpu = bool(info.runtime and str(info.runtime.requested_hardware).startswith("zero"))
        check_visibility(repo, private=info.private, may_be_public=self._public)
        there = {file.rfilename for file in info.siblings or ()}
        if "app.py" in there and not self._overwrite:
            raise ArenaError("{repo} already has an app. Add --overwrite.", repo=repo)
        return bool(info.private), there
