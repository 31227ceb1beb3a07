"""Section 5.5 of Wahde et al. (2023): does DistilBERT fill in blanks worse in speech? Needs PyTorch."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import torch
from transformers import AutoModelForMaskedLM, AutoTokenizer

import svwcore
from svwcore.arrays import Bools, Floats
from tools.corpus import Splits
from tools.experiments.networks import CLASSES, DISTILBERT, MAX_TOKEN_COUNT, batch_by_length
from tools.experiments.samples import SEED, create_corpus_parser, load_splits
from tools.experiments.tables import print_header, print_row

MASKED_FRACTION = 0.15
SPOKENNESS_EDGES = np.linspace(-1.5, 1.5, 7).tolist()
# The paper masks words that occur 10,000 ± 2,000 times in its 9,743,188 training sentences.
MIN_WORD_RATE, MAX_WORD_RATE = 8_000 / 9_743_188, 12_000 / 9_743_188


class MaskedSentence(NamedTuple):
    ids: list[int]
    mask: Bools


class MaskedLanguageModel:
    def __init__(self) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(DISTILBERT)
        self._network = AutoModelForMaskedLM.from_pretrained(DISTILBERT).eval()

    def encode(self, text: str) -> Any:
        return self.tokenizer(text, truncation=True, max_length=MAX_TOKEN_COUNT)

    def predict_masked(self, sentences: list[MaskedSentence]) -> tuple[Floats, Bools]:
        """Return, for each masked subword, the log probability of the true subword and whether it ranks first."""
        log_probabilities, is_correct = [], []
        for indices in batch_by_length([sentence.ids for sentence in sentences], np.arange(len(sentences)), 32):
            batch = [sentences[index] for index in indices.tolist()]
            ids = _pad_rows([sentence.ids for sentence in batch])
            mask = _pad_rows([sentence.mask for sentence in batch])
            with torch.inference_mode(), torch.autocast("cpu", torch.bfloat16):
                logits = self._network(ids.masked_fill(mask, self.tokenizer.mask_token_id), ids != 0).logits[mask]
            log_probabilities.append(logits.float().log_softmax(dim=1)[torch.arange(len(logits)), ids[mask]].numpy())
            is_correct.append((logits.argmax(dim=1) == ids[mask]).numpy())
        return np.concatenate(log_probabilities), np.concatenate(is_correct)


def _pad_rows(rows: list[Any]) -> Any:
    return torch.nn.utils.rnn.pad_sequence([torch.tensor(row) for row in rows], batch_first=True)


def print_perplexities(model: MaskedLanguageModel, splits: Splits, size: int) -> None:
    rng = np.random.default_rng(SEED)
    print_header("Class", "Masked subwords", "Perplexity")
    for label in CLASSES:
        sentences = []
        for text in splits.test.take(splits.test.labels == label).sample(size).texts:
            encoded = model.encode(text)
            word_mask = rng.random(MAX_TOKEN_COUNT) < MASKED_FRACTION  # All subwords of a word are masked together.
            mask = np.array([word is not None and word_mask[word] for word in encoded.word_ids()])
            if mask.any():
                sentences.append(MaskedSentence(encoded["input_ids"], mask))
        log_probabilities, _ = model.predict_masked(sentences)
        print_row(label, f"{len(log_probabilities):,}", float(np.exp(-log_probabilities.mean())), digits=1)


def print_by_spokenness(model: MaskedLanguageModel, splits: Splits, size: int) -> None:
    spokenness = _select_comparable_words(splits, model.tokenizer.get_vocab())
    texts = splits.test.sample(len(splits.test)).texts
    print_header("Spokenness", "Words", "Blanks", "Probability of the true word", "True word first")
    for low, high in pairwise(SPOKENNESS_EDGES):
        words = {word for word, value in spokenness.items() if low <= value < high}
        sentences: list[MaskedSentence] = []
        used_words = set()
        for text in texts:
            if len(sentences) < size and (matches := words.intersection(text.lower().split())):
                word, ids = min(matches), model.encode(text)["input_ids"]
                if (word_id := model.tokenizer.convert_tokens_to_ids(word)) in ids:
                    sentences.append(MaskedSentence(ids, np.arange(len(ids)) == ids.index(word_id)))
                    used_words.add(word)
        log_probabilities, is_correct = model.predict_masked(sentences)
        means = float(np.exp(log_probabilities).mean()), float(is_correct.mean())
        print_row(f"{low:+.1f} to {high:+.1f}", len(used_words), len(is_correct), *means)


def _select_comparable_words(splits: Splits, vocabulary: dict[str, int]) -> dict[str, float]:
    """Return the spokenness of the words of about the paper's frequency that are single DistilBERT tokens."""

    def compute_spokenness(min_rate: float) -> dict[str, float]:
        settings: dict[str, Any] = {"method": "paper", "epochs": 0, "ngrams": 1, "lowercase": True, "validation": 0}
        min_count = max(round(min_rate * len(splits.train)), 1)
        return svwcore.train(splits.train.texts, splits.train.labels, min_count=min_count, **settings).spokenness()

    too_frequent = compute_spokenness(MAX_WORD_RATE)
    words = compute_spokenness(MIN_WORD_RATE).items()
    return {word: value for word, value in words if word not in too_frequent and word.isalpha() and word in vocabulary}


def main() -> None:
    parser = create_corpus_parser(__doc__)
    parser.add_argument("--per-class", type=int, default=1500, help="sentences for each perplexity")
    parser.add_argument("--per-band", type=int, default=400, help="blanks for each band of spokenness")
    arguments = parser.parse_args()
    splits, model = load_splits(arguments), MaskedLanguageModel()
    print_perplexities(model, splits, arguments.per_class)
    print_by_spokenness(model, splits, arguments.per_band)


if __name__ == "__main__":
    main()
