import pytest

from tools.docs_model.student import train_student
from tools.docs_model.training_set import TrainingExample
from tools.docs_model.variants import generate_variants


def test_rare_emoji_learns_from_other_emoji():
    examples = [TrainingExample(f"It runs {emoji}", 1.0, 1.0) for emoji in "😅😂🎉" for _ in range(200)]
    examples += [TrainingExample("It runs", 0.0, 1.0)] * 600
    examples += [TrainingExample(f"Other {sign}", 0.5, 0.01) for sign in "🐶§" for _ in range(3)]
    model = train_student(examples, seed=0)
    emoji_score, sign_score = model.decision_function(["It runs 🐶", "It runs §"])
    assert emoji_score < sign_score - 1
    assert model.from_bytes(model.to_bytes()).decision_function(["It runs 🐶"]) == pytest.approx([emoji_score])


def test_variants_are_reproducible_and_put_chatty_spans_in_neutral_sentences():
    pool = {"The server reads the file at start-up.": -6.0, "Wow, that is some crazy stuff!": 3.0}
    variants = generate_variants(pool)
    assert variants == generate_variants(pool)
    assert "Wow, that is some crazy stuff." in variants
    assert any(variant.startswith("The") and "crazy" in variant for variant in variants)
