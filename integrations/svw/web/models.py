"""The models that a request can select, and their checkers."""

from functools import lru_cache
from pathlib import Path
from typing import Any

from svw.arguments import DEFAULT_LABEL, format_unknown_name_error
from svw.checking.checker import Checker
from svw.web.fields import Json
from svw.workspace.settings import Settings
from svwcore.errors import InputError
from svwcore.loading import BUNDLED_MODELS, load
from svwcore.task_type import TaskType

MAX_CACHED_CHECKERS = 16


class ModelRegistry:
    """The model of `settings`, then the bundled ones, each loaded once. All share the settings' house style."""

    def __init__(self, settings: Settings) -> None:
        self._default_name = _get_model_name(settings.model)
        model = load(settings.model)
        if settings.label is None and DEFAULT_LABEL not in model.classes:
            settings = settings._replace(label=str(model.classes[0]))
        self._entries = {self._default_name: (model, settings)}
        for name in BUNDLED_MODELS:
            if name not in self._entries:
                self._entries[name] = load(name), settings._replace(label=None, threshold=None)
        self._get_cached_checker = lru_cache(MAX_CACHED_CHECKERS)(self._create_checker)

    def get_checker(self, fields: Json) -> Checker:
        """Return the checker that `svw check` would use with the `model`, `label` and `threshold` of a request."""
        name = fields.get("model", self._default_name)
        if name not in self._entries:
            raise InputError(format_unknown_name_error("model", name, self._entries))
        return self._get_cached_checker(name, **{key: fields[key] for key in ("label", "threshold") if key in fields})

    def describe_models(self) -> list[Json]:
        return [{"name": name, **_describe_checker(self.get_checker({"model": name}))} for name in self._entries]

    def _create_checker(self, name: str, **overrides: Any) -> Checker:
        model, settings = self._entries[name]
        return Checker(model, **settings._replace(**overrides).get_checker_options())


def _describe_checker(checker: Checker) -> Json:
    return {
        "version": checker.model.version,
        "classes": list(map(str, checker.model.classes)),
        "binary": checker.model.task_type is TaskType.BINARY,
        "label": str(checker.label),
        "threshold": checker.threshold,
    }


def _get_model_name(source: str | Path) -> str:
    """Return a model file's base name, so that no response discloses a directory."""
    if isinstance(source, str):
        return source
    return f"./{source.name}" if source.name in BUNDLED_MODELS else source.name
