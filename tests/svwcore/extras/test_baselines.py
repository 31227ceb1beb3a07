import pickle
import subprocess
import sys

import pytest

import svwcore
from svwcore.evaluation import measure
from svwcore.extras.baselines import BASELINES, train_baseline
from tests.svwcore.oracle import make_topical_corpus

FORMS = {
    "binary": lambda labels: int("bugs" in labels),
    "multiclass": lambda labels: labels[0],
    "multilabel": lambda labels: labels,
    "one optional label": lambda labels: ("bugs",) if "bugs" in labels else (),
}


def make_corpus(form, seed):
    texts, labels = make_topical_corpus(150, multilabel=form != "multiclass", seed=seed)
    return texts, labels if form == "multiclass" else list(map(FORMS[form], labels))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("method", BASELINES)
def test_each_baseline_learns_each_task_type(method, form):
    baseline = pickle.loads(pickle.dumps(train_baseline(*make_corpus(form, 0), method=method, ngrams=1)))
    unseen, truth = make_corpus(form, 1)
    assert measure(truth, baseline.predict(unseen)).micro.f1 > 0.85
    assert (len(baseline.predict([])), len(baseline.predict(["", "unknown"]))) == (0, 2)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("method", BASELINES)
def test_each_baseline_trains_on_four_texts(method):
    baseline = train_baseline(["a b", "c d", "a", "c"], "xyxy", method=method, min_count=1)
    assert baseline.predict(["a b", "c d"]).tolist() == ["x", "y"]


@pytest.mark.parametrize("method", BASELINES)
def test_each_baseline_accepts_universal_and_singleton_labels(method):
    labels = [("all", "once"), *[("all", "second"), ("all",)] * 15]
    baseline = train_baseline(["x y", *["b c", "a c"] * 15], labels, method=method, min_count=1)
    assert baseline.predict(["a c", "b c"]).tolist() == [("all",), ("all", "second")]


def test_train_baseline_rejects_unknown_method_and_option():
    with pytest.raises(svwcore.InputError, match="choose from: voted-perceptron"):
        train_baseline(["a"], [0], method="forest")
    with pytest.raises(svwcore.InputError, match="no option 'cost'"):
        train_baseline(["a", "b"], [0, 1], method="knn", cost=1)


def test_only_voted_perceptron_runs_without_scikit_learn():
    script = """
import sys
sys.modules["sklearn"] = None
from svwcore.extras.baselines import train_baseline
for method in "voted-perceptron", "cart":
    print(train_baseline(["a", "b"] * 3, [0, 1] * 3, method=method).predict(["b"]))
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.stdout == "[1]\n"
    assert 'needs the "compare" extra' in result.stderr
