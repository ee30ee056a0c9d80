"""Entry point for Hugging Face Spaces and `python app.py`."""

from arena.ui import launch

if __name__ == "__main__":
    launch()
