"""Exception classes. Each message can be displayed to a user unchanged."""


class SvwError(Exception):
    """Base class of every error that svwcore and svw define."""


class InputError(SvwError, ValueError):
    """Invalid texts, labels, options or files."""


class TextTypeError(SvwError, TypeError):
    """`texts` is not an iterable of `str`."""


class LimitError(InputError):
    """Input exceeds a documented limit."""


class ModelFileError(SvwError):
    """A model file is missing, truncated, corrupt, of another file type or of a newer format version."""


class ClusterError(SvwError):
    """A cluster is unreachable or failed to run a task."""


class MissingExtraError(SvwError, ImportError):
    """An optional dependency is not installed."""

    def __init__(self, feature: str, extra: str) -> None:
        super().__init__(f'{feature} needs the "{extra}" extra. In a clone of svwcore, run: pip install ".[{extra}]"')
