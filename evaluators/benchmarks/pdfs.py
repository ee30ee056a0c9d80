"""Whether a PDF has a page, without rendering it."""

import threading
from pathlib import Path

PDFIUM_LOCK = threading.Lock()  # PDFium is not thread-safe, so every use in the process must hold this


def page_count(path: Path) -> int:
    """Zero for a file that is damaged, locked or no PDF."""
    import pypdfium2

    with PDFIUM_LOCK:
        try:
            with pypdfium2.PdfDocument(path) as document:
                return len(document)
        except (pypdfium2.PdfiumError, OSError):
            return 0
