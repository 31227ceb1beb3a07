"""The imports and side effects of embedding the core."""

import ast
import graphlib
import json
import subprocess
import sys
from pathlib import Path

import pytest

import svwcore

PACKAGE = Path(svwcore.__file__).parent
EMBEDDING = """
import json, os, sys, threading, warnings
already_loaded = set(sys.modules)
import numpy.random

def get_settings():
    state = numpy.geterr(), numpy.get_printoptions(), numpy.random.get_state()[1].tolist()
    return state, dict(os.environ), list(warnings.filters), sys.getrecursionlimit(), sys.getswitchinterval()

before, started = get_settings(), []
threading.Thread.start = lambda thread: started.append(thread.name)
import svwcore
svwcore.load().explain("Well, it kind of works.")
for_predicting = list(sys.modules)
svwcore.train(["a b", "c d"] * 9, [0, 1] * 9).predict(["a"] * 9999)

from_files = [name for name in set(sys.modules) - already_loaded if getattr(sys.modules[name], "__file__", None)]
packages = {name.partition(".")[0] for name in from_files} - sys.stdlib_module_names
print(json.dumps([sorted(packages), for_predicting, started, get_settings() == before]))
"""


def test_core_imports_only_numpy_and_msgpack_and_has_no_side_effects():
    output = subprocess.run([sys.executable, "-c", EMBEDDING], capture_output=True, check=True)
    packages, for_predicting, threads, unchanged = json.loads(output.stdout)
    lazy_modules = ("svwcore.training", "svwcore.learners", "svwcore.render", "svwcore.features.weighting")
    generated_by_python = ("_sysconfig", "_missing_stdlib_info")
    assert [name for name in packages if not name.startswith(generated_by_python)] == ["msgpack", "numpy", "svwcore"]
    assert [name for name in for_predicting if name.startswith(lazy_modules)] == []
    assert (threads, unchanged, output.stderr) == ([], True, b"")


def iter_imports(nodes):
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                is_module = (PACKAGE.parent / f"{node.module}.{alias.name}".replace(".", "/")).with_suffix(".py")
                yield f"{node.module}.{alias.name}" if is_module.exists() else node.module


@pytest.fixture(scope="module")
def trees():
    def get_module_name(path):
        return ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__")

    return {get_module_name(path): ast.parse(path.read_bytes()) for path in PACKAGE.rglob("*.py")}


def test_import_graph_is_acyclic_including_lazy_imports(trees):
    graph = {module: set(iter_imports(ast.walk(tree))) for module, tree in trees.items()}
    order = list(graphlib.TopologicalSorter(graph).static_order())  # Raises on a cycle.
    assert order.index("svwcore.text.tokens") < order.index("svwcore.model") < order.index("svwcore.training.train")


def test_core_imports_neither_extras_nor_their_dependencies(trees):
    allowed = {"numpy", "msgpack", "svwcore", *sys.stdlib_module_names}
    for module, tree in trees.items():
        imports = set(iter_imports(ast.walk(tree)))
        packages = {name.partition(".")[0] for name in imports}
        assert not packages & {"svw", "tools"}, module
        if not module.startswith("svwcore.extras"):
            assert packages <= allowed, module
            assert not any(name.startswith("svwcore.extras") for name in imports), module


def test_public_names_resolve():
    assert all(hasattr(svwcore, name) for name in svwcore.__all__)
    assert not hasattr(svwcore, "missing")
