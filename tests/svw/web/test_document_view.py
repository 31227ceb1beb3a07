"""The Document view in real browsers: findings, and what a writer does with them."""

import pytest

import svwcore
from tests.diagrams import MALICIOUS_TEXT
from tests.svw.web.drivers import wait_until
from tests.svw.web.tool import CARD, FIXED, SPOKEN, WRITTEN

pytestmark = pytest.mark.slow

LINKED = "[The guide](guide.md) is cool."
GRID_TABLE = """\
+-----------------+----------------+
| Yeah, the job   | The backup     |
| is cool.        | starts at six. |
+-----------------+----------------+
"""
CONFIGURATIONS = [
    *(f"chromium-{device}-{theme}" for device in ("desktop", "phone") for theme in ("light", "dark")),
    "firefox-desktop-dark",
    "firefox-phone-light",
]


@pytest.mark.parametrize("tool", CONFIGURATIONS, indirect=True)
def test_writer_applies_rewords_and_ignores_findings_then_exports(tool):
    tool.paste_text(f"# Jobs 🎉\n\n{SPOKEN} {WRITTEN}\n\n{LINKED}\n\nWe use Yahoo.\n")
    tool.expect_summary("3 findings", "5 sentences checked")
    tool.expect_highlights("cue", "gonna", "Yeah", "cool", "Yahoo")

    tool.click("#next")
    tool.expect_texts(f"{CARD} .rules span", "slang", "filler")
    assert '"gonna" is informal' in tool.get_texts(f"{CARD} .reasons")[0]
    tool.expect_texts(f"{CARD} [role=deletion]", "Yeah, the", "gonna")
    tool.expect_texts(f"{CARD} [role=insertion]", "The", "going to")
    tool.expect_in_view(f"{CARD} .reasons")
    assert tool.fits_viewport()
    tool.click(f"{CARD} .apply")

    tool.expect_texts(f"{CARD} .sentence", "The guide is cool.")
    tool.click(f"{CARD} .edit")
    assert tool.get_value("#draft-text").startswith("[The guide](guide.md) is ")
    tool.paste_text(LINKED.replace("cool", "short"), "#draft-text")
    tool.expect_texts("#draft-verdict", "This wording passes")
    tool.press_key("Enter")

    tool.expect_texts(f"{CARD} .sentence", "We use Yahoo.")
    tool.click(f"{CARD} [data-action=ignore]")
    tool.expect_summary("No findings left", "5 sentences checked · 1 ignored")
    tool.expect_highlights("finding")

    corrected = f"# Jobs 🎉\n\n{FIXED} {WRITTEN}\n\n[The guide](guide.md) is short.\n\nWe use Yahoo.\n"
    tool.click("#done .copy")
    tool.expect_texts("#done .copy", "Copied")
    assert tool.driver.download_file("#done .download") == ("corrected.md", corrected)
    tool.paste_text("")
    tool.press_key("Control+v")
    wait_until(tool.get_value, corrected)


def test_safe_fixes_apply_together_and_undo_in_one_step(tool):
    text = f"{SPOKEN}\n\n\t<b>&amp;  \n\n{SPOKEN.replace('daily', 'weekly')}\n\n{SPOKEN.replace('daily', 'yearly')}"
    tool.paste_text(text)
    tool.click(f"{CARD} [data-action=ignore]")
    tool.expect_texts("#apply-safe", "Apply 2 safe fixes")
    tool.click("#apply-safe")
    assert tool.get_value() == text.replace("Yeah, the job is gonna", "The job is going to", 2)
    tool.click("#undo")
    assert tool.get_value() == text


def test_ignored_finding_is_restored_or_gets_a_comment(tool):
    tool.paste_text(f"Done 🎉. {SPOKEN}")
    tool.click(f"{CARD} [data-action=ignore]")
    tool.click("details:has(#ignored) summary")
    tool.click("[data-action=restore]")
    tool.expect_summary("1 finding", "2 sentences checked")
    tool.click(f"{CARD} [data-action=ignore]")
    tool.click("[data-action=comment]")
    tool.expect_texts("#skipped .line", "Line 1: a comment switches the check off here")
    assert tool.get_value() == f"Done 🎉. {SPOKEN}<!-- svw ignore -->"


