import pytest

from svwcore.text.english import is_english


@pytest.mark.parametrize(
    "sentence",
    [
        "Okay, so that's kind of weird.",
        "Yikes!",
        "Oops, su crashed!",
        "Et voilà, we’ve got it working!",
        "Ask José or Müller, I guess.",
        "Well, λ is tiny.",
        "DES and SE suck.",
        "Wow, `der die das und ist` works.",
        "",
    ],
)
def test_is_english_accepts_english(sentence):
    assert is_english(sentence)


@pytest.mark.parametrize(
    "sentence",
    [
        "Okay, das ist ja super cool!",
        "Bon, c’est super cool, non ?",
        "Ok, pero eso es muy cool.",
        "Ok, agora tudo bem!",
        "Okay, dat is echt cool.",
        "Ok, to jest super!",
        "Ок, это просто cool!",
        "OK、これで完了です!",
        "好的, 这个很 cool!",
        "Ok, bây giờ chúng ta bắt đầu!",
    ],
)
def test_is_english_rejects_other_languages(sentence):
    assert not is_english(sentence)


def test_is_english_uses_context_only_for_weak_evidence():
    german, english = "Das ist nicht schwer. Super! Wir sind fertig.", "That was not hard. Super! We're done."
    assert not is_english("Super!", german)
    assert is_english("Super!", english)
    assert is_english("Yeah, that's it.", german)
    assert not is_english("Das ist super!", english)
    assert is_english("Oops, jest crashed!", english)
    assert is_english("Oops, su killed vi!", english)
    assert not is_english("Oops, su crashed!", german)
