"""Build the bundled `docs` model: python -m tools.docs_model --data DATA"""

from pathlib import Path

from svwcore.loading import get_model_path
from tools.corpus_sources import MODEL_LICENCE
from tools.docs_model import sources
from tools.docs_model.calibration import calibrate_student
from tools.docs_model.student import train_student
from tools.docs_model.training_set import build_training_set
from tools.experiments.datasets import create_data_parser


def main() -> None:
    parser = create_data_parser(__doc__)
    parser.add_argument("--output", type=Path, default=get_model_path("docs"))
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    calibration, _ = sources.split_validation(arguments.data)
    model = train_student(build_training_set(arguments.data, arguments.seed), arguments.seed)
    model = calibrate_student(model, calibration)
    metadata = {"name": "docs", "licence": MODEL_LICENCE, "sources": sources.collect_credits(arguments.data)}
    model = model.replace(metadata={**model.metadata, **metadata})
    model.save(arguments.output)
    print(f"{arguments.output}: {arguments.output.stat().st_size / 1e6:.2f} MB, version {model.version}")


if __name__ == "__main__":
    main()