def test_draft_persists_across_selection_and_reload(tool):
    tool.paste_text(f"{SPOKEN}\n\n{LINKED}")
    tool.click("#next")
    tool.click(f"{CARD} .edit")
    assert tool.get_value("#draft-text") == FIXED
    tool.paste_text("The job is cool.", "#draft-text")
    tool.expect_texts("#draft-verdict", "Still flagged for “cool”")
    tool.click("#next")
    tool.expect_texts("#draft")
    tool.reload()
    tool.expect_texts(f"{CARD} .sentence", SPOKEN)
    assert tool.get_value("#draft-text") == "The job is cool."
    tool.click("#draft-cancel")
    tool.expect_texts(f"{CARD} .apply", "Apply")
    assert tool.get_value() == f"{SPOKEN}\n\n{LINKED}"


def test_reload_keeps_text_settings_and_ignored_findings(tool):
    tool.paste_text(text := f"{SPOKEN} {LINKED} I guess it is.")
    tool.select_option("#format", "text")
    tool.click("#open-settings")
    tool.paste_text("60", "#threshold")
    tool.press_key("Enter")
    tool.click("#open-settings")
    tool.click("#next")
    tool.click(f"{CARD} [data-action=ignore]")
    tool.reload()
    assert [tool.get_value(selector) for selector in ("#text", "#format", "#threshold")] == [text, "text", "60"]
    tool.expect_summary("1 finding", "3 sentences checked · 1 ignored")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It follows.\\footnote{See below.} It is cool.", [["It is cool."]]),
        ("Wow, the result\\footnote{It is cool.} holds.", [["Wow, the result", "holds."], ["It is cool."]]),
        ("Wow, the result footnote:[It is cool.] holds.", [["Wow, the result", "holds."], ["It is cool."]]),
        (GRID_TABLE, [["Yeah, the job", "is cool."]]),
        ("Wow, \\emph{so} $x^2$ is % a comment\ncool.", [["Wow,", "so", "is", "cool."]]),
    ],
    ids=["after-footnote", "in-footnote", "asciidoc-footnote", "grid-cell", "formula-and-comment"],
)
def test_next_reaches_each_finding_and_marks_only_its_words(tool, text, expected):
    tool.paste_text(text)
    tool.reload()  # Selects the first finding.
    for words in [*expected, expected[0]]:
        tool.expect_highlights("selected-finding", *words)
        assert tool.get_texts(f"{CARD} .sentence")[0].startswith(words[0])
        tool.click("#next")


def test_click_selects_the_sentence_of_an_interleaved_cell(tool):
    tool.paste_text(GRID_TABLE)
    tool.open_explanation()
    tool.click_word("backup")
    tool.expect_texts("#diagram img", "written, 50%: The backup starts at six.")
    tool.click_word("cool")
    tool.expect_texts("#diagram img", "spoken, 80%: Yeah, the job is cool.")


def test_format_is_detected_or_prompted(tool):
    tool.paste_text("\\documentclass{article}\n\\begin{document}\n    It is cool.\n\\end{document}\n")
    tool.expect_highlights("finding", "It is cool.")
    tool.paste_text("Title\n=====\n\n.. code-block:: text\n\n   Wow, code.\n\n.. note::\n\n    It is cool.\n")
    tool.expect_highlights("finding", "It is cool.")

    tool.select_option("#format", "markdown")
    tool.paste_text("Title\n=====\n\n.. note::\n\n    It is cool.\n")
    tool.expect_texts("#headline", "Check the format")
    tool.expect_in_view("#format-prompt")
    tool.click("#switch-format")
    tool.expect_highlights("finding", "It is cool.")
    tool.expect_texts("#format-prompt")


@pytest.mark.parametrize(
    "text",
    [
        ">> Yeah, it runs\n>> It starts at noon\n>> That is cool",
        "A: Yeah, it runs\nB: It starts at noon\nA: That is cool",
        "WEBVTT\n\n00:01.000 --> 00:02.000\n<v A>Yeah, it runs\n\n00:02.000 --> 00:03.000\n<v B>It starts at noon\n\n"
        "00:03.000 --> 00:04.000\n<v A>That is cool\n",
    ],
    ids=["chevrons", "speakers", "webvtt"],
)
def test_transcript_turn_is_a_sentence(tool, text):
    tool.paste_text(text)
    tool.expect_summary("2 findings", "3 sentences checked")
    tool.expect_highlights("finding", "Yeah, it runs", "That is cool")


