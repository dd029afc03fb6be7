"""The user's cache folder."""

import os
from pathlib import Path


def cache_folder() -> Path:
    """Where OCR results are kept between training runs, and notes on how each finished output was made."""
    if chosen := os.environ.get("BILLSIFT_CACHE"):
        return Path(chosen)
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "billsift"
