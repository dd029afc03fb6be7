"""Decode the QR codes in a picture."""

import numpy as np

_MOST_RETRIES = 4
_RETRY_SIDES = (300, 500, 800)  # pixels, to which a code that could not be decoded is scaled


def read_qr_codes(pixels: np.ndarray) -> tuple[str, ...]:
    """The text of each QR code in grey pixels. Only places with a code's finder patterns cost time."""
    found = _found(pixels)
    texts = [code.text for code in found if code.valid]
    for code in [code for code in found if not code.valid][:_MOST_RETRIES]:
        corners = (
            code.position.top_left,
            code.position.top_right,
            code.position.bottom_right,
            code.position.bottom_left,
        )
        texts += _read_closely(pixels, np.array([(corner.y, corner.x) for corner in corners]))
    return tuple(dict.fromkeys(texts))


def _found(pixels: np.ndarray) -> list:
    import zxingcpp

    return zxingcpp.read_barcodes(
        np.ascontiguousarray(pixels),
        formats=zxingcpp.BarcodeFormat.QRCode,  # type: ignore[arg-type]
        text_mode=zxingcpp.TextMode.Plain,
        return_errors=True,
    )


def _read_closely(pixels: np.ndarray, corners: np.ndarray) -> list[str]:
    """Try a coarse or speckled code again at other sizes, which smooths it."""
    from PIL import Image

    margin = np.ptp(corners, axis=0).max() // 5
    (top, left), (bottom, right) = np.maximum(corners.min(0) - margin, 0), corners.max(0) + margin
    part = pixels[top:bottom, left:right]
    for side in _RETRY_SIDES if part.size else ():
        resized = np.asarray(Image.fromarray(part).resize((side, side), Image.Resampling.BICUBIC))
        if texts := [code.text for code in _found(resized) if code.valid]:
            return texts
    return []
