"""Build the bundled `speech` model: python -m tools.speech_model --data DIRECTORY"""

from pathlib import Path

import numpy as np

import svwcore
from svwcore.loading import get_model_path
from tools import corpus
from tools.corpus_sources import DOCUMENTATION, MODEL_LICENCE, get_credits
from tools.experiments.datasets import create_data_parser
from tools.speech_model.calibration import calibrate_model, score_held_out
from tools.speech_model.groups import SOURCE_GROUPS
from tools.speech_model.training import Trainer

MAX_FINDING_RATE = 0.002  # Per sentence, on the validation split of the documentation sources.


def build_model(training: corpus.Sentences, validation: corpus.Sentences) -> svwcore.Model:
    source_credits = get_credits(training.sources)  # First, so that an uncredited source fails before training.
    trainer = Trainer(training.sample(len(training)))
    held_out = [
        score_held_out(trainer.train_model(sources), validation.take(validation.match_sources(sources)))
        for sources in SOURCE_GROUPS.values()
    ]
    model = calibrate_model(trainer.train_model(), held_out)
    metadata = {**model.metadata, "name": "speech", "licence": MODEL_LICENCE, "sources": source_credits}
    return model.replace(threshold=compute_threshold(model, validation), metadata=metadata)


def compute_threshold(model: svwcore.Model, validation: corpus.Sentences) -> float:
    documentation = validation.take(validation.match_sources(DOCUMENTATION))
    probabilities = model.predict_proba(documentation.texts)[:, model.class_number("spoken")]
    return float(np.ceil(np.quantile(probabilities, 1 - MAX_FINDING_RATE) * 1000) / 1000)


def main() -> None:
    parser = create_data_parser(__doc__)
    parser.add_argument("--output", type=Path, default=get_model_path("speech"))
    arguments = parser.parse_args()
    training, validation, _ = corpus.load_corpus(arguments.data)
    model = build_model(training, validation)
    model.save(arguments.output)
    error_rate = np.mean(model.predict(validation.texts) != validation.labels)
    megabytes = arguments.output.stat().st_size / 1e6
    print(f"{arguments.output}: {megabytes:.2f} MB, validation error {error_rate:.2%}, threshold {model.threshold}")


if __name__ == "__main__":
    main()
