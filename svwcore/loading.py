"""Load bundled models and model files."""

import os
from pathlib import Path

from svwcore.errors import ModelFileError
from svwcore.model import Model
from svwcore.storage import HEADER, read_header

BUNDLED_MODELS = ("docs", "speech")
DEFAULT_MODEL = "docs"


def load(source: str | os.PathLike[str] | bytes = DEFAULT_MODEL) -> Model:
    """Load a bundled model by name, or a model file by path or as bytes. To load a file named docs, pass ./docs."""
    if isinstance(source, bytes | bytearray | memoryview):
        return Model.from_bytes(bytes(source))
    path = get_model_path(source)
    try:
        if path.exists() and not path.is_file():  # Opening a FIFO could block indefinitely.
            raise ModelFileError("not a model file")
        with path.open("rb") as stream:
            length, _ = read_header(stream.read(HEADER.size))  # Rejects another file type without reading it all.
            stream.seek(0)
            return Model.from_bytes(stream.read(min(HEADER.size + length + 1, path.stat().st_size)))
    except FileNotFoundError:
        names = " and ".join(BUNDLED_MODELS)
        raise ModelFileError(f"{source}: no such model file; the bundled models are {names}") from None
    except OSError as error:
        raise ModelFileError(f"{source}: {error.strerror}") from error
    except (ModelFileError, ValueError) as error:
        raise ModelFileError(f"{source}: {error}") from None


def get_model_path(source: str | os.PathLike[str]) -> Path:
    return Path(__file__).with_name("models") / f"{source}.svw" if source in BUNDLED_MODELS else Path(source)
