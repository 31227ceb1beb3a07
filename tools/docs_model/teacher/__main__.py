"""Train the teachers and replace their stored scores: python -m tools.docs_model.teacher --data DATA

Requires PyTorch and transformers, and takes about 90 minutes on one CPU core.
"""

import random
from collections.abc import Callable, Iterable

import torch
from scipy.special import expit

from tools.docs_model import sources
from tools.docs_model.scores import write_logits
from tools.docs_model.teacher.batches import compute_logits
from tools.docs_model.teacher.lstm import Lstm
from tools.docs_model.teacher.transformer import Transformer
from tools.docs_model.variants import generate_variants
from tools.experiments.datasets import create_data_parser

type _Row = tuple[str, float]  # A text, and the probability that it is spoken.

_DOUBTFUL_COUNT = 80_000  # The transformer scores about 60 sentences a second, and the LSTM 4,000.
_LOGIT_OFFSET = -0.7  # Corrects for the written sentences that the transformer's training omits.


def distil_transformer(lstm: Lstm, labelled: list[_Row], pool: list[str]) -> None:
    """Let the transformer score the sentences that `lstm` ranks highest, and train `lstm` on the result."""
    transformer = Transformer()
    transformer.fine_tune(_sample_rows(labelled, lambda probability: 1 if probability else 0.4))
    labelled_texts = dict(labelled)
    ranked = [pool[index] for index in (-compute_logits(lstm, pool)).argsort() if pool[index] not in labelled_texts]
    doubtful, neutral = ranked[:_DOUBTFUL_COUNT], ranked[len(ranked) // 3 :]
    rows = [*zip(doubtful, expit(compute_logits(transformer, doubtful) + _LOGIT_OFFSET).tolist(), strict=True)]
    rows += [(text, 0.0) for text in neutral[::25]]
    lstm.train_epoch(rows + labelled[::2], 8e-4)
    lstm.train_epoch(rows[::2] + labelled[1::2], 2e-4)


def _sample_rows(rows: Iterable[_Row], get_fraction: Callable[[float], float]) -> list[_Row]:
    return [row for row in rows if random.random() < get_fraction(row[1])]


def main() -> None:
    parser = create_data_parser(__doc__)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    random.seed(arguments.seed)
    torch.manual_seed(arguments.seed)
    examples = sources.read_training_labels(arguments.data) + sources.read_synthetic_examples("examples.txt")
    labelled = [(example.text, example.probability) for example in examples]
    # Most of the pool is clearly written, and a sample of that part is enough.
    distilbert_rows = sources.read_distilbert_scores(arguments.data).items()
    distilled = _sample_rows(distilbert_rows, lambda probability: 1 if probability > 0.05 else 0.15)
    lstm, pool, talk = Lstm(), sources.read_pool(arguments.data), sources.read_talk(arguments.data)
    for rows, learning_rate in ((distilled + labelled, 1.5e-3), (labelled, 7e-4), (labelled, 2e-4)):
        lstm.train_epoch(rows, learning_rate)
    distil_transformer(lstm, labelled, pool)
    variants = generate_variants(write_logits("pool", pool, compute_logits(lstm, pool)))
    for name, texts in (("talk", talk), ("variants", variants)):
        write_logits(name, texts, compute_logits(lstm, texts))


if __name__ == "__main__":
    main()
