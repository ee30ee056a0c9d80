"""Pushing an export to a dataset repository on the Hugging Face Hub."""

import tempfile
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import httpx2
from huggingface_hub import CommitOperationAdd, CommitOperationDelete, DatasetInfo, HfApi
from huggingface_hub.errors import HfHubHTTPError, RepositoryNotFoundError

from arena.errors import ArenaError, first_line
from arena.exchange.exports.card import CARD_FILE, CardEntry, card_with
from arena.exchange.exports.results import Pushed


class Destination:
    """`tables` are all the names that this kind and format can have."""

    def __init__(self, repo: str, tables: Collection[str], *, public: bool, overwrite: bool) -> None:
        self._api, self._repo, self._tables = HfApi(), repo, set(tables)
        self._public, self._overwrite = public, overwrite

    def check(self) -> None:
        """Refuse before a long export, where that can be known."""
        with explained(self._repo):
            try:
                self._inspect(self._repo)
            except RepositoryNotFoundError:
                return

    def push(
        self, folder: Path, tables: Sequence[str], others: Sequence[str], card: CardEntry | None
    ) -> Pushed:
        """One commit of this export's own files. Nothing else in the folder is uploaded."""
        try:
            return self._commit(folder, tables, others, card)
        except ArenaError as error:
            raise ArenaError("{cause} The files are in {path}.", cause=error.message, path=folder) from error

    def _commit(
        self, folder: Path, tables: Sequence[str], others: Sequence[str], card: CardEntry | None
    ) -> Pushed:
        with explained(self._repo):
            url = self._api.create_repo(
                self._repo, repo_type="dataset", private=not self._public, exist_ok=True
            )
            info, there = self._inspect(url.repo_id)
            own = [*others, *tables]
            changes: list[CommitOperationAdd | CommitOperationDelete] = [
                *(CommitOperationAdd(name, folder / name) for name in own),
                *(CommitOperationDelete(name) for name in there & self._tables - set(own)),
            ]
            if card:
                earlier = self._card(url.repo_id) if CARD_FILE in there else ""
                changes.append(CommitOperationAdd(CARD_FILE, card_with(card, earlier).encode()))
            title = f"Export {', '.join(tables)}"
            self._api.create_commit(url.repo_id, changes, commit_message=title, repo_type="dataset")
        return Pushed(str(url), bool(info.private))

    def _inspect(self, repo: str) -> tuple[DatasetInfo, set[str]]:
        info = self._api.dataset_info(repo)
        check_visibility(repo, private=info.private, may_be_public=self._public)
        there = {file.rfilename for file in info.siblings or ()}
        if (taken := there & self._tables) and not self._overwrite:
            raise ArenaError("{repo} already has {file}. Add --overwrite.", repo=repo, file=min(taken))
        return info, there

    def _card(self, repo: str) -> str:
        with tempfile.TemporaryDirectory() as cache:
            path = self._api.hf_hub_download(repo, CARD_FILE, repo_type="dataset", cache_dir=cache)
            return Path(path).read_text(encoding="utf-8")


def check_visibility(repo: str, *, private: bool | None, may_be_public: bool) -> None:
    if not (private or may_be_public):
        raise ArenaError("{repo} is public. Add --public to push to it, or choose another name.", repo=repo)


@contextmanager
def explained(repo: str) -> Iterator[None]:
    try:
        yield
    except (httpx2.HTTPError, OSError, ValueError, RuntimeError) as error:
        denied = isinstance(error, HfHubHTTPError) and error.response.status_code in (401, 403)
        cause = "it needs a token that can write there. Run `hf auth login`, or set HF_TOKEN."
        raise ArenaError(
            "Cannot push to {repo}: {cause}",
            repo=repo,
            cause=cause if denied else first_line(error),
        ) from error
