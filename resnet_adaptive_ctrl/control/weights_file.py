"""What a controller has learned, and the file that holds it.

Format 1 is a NumPy `.npz` archive without pickles: `header` is JSON text with the format's name
and version, the law and the network's shape; every other member is a float64 array.
"""

import json
import os
import tempfile
import zipfile
import zlib
from pathlib import Path
from typing import Any, NamedTuple, cast

import numpy as np

from ..numeric import Array

FORMAT = "resnet_adaptive_ctrl weights"
VERSION = 1
MAX_BYTES = 100_000_000


class WeightsError(ValueError):
    """Weights cannot be saved, read or used. The message says why."""


class Learned(NamedTuple):
    """`arrays` holds "weights" and whatever else the law learns."""

    law: str
    shape: dict[str, int | str]
    arrays: dict[str, Array]

    def check_fits(self, ours: "Learned", bound: float) -> None:
        """Raise `WeightsError` unless these can stand in for `ours`."""
        if self.law != ours.law:
            raise WeightsError(f"the weights are for the {self.law} law, not the {ours.law} law")
        for name, wanted in ours.shape.items():
            if (found := self.shape.get(name)) != wanted:
                raise WeightsError(
                    f"the weights are for another shape: {name} {found}, not {wanted}"
                )
        for name, array in ours.arrays.items():
            if name not in self.arrays or self.arrays[name].shape != array.shape:
                raise WeightsError(f"the weights are damaged: {name} is missing or misshapen")
            if not np.isfinite(self.arrays[name]).all():
                raise WeightsError(f"the weights are damaged: {name} is not finite")
        if (norm := np.linalg.norm(self.arrays["weights"])) > bound:
            raise WeightsError(f"the weights' norm, {norm:.3g}, is above network.bound, {bound:g}")


def save_weights(path: str | os.PathLike[str], learned: Learned) -> None:
    """Write the file whole or not at all. A file that holds anything else is not replaced."""
    target = Path(path).expanduser()
    header = {"format": FORMAT, "version": VERSION, "law": learned.law, "shape": learned.shape}
    try:
        if target.exists() and target.stat().st_size:
            try:
                load_weights(target)
            except WeightsError as error:
                raise WeightsError(f"{error}; it was left as it is") from None
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent) as folder:
            draft = Path(folder, target.name)
            with draft.open("wb") as file:
                members: dict[str, Any] = {"header": json.dumps(header), **learned.arrays}
                np.savez(file, **members)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
    except OSError as error:
        raise WeightsError(f"cannot write {path}: {error.strerror}") from None


def load_weights(path: str | os.PathLike[str]) -> Learned:
    """Read a weights file. The archive's checksums reveal damage."""
    try:
        file = Path(path).expanduser().open("rb")
    except OSError as error:
        raise WeightsError(f"cannot read {path}: {error.strerror}") from None
    try:
        with file, np.lib.npyio.NpzFile(cast(Any, file), allow_pickle=False) as archive:
            if sum(member.file_size for member in zipfile.ZipFile(file).infolist()) > MAX_BYTES:
                raise ValueError(f"larger than {MAX_BYTES // 10**6} MB")
            header = json.loads(str(archive["header"]))
            if header["format"] != FORMAT:
                raise ValueError("another format")
            if header["version"] <= VERSION:
                names = set(archive.files) - {"header"}
                arrays = {name: np.array(archive[name], dtype=float) for name in names}
                return Learned(str(header["law"]), dict(header["shape"]), arrays)
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        KeyError,
        MemoryError,
        OSError,
        RuntimeError,
        SyntaxError,
        TypeError,
        ValueError,
    ) as error:
        raise WeightsError(f"{path} is damaged or is not a weights file ({error})") from None
    raise WeightsError(f"{path} has format {header['version']}, which needs a newer release")
