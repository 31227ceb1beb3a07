"""Classify English as spoken-style or written, or train an exactly explainable classifier for any labels."""

from svwcore.errors import (
    ClusterError,
    InputError,
    LimitError,
    MissingExtraError,
    ModelFileError,
    SvwError,
    TextTypeError,
)
from svwcore.version import __version__
lazy from svwcore.decision import Contribution
lazy from svwcore.explanation import Explanation
lazy from svwcore.loading import load
lazy from svwcore.model import Model
lazy from svwcore.text.placeholders import PLACEHOLDER
lazy from svwcore.text.sentences import split_sentences
lazy from svwcore.training.calibration import calibrate
lazy from svwcore.training.train import train

__all__ = [
    "PLACEHOLDER",
    "ClusterError",
    "Contribution",
    "Explanation",
    "InputError",
    "LimitError",
    "MissingExtraError",
    "Model",
    "ModelFileError",
    "SvwError",
    "TextTypeError",
    "__version__",
    "calibrate",
    "load",
    "split_sentences",
    "train",
]
