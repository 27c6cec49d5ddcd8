"""What users pass, as the arrays and paths that the C++ library takes."""

import os
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, TypeAlias, Union

import numpy as np
from numpy.typing import ArrayLike, NDArray

if TYPE_CHECKING:
    import PIL.Image

Floats: TypeAlias = NDArray[np.float32]
Image: TypeAlias = Union[str, os.PathLike[str], NDArray[Any], "PIL.Image.Image"]
# An image, or its descriptors as (values, positions) or (values, positions, groups).
Item: TypeAlias = Image | tuple[ArrayLike | None, ...]

_PIXEL_TYPES = (np.uint8, np.uint16, np.float32, np.float64)
_PIL_ARRAY_MODES = {"L", "LA", "RGB", "RGBA", "I", "F", "I;16", "I;16L", "I;16B"}


def as_matrix(values: ArrayLike, name: str) -> Floats:
    """Contiguous float32 comes back as it is."""
    matrix = np.ascontiguousarray(values, dtype=np.float32)
    if matrix.ndim != 2:
        raise ValueError(f"{name} must have two axes, got the shape {matrix.shape}")
    return matrix


def as_groups(groups: ArrayLike) -> NDArray[np.int32]:
    """Whole numbers keep their values; any other labels are numbered in sorted order."""
    labels = np.asarray(groups)
    if labels.dtype.kind == "O":  # Mixed objects cannot be sorted.
        labels = labels.astype(str)
    if labels.dtype.kind not in "iu" or np.any(labels != labels.astype(np.int32)):
        labels = np.unique(labels, return_inverse=True)[1].reshape(labels.shape)
    return np.ascontiguousarray(labels, dtype=np.int32)


def as_descriptors(
    values: ArrayLike, positions: ArrayLike | None = None, groups: ArrayLike | None = None
) -> Any:
    if groups is not None and np.ndim(groups) != 1:
        raise ValueError(f"groups must have one axis, got the shape {np.shape(groups)}")
    return (
        as_matrix(values, "descriptors"),
        None if positions is None else as_matrix(positions, "positions"),
        None if groups is None else as_groups(groups),
    )


def _from_pil(image: "PIL.Image.Image") -> "PIL.Image.Image":
    from PIL import ImageOps  # Pillow is not a dependency.

    upright = ImageOps.exif_transpose(image)
    if upright.mode == "I" and image.format in ("PNG", "PPM"):
        return upright.convert("I;16")  # Pillow widens these files' 16-bit samples.
    is_keyed = "transparency" in upright.info and not upright.mode.startswith("I")
    return upright if upright.mode in _PIL_ARRAY_MODES and not is_keyed else upright.convert("RGBA")


def as_input(item: Any) -> Any:
    if isinstance(item, str | bytes | os.PathLike):
        return os.fsdecode(item)
    if isinstance(item, tuple) and len(item) in (2, 3):
        return as_descriptors(*item)
    if "PIL.Image" in sys.modules and isinstance(item, sys.modules["PIL.Image"].Image):
        item = _from_pil(item)
    pixels = np.asarray(item)
    if pixels.ndim not in (2, 3) or pixels.dtype.kind not in "buif":
        raise ValueError(
            "an image is a path, a PIL image, or numbers of the shape (height, width) or "
            f"(height, width, channels); got {pixels.dtype} of the shape {pixels.shape}"
        )
    # Other types have no natural white, so they follow the rule for floats.
    dtype = pixels.dtype.type if pixels.dtype.type in _PIXEL_TYPES else np.float32
    return np.atleast_3d(np.require(pixels, dtype, ["C_CONTIGUOUS", "ALIGNED"]))


def as_inputs(items: Iterable[Item]) -> list[Any]:
    if isinstance(items, str | bytes | os.PathLike) or not isinstance(items, Iterable):
        raise ValueError("pass a list of images, even for one; load_dataset() lists a folder")
    return [as_input(item) for item in items]
