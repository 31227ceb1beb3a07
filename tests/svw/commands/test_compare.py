import json
import re
import sys
from functools import partial
from statistics import fmean

import pytest

import svwcore
from svw.commands import compare
from svwcore.evaluation import cross_validate, hold_out, k_fold
from svwcore.extras.baselines import BASELINES
from svwcore.learners import LEARNERS

pytestmark = pytest.mark.usefixtures("tickets")
FAST_COMMAND = "compare tickets.csv --hold-out 1/3 --epochs 2"


def parse_results(result):
    return {row["method"]: row for row in json.loads(result.out)["methods"]}


def test_compare_lists_every_method_by_accuracy(svw):
    result = svw(f"{FAST_COMMAND} --min-count 1 --lowercase")
    assert (result.code, result.err) == (0, "")
    assert re.search(r"Hold-out of 33%\.\n\n  Method +Accuracy +Macro F1 +Training +Texts/s +Size\n", result.out)
    rows = re.findall(r"(?m)^  (\S+)( \*)? +([\d.]+)% ", result.out)
    assert {name: bool(star) for name, star, _ in rows} == {name: name in BASELINES for name in [*LEARNERS, *BASELINES]}
    accuracies = [float(row[2]) for row in rows]
    assert accuracies == sorted(accuracies, reverse=True)
    assert min(accuracies) > 100 / 3


@pytest.mark.parametrize(
    ("flags", "split"),
    [
        ("", partial(k_fold, folds=5)),
        ("--folds 3", partial(k_fold, folds=3)),
        ("--hold-out 20% --repeats 3", partial(hold_out, test_fraction=0.2, repeats=3)),
    ],
)
def test_compare_matches_library_cross_validation(svw, tickets, flags, split):
    results = parse_results(
        svw(f"compare tickets.csv --methods naive-bayes,rocchio --smoothing 0.1 --seed 4 --format json {flags}")
    )
    train = partial(svwcore.train, method="naive-bayes", smoothing=0.1, seed=4)
    folds = list(cross_validate(train, *tickets, split(tickets[1], seed=4)))
    assert results["naive-bayes"]["accuracy"] == fmean(fold.metrics.accuracy for fold in folds)
    assert results["naive-bayes"]["macro_f1"] == fmean(fold.metrics.macro.f1 for fold in folds)
    assert results["naive-bayes"]["bytes"] == pytest.approx(fmean(len(fold.classifier.to_bytes()) for fold in folds))


def test_compare_keeps_duplicate_texts_in_one_split(svw, project):
    project.write({"a.txt": "".join(f"__label__{number % 2} word{number} .\n" for number in range(40)) * 5})
    assert parse_results(svw("compare a.txt --methods naive-bayes --format json"))["naive-bayes"]["accuracy"] == 0.5


def test_compare_resolves_test_labels_to_training_classes(svw, project):
    project.write({"b.csv": "text,label\nI forgot my password.,Login\nI forgot my password.,billing\n"})
    assert (
        parse_results(svw("compare tickets.csv --test-data b.csv --methods svm --format json"))["svm"]["accuracy"]
        == 0.5
    )


def test_compare_supports_multilabel_data(svw, project):
    project.write({"a.csv": "text,tags\n" + "".join(f"red {n},r\nblue {n},b\nred blue {n},r;b\n" for n in range(30))})
    out = svw("compare a.csv --label-separator ; --methods svm,cart --folds 2").out
    assert "Micro F1" in out
    assert re.search(r"cart \* +100.00%", out)


def test_compare_continues_after_method_failure(svw):
    result = svw("compare tickets.csv --methods svm,bernoulli-naive-bayes --weighting ltc --folds 2 --format json")
    assert (result.code, list(parse_results(result))) == (2, ["svm"])
    assert result.err.startswith("svw: error: bernoulli-naive-bayes: weighting must be")


def test_compare_skips_baselines_without_scikit_learn(svw, monkeypatch):
    monkeypatch.delitem(sys.modules, "svwcore.extras.estimators", raising=False)
    monkeypatch.setitem(sys.modules, "sklearn.decomposition", None)
    result = svw(f"{FAST_COMMAND} --format json")
    assert (result.code, parse_results(result).keys()) == (0, {*LEARNERS, "voted-perceptron"})
    assert re.fullmatch(r"svw: warning: skipped cart, knn, neural-network, lsi: .*pip install.*\n", result.err)
    result = svw("compare tickets.csv --methods knn")
    assert result.code == 2
    assert re.fullmatch(r"svw: error: knn: .*pip install.*\n", result.err)


def test_compare_skips_baselines_on_large_data_unless_selected(svw, monkeypatch):
    monkeypatch.setattr(compare, "MAX_CHARACTERS_FOR_BASELINES", 100)
    result = svw(f"{FAST_COMMAND} --format json")
    assert parse_results(result).keys() == LEARNERS.keys()
    assert "--methods all runs them" in result.err
    assert list(parse_results(svw("compare tickets.csv --methods knn --format json"))) == ["knn"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--methods smv", "unknown method 'smv'.* Did you mean 'svm'"),
        ("--methods svm --eta 1", "--eta applies only to: paper"),
        ("--repeats 2", "--repeats needs --hold-out"),
        ("--folds 31", "has 30 distinct text.*too few for 31 folds"),
        ("--hold-out 0.5 --repeats 999999999", "at most 1,000"),
    ],
)
def test_compare_rejects_invalid_arguments(svw, flags, message):
    result = svw(f"compare tickets.csv {flags}")
    assert (result.code, result.out) == (2, "")
    assert re.search(message, result.err)


def test_compare_warns_about_train_test_overlap(svw):
    result = svw("compare tickets.csv --test-data tickets.csv --methods rocchio")
    assert result.err == "svw: warning: the training data contains 90 test texts; metrics are biased\n"


def test_compare_suggests_remedy_for_class_smaller_than_fold_count(svw, project):
    project.write({"rare.csv": "text,label\nOne,rare\nTwo,rare\n"})
    assert "Lower --folds, or omit a class with --skip-label" in svw("compare tickets.csv rare.csv").err
