import io
import json
import os
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest

from svw import cli
from svwcore import Model
from svwcore.confidence import Confidence
from svwcore.features.vocabulary import Vocabulary
from svwcore.parameters import Parameters
from svwcore.text.tokenizer import Tokenizer

CHATTY_WORDS = {"gonna": -4.0, "yeah": -3.0, "guess": -2.0, "wow": -4.0, "cool": -4.0, "yahoo": -4.0, "stuff": -2.0}


@pytest.fixture(scope="session")
def stub_model():
    """Scores a sentence 1 plus the weights of its CHATTY_WORDS, and flags it from -2 down: P = 0.5 - score / 20."""
    tokenizer = Tokenizer(ngrams=1, lowercase=True, sentence_start=False)
    token_strings = dict(sorted((int(tokenizer.compute_token_keys([word])[0]), word) for word in CHATTY_WORDS))
    vocabulary = Vocabulary.from_part_keys(np.array([list(token_strings)], np.uint64), token_strings)
    weights = np.array([[CHATTY_WORDS[word]] for word in vocabulary.get_feature_texts()], np.float32)
    confidence = Confidence(np.array([-9.0, 9.0]), np.array([0.05, 0.95]), np.array([0.5, 0.5]), "validation")
    parameters = Parameters.from_linear(weights, np.ones(1))
    return Model(("spoken", "written"), tokenizer, vocabulary, parameters, confidence, threshold=0.59)


@pytest.fixture(scope="session")
def stub_model_file(stub_model, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "stub.svw"
    stub_model.save(path)
    return path


class Project:
    """A directory, which is the working directory, and `svw check` run on it in this process with the stub model."""

    def __init__(self, directory, model_file, capsys, monkeypatch):
        self.directory, self.model_file = directory, model_file
        self._capsys, self._monkeypatch = capsys, monkeypatch

    def write(self, files):
        for name, content in files.items():
            path = self.directory / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)

    def check(self, *arguments, stdin=b"", cwd=".", model=True):
        self._monkeypatch.chdir(self.directory / cwd)
        self._monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        code = cli.main(["check", *(["--model", str(self.model_file)] if model else []), *map(str, arguments)])
        out, err = self._capsys.readouterr()
        return SimpleNamespace(code=code, out=out, err=err.replace(f"{self.directory}{os.sep}", ""))

    def get_report(self, *arguments, format="json", **options):
        return json.loads(self.check("--format", format, *arguments, **options).out)

    def get_finding_locations(self, *arguments, **options):
        report = self.get_report(*arguments, **options)
        assert report["errors"] == []
        return [f"{finding['path']}:{finding['line']}:{finding['column']}" for finding in report["findings"]]

    def git(self, *arguments, cwd=".", check=True):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "init.defaultBranch=main"]
        command = ["git", *identity, *map(str, arguments)]
        return subprocess.run(command, cwd=self.directory / cwd, capture_output=True, text=True, check=check)

    def commit(self, files):
        if not (self.directory / ".git").exists():
            self.git("init")
        self.write(files)
        self.git("add", "--all")
        self.git("commit", "--message", "Change")


@pytest.fixture
def project(tmp_path, stub_model_file, capsys, monkeypatch):
    directory = tmp_path.resolve() / "project"
    directory.mkdir()
    monkeypatch.chdir(directory)
    for name in [name for name in os.environ if name.startswith("GIT_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    return Project(directory, stub_model_file, capsys, monkeypatch)
