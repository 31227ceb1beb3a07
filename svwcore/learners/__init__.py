"""One module for each method. A learner maps indexed texts to model parameters."""

from typing import Literal

from svwcore.learners.hybrid import HYBRID
from svwcore.learners.logistic import LOGISTIC
from svwcore.learners.naive_bayes import BERNOULLI_NAIVE_BAYES, NAIVE_BAYES
from svwcore.learners.paper import PAPER
from svwcore.learners.perceptron import PERCEPTRON
from svwcore.learners.problem import Learner
from svwcore.learners.ridge import LEAST_SQUARES, RIDGE
from svwcore.learners.rocchio import ROCCHIO
from svwcore.learners.svm import NBSVM, SVM

type Method = Literal[
    "paper",
    "logistic",
    "hybrid",
    "naive-bayes",
    "bernoulli-naive-bayes",
    "svm",
    "nbsvm",
    "ridge",
    "least-squares",
    "rocchio",
    "perceptron",
]

LEARNERS: dict[str, Learner] = {
    "paper": PAPER,
    "logistic": LOGISTIC,
    "hybrid": HYBRID,
    "naive-bayes": NAIVE_BAYES,
    "bernoulli-naive-bayes": BERNOULLI_NAIVE_BAYES,
    "svm": SVM,
    "nbsvm": NBSVM,
    "ridge": RIDGE,
    "least-squares": LEAST_SQUARES,
    "rocchio": ROCCHIO,
    "perceptron": PERCEPTRON,
}