def test_model_selection_checks_the_text_again(tool):
    tool.paste_text(">> Well, you know, I mean, it works\n>> Oh, I don't know\n>> I think that's a lot")
    tool.expect_summary("No findings", "3 sentences checked")
    tool.select_option("#model", "speech")
    tool.expect_summary("3 findings", "3 sentences checked")


def test_skipped_text_is_never_called_clean(tool):
    tool.paste_text(f"{WRITTEN}\n\n> {SPOKEN}")
    tool.expect_summary("No findings in the checked text", "1 sentence checked · 1 skipped")
    tool.expect_texts("#skipped .line", "Line 3: it is a quotation")
    tool.expect_highlights("skipped", SPOKEN)
    tool.paste_text(f"```\n{SPOKEN}\n```")
    tool.expect_texts("#headline", "Nothing was checked")
    tool.paste_text(f"{WRITTEN}\n\n<!--\n\n{SPOKEN}")
    tool.expect_texts("#headline", "No findings in the checked text")
    assert tool.get_texts("#warnings li")[0].startswith("Line 3: ")
    tool.expect_texts("#done")


def test_chosen_class_is_explained_in_the_color_of_its_marks(tool, start_server, tmp_path):
    texts = {"billing": "invoice refund", "login": "password reset", "shipping": "parcel late"}
    svwcore.train([*texts.values()] * 6, [*texts] * 6, method="naive-bayes", validation=0).save(
        tmp_path / "tickets.svw"
    )
    tool.open_url(start_server(tmp_path / "tickets.svw").url)
    tool.open_explanation()
    tool.paste_text("Invoice refund.")
    tool.select_option("#label", "login")
    wait_until(lambda: [text.split(",")[0] for text in tool.get_texts("#diagram img")], ["login"])
    script = "() => getComputedStyle(document.body).getPropertyValue('--mark')"
    assert tool.evaluate(script) == tool.evaluate(script.replace("--mark", "--orange"))


def test_long_list_is_paged_and_follows_the_selection(tool):
    tool.paste_text("\n".join(f"Job {index} is cool." for index in range(150)))
    tool.expect_summary("150 findings", "150 sentences checked")
    tool.expect_texts("#earlier, #later", "100 earlier")
    tool.click("#next")
    tool.expect_texts(f"{CARD} .sentence", "Job 0 is cool.")
    tool.click("#later")
    tool.expect_texts(f"{CARD} .sentence", "Job 100 is cool.")
    tool.expect_in_view(f"{CARD} .reasons")


def test_markup_in_text_classes_and_model_name_stays_text(tool, start_server, stub_model, tmp_path):
    classes, path = ("<img src=x>", "\"'><script>"), tmp_path / "<img src=x>'\".svw"
    stub_model.replace(classes=classes).save(path)
    tool.open_url(start_server(path).url)
    tool.select_option("#format", "text")
    tool.paste_text(sentence := f"Wow, it is gonna be {MALICIOUS_TEXT} cool")
    tool.expect_texts(f"{CARD} .sentence", sentence)
    tool.open_explanation()
    tool.expect_texts("#diagram img", f"<img src=x>, 95%: {sentence}")
    wait_until(lambda: tool.evaluate("() => diagram.firstChild.naturalWidth > 0"), True)
    options = tool.evaluate("() => [model[0], ...label.options].map((option) => option.text)")
    assert options == [path.name, *classes]
    assert tool.evaluate("() => document.querySelectorAll('img:not(figure > img), body script').length") == 0
    assert tool.fits_viewport()


def test_house_style_is_shown_and_fixed(tool, start_server, stub_model_file):
    settings = {"deny": frozendict(utilize="use"), "rules": frozendict(denied="warning")}
    tool.open_url(start_server(stub_model_file, **settings).url)
    tool.paste_text("Utilize the cache.")
    tool.expect_texts(f"{CARD} .rules, {CARD} .line", "denied", "Warning · Line 1")
    tool.click(f"{CARD} .apply")
    assert tool.get_value() == "Use the cache."
