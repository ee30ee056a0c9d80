"""What an export gives back."""

from dataclasses import dataclass
from pathlib import Path

from arena.display.blocks import Block, Notes, Paragraph, Readable
from arena.errors import Message


@dataclass(frozen=True)
class Pushed:
    url: str
    private: bool

    def paragraph(self) -> Paragraph:
        return Paragraph(f"Pushed to {self.url}, which is {'private' if self.private else 'public'}.")


@dataclass(frozen=True)
class ExportResult(Readable):
    rows: int
    path: Path
    paths: list[Path]  # two for a split
    splits: dict[str, int]  # rows
    warnings: list[Message]
    pushed: Pushed | None

    def blocks(self) -> list[Block]:
        rows = f"{self.rows} {'row' if self.rows == 1 else 'rows'}"
        written = "the report" if self.path.stem == "report" else rows
        return [
            Paragraph(f"Wrote {written} to {' and '.join(map(str, self.paths))}"),
            *([self.pushed.paragraph()] if self.pushed else []),
            Notes([f"Warning: {warning}" for warning in self.warnings]),
        ]
