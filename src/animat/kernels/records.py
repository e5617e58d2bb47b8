"""A record is named arrays: all that a run needs to go on, and the form in which genomes are stored."""

import io
from collections.abc import Mapping, Sequence

import numpy as np
import zstandard

from animat.errors import FolderError
from animat.kernels._ragged import Array, Ragged

Record = dict[str, Array]

# Genomes that lie side by side are near copies, so a match is at most one genome back.
_COMPRESSION = zstandard.ZstdCompressionParameters.from_level(1, window_log=20, write_checksum=True)


def nest(name: str, record: Mapping[str, Array]) -> Record:
    """The record, ready to be merged into another under a name."""
    return {f"{name}.{key}": values for key, values in record.items()}


def nested(name: str, record: Mapping[str, Array]) -> Record:
    """The record that was merged into this one under a name."""
    prefix = f"{name}."
    return {key.removeprefix(prefix): values for key, values in record.items() if key.startswith(prefix)}


def concatenate(records: Sequence[Record]) -> Record:
    """The rows of records that have the same columns."""
    return {name: np.concatenate([record[name] for record in records]) for name in records[0]}


def nest_ragged(name: str, batch: Ragged) -> Record:
    return nest(name, {"values": batch.values, "starts": batch.starts})


def nested_ragged(name: str, record: Mapping[str, Array]) -> Ragged:
    return Ragged(**nested(name, record))


def to_bytes(record: Mapping[str, Array]) -> bytes:
    """One Zstandard frame of NPY arrays: first the names, then each array."""
    stored = io.BytesIO()
    # As a stream: bytes compressed in one call hold on to as much memory as their source.
    with zstandard.ZstdCompressor(compression_params=_COMPRESSION).stream_writer(
        stored, closefd=False
    ) as frame:
        for array in (np.array(list(record)), *record.values()):
            np.save(frame, array, allow_pickle=False)
    return stored.getvalue()


def from_bytes(stored: bytes) -> Record:
    try:
        raw = io.BytesIO(zstandard.ZstdDecompressor().stream_reader(stored).read())
        return {str(name): np.load(raw, allow_pickle=False) for name in np.load(raw, allow_pickle=False)}
    except (zstandard.ZstdError, ValueError, EOFError) as error:
        raise FolderError(f"A record is damaged ({error}). Restore the folder from a copy.") from error
