"""The report and the explanation page in headless Chromium."""

import json
import re

import pytest

import svwcore
from svw import cli
from tests.diagrams import FAMILY, FLAG, MALICIOUS_TEXT, recompute_score
from tests.svw.web.drivers import wait_until

pytestmark = pytest.mark.slow

SPOKEN, WRITTEN = "Yeah, we're gonna wing it.", "The job runs daily at noon."
DESKTOP, PHONE, A4 = {"width": 1200, "height": 800}, {"width": 390, "height": 844}, {"width": 718, "height": 1040}
DOCUMENTS = {
    "docs/guide.md": f"{SPOKEN} {WRITTEN} The build is gonna fail. Wow, the cool stuff is gonna work.",
    "docs/clean.md": WRITTEN,
    "api-docs/index.md": f"It is gonna run.\n\n{WRITTEN}",
    "notes.md": "It is cool.",
    "other.md": WRITTEN,
}
# The left edge of each of the given substrings of an element with one text node.
GET_LEFT_EDGES = """(element, words) => words.map((word) => {
  const [range, start] = [new Range(), element.textContent.indexOf(word)];
  range.setStart(element.firstChild, start);
  range.setEnd(element.firstChild, start + word.length);
  return range.getBoundingClientRect().left;
})"""


@pytest.fixture
def expect():
    return pytest.importorskip("playwright.sync_api").expect


@pytest.fixture
def open_markup(page, tmp_path):
    def write_and_open(markup, target_page=page):
        (tmp_path / "page.html").write_text(markup, "ascii")
        target_page.goto((tmp_path / "page.html").as_uri())

    return write_and_open


@pytest.fixture
def open_report(project, open_markup):
    def check_and_open(files, *arguments, **options):
        project.write(files)
        result = project.check("--format", "html", *arguments, **options)
        open_markup(result.out)
        return result

    return check_and_open


def get_rows(page, field):
    return [row.split() for row in page.locator(f"[data-field={field}] .row").all_inner_texts()]


def fits_viewport(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def get_style(locator, name):
    return locator.first.evaluate("(element, name) => getComputedStyle(element)[name]", name)


@pytest.mark.parametrize("theme", ["light", "dark"])
@pytest.mark.parametrize("viewport", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_reader_goes_from_the_top_phrase_to_a_fix_and_its_location(page, expect, open_report, viewport, theme):
    page.set_viewport_size(viewport)
    page.emulate_media(color_scheme=theme)
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    open_report(DOCUMENTS)
    assert get_style(page.locator("h1"), "color") == {"light": "rgb(28, 33, 40)", "dark": "rgb(240, 243, 246)"}[theme]
    expect(page.locator("h1")).to_have_text("5 findings in 3 of 5 files")
    assert (get_rows(page, "path")[0], get_rows(page, "phrase")[0]) == (["docs/guide.md", "3"], ["gonna", "4"])
    for field in ("path", "phrase", "rule"):
        expect(page.locator(f"[data-field={field}] .row").first).to_be_in_viewport(ratio=1)
    page.click("[data-field=phrase] .row")
    expect(page.locator("article:visible")).to_have_count(4)
    article = page.locator("article", has=page.locator(".sentence", has_text="The build"))
    assert article.locator("del, ins").all_inner_texts() == ["gonna", "going to"]
    article.locator(".copy").click()
    expect(article.locator(".copy")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == "docs/guide.md:1:56"
    article.get_by_text("Why?").click()
    expect(article.locator(".reason:visible")).to_have_text("Reads as spoken, mainly because of “gonna”.")
    expect(article.locator(".terms")).to_be_hidden()
    article.get_by_text("Numbers").click()
    expect(article.locator(".terms li:visible").last).to_have_text("= −3.00 score")
    assert fits_viewport(page)


def test_firefox_filters_and_expands_a_diagram(get_firefox_driver, project, tmp_path):
    project.write(DOCUMENTS)
    (tmp_path / "page.html").write_text(project.check("--format", "html").out, "ascii")
    driver = get_firefox_driver("dark")
    driver.set_viewport(*PHONE.values())
    driver.open_url((tmp_path / "page.html").as_uri())
    driver.click("[data-field=phrase] li:nth-child(2) button")
    driver.click("article:not([hidden]) summary")
    script = "() => [...document.querySelectorAll('#totals b, .narrow .reason')].map((item) => item.textContent.trim())"
    expected = ["2 of 5 findings", "Reads as spoken, mainly because of “Wow”, “cool” and “gonna”."]
    wait_until(lambda: [" ".join(text.split()) for text in driver.evaluate(script)], expected)
    assert driver.evaluate("() => failures") == []
    driver.open_url("about:blank")


def test_directory_filter_narrows_totals_and_clean_files_and_survives_history(page, expect, open_report):
    open_report(DOCUMENTS)
    totals = page.locator("#totals")
    page.locator("[name=path]").press_sequentially("docs/")
    expect(page.locator(".file:visible .path")).to_have_text(["docs/guide.md"])
    expect(totals).to_have_text("3 of 5 findings in 1 of 2 files · 60.0% of 5 sentences")
    page.get_by_text("1 file with no findings").click()
    expect(page.locator("#clean li:visible")).to_have_text(["docs/clean.md"])
    page.reload()
    expect(totals).to_contain_text("3 of 5 findings")
    page.go_back()
    expect(page.locator("[name=path]")).to_have_value("")
    expect(totals).to_have_text("5 findings in 3 of 5 files · 55.6% of 9 sentences")


def test_rule_phrase_and_confidence_filters_combine(page, expect, open_report):
    open_report({**DOCUMENTS, "svw.toml": '[deny]\n"at noon" = ""'})
    sentences = page.locator(".sentence:visible")
    page.select_option("[name=rule]", "denied")
    expect(sentences).to_have_text([WRITTEN] * 4)
    page.click("#clear")
    page.fill("[name=phrase]", "COOL")
    expect(sentences).to_have_count(2)
    page.fill("[name=confidence]", "90")
    expect(sentences).to_have_text(["Wow, the cool stuff is gonna work."])
    assert get_rows(page, "path") == [["docs/guide.md", "1"]]
    page.fill("[name=phrase]", "absent")
    expect(page.locator("#no-match")).to_be_visible()
    expect(page.locator(".file:visible")).to_have_count(0)


def test_every_finding_prints(page, expect, open_report):
    open_report(
        {"a.md": f"{SPOKEN}\n\n" * 62, **{f"{index}.md": f"{SPOKEN} " * 5 for index in range(28)}, "z.md": "It is."}
    )
    page.emulate_media(media="print")
    page.set_viewport_size(A4)
    script = "(elements) => elements.filter((item) => item.checkVisibility({ contentVisibilityAuto: true })).length"
    assert page.locator(".sentence, #clean li").evaluate_all(script) == 202 + 1
    expect(page.locator("button.copy:visible, input:visible")).to_have_count(0)
    assert int(re.search(rb"/Count (\d+)", page.pdf(format="A4").rpartition(b"/Type /Pages")[2])[1]) >= 202 / 8


def test_report_reads_without_javascript(browser, expect, project, open_markup):
    project.write({"a.md": f"{SPOKEN}\n\n" * 31, "b.md": "It is cool."})
    with browser.new_context(java_script_enabled=False, viewport=PHONE) as context:
        open_markup(project.check("--format", "html").out, page := context.new_page())
        expect(page.locator(".sentence:visible")).to_have_count(32)
        expect(page.locator(":is(button, input, select, article summary):visible")).to_have_count(0)
        page.get_by_role("link", name="b.md").click()
        expect(page.locator(".sentence").last).to_be_in_viewport()


@pytest.mark.parametrize(("viewport", "media"), [(PHONE, "screen"), (A4, "print")])
def test_diagram_wraps_without_scaling(page, expect, open_report, viewport, media):
    page.set_viewport_size(viewport)
    open_report({"a.md": f"{'The scheduler runs every job and ' * 4}it is cool."})
    page.click("article summary")
    page.emulate_media(media=media)
    expect(page.locator("svg:visible")).to_have_count(1)
    box = page.locator("svg:visible").bounding_box()
    assert box["width"] == pytest.approx(int(page.locator("svg:visible").get_attribute("width")), rel=0.02)
    boxes = page.locator("svg:visible text").evaluate_all(
        "(items) => items.map((item) => item.getBoundingClientRect())"
    )
    assert box["x"] <= min(item["left"] for item in boxes)
    assert max(item["right"] for item in boxes) <= box["x"] + box["width"] <= viewport["width"]


@pytest.mark.parametrize(
    ("arguments", "headline", "error"),
    [
        (["dcos"], "Nothing was checked", "dcos"),
        (["--diff", "absent"], "Nothing was checked", "absent"),
        (["a.md", "b.md", "c.md"], "The check is incomplete", "2 errors"),
    ],
)
def test_errors_precede_the_headline(page, expect, project, open_report, arguments, headline, error):
    project.commit({"a.md": WRITTEN, "b.md": b"caf\xe9", "c.md": b"caf\xe9"})
    assert open_report({}, *arguments).code == 2
    expect(page.locator("main > header + *")).to_contain_text(error)
    assert page.locator(".status, h1").all_inner_texts() == ["Error", headline]


def test_report_says_what_kind_of_run_it_was(page, expect, project, open_report):
    project.commit({"a.md": SPOKEN})
    open_report({}, "--diff", "HEAD")
    expect(page.locator(".outcome")).to_have_text("Nothing was checked No selected file has changed.")
    flags = "--diff", "HEAD", "--max-rate", "2%", "--threshold", "0.62", "--allow", "just before"
    open_report({"a.md": f"{SPOKEN} It is cool. {WRITTEN}"}, *flags)
    expect(page.locator(".status")).to_have_text("Failed")
    expect(page.locator(".outcome")).to_contain_text("2 new or changed sentences")
    expect(page.locator(".rates li:visible")).to_have_text("a.md: 50.0%, over 2%")
    for value in ("sentences changed since HEAD", "62% spoken", "“just before”"):
        expect(page.locator(".settings")).to_contain_text(value)


def test_locations_and_cues_are_visible_on_a_phone(page, expect, open_report):
    page.set_viewport_size(PHONE)
    notebook = {"cells": [{"cell_type": "markdown", "source": ["# Title\n", "\n", SPOKEN]}]}
    files = {"a.md": "\n" * 12400 + f"{'The job runs and ' * 200}is cool.", "b.ipynb": json.dumps(notebook, indent=1)}
    open_report(files, *files)
    expect(page.locator(".location")).to_have_text(["a.md:12401:1", "b.ipynb:cell 1:3:1"])
    expect(page.locator("mark").first).to_have_text("cool")
    assert page.locator(".location").first.bounding_box()["x"] > 0
    assert fits_viewport(page)


@pytest.mark.parametrize(
    ("name", "source", "expected_context"),
    [
        ("a.tex", f"It follows.\\footnote{{See below.}} {SPOKEN}", ["See below."]),
        ("a.tex", f"It follows\\footnote{{{SPOKEN}}} from this. {WRITTEN}", ["It follows from this.", WRITTEN]),
        ("a.adoc", f"It follows.footnote:[{SPOKEN}] {WRITTEN}", ["It follows.", WRITTEN]),
        (
            "a.rst",
            "+-------------+--------+\n| Yeah, we're | It is  |\n| gonna wing  | ready. |\n| it.         |        |\n"
            "+-------------+--------+\n",
            [],
        ),
    ],
)
def test_context_excludes_a_nested_finding(page, open_report, name, source, expected_context):
    open_report({name: source}, name)
    assert page.locator(".sentence").all_inner_texts() == [SPOKEN]
    assert page.locator(".context").all_inner_texts() == expected_context


def test_right_to_left_text_reads_in_order(page, expect, open_report):
    settings = '[deny]\nwow = ""'  # The model's findings in other languages are exempt.
    open_report(
        {"svw.toml": settings, "a.md": f"זהו API חדש.\n\nIt is \u2067שלום עולם\u2069 cool, wow {FLAG} {FAMILY}."}
    )
    first, second, third = page.locator(".context").evaluate(GET_LEFT_EDGES, ["זהו", "API", "חדש"])
    assert first > second > third
    page.click("article summary")
    words = page.locator("svg:visible .word")
    expect(words).to_have_text(["It", "is", "עולם", "שלום", "cool", ",", "wow", FLAG, FAMILY, "."])
    assert "\ufffd" not in page.locator("article").text_content()


def test_quoted_words_are_not_shaded(page, expect, open_report):
    open_report({"a.md": 'Wow, it prints "cool stuff" now.'})
    page.click("article summary")
    expect(page.locator("svg:visible .token:has(.below) text")).to_have_text(["Wow"])
    expect(page.locator("svg:visible .token:has(.exempt) text")).to_have_text(['"', "cool", "stuff", '"'])


@pytest.mark.parametrize("label", ["billing", "login"])
@pytest.mark.parametrize("class_count", [2, 3])
def test_cue_has_the_colour_of_its_class_in_the_diagram(page, open_report, tmp_path, class_count, label):
    texts = dict(
        list({"billing": "refund invoice", "login": "reset password", "bug": "crash log"}.items())[:class_count]
    )
    model = svwcore.train([*texts.values()] * 4, [*texts] * 4, method="logistic", min_count=1, validation=0)
    model.save(tmp_path / "tickets.svw")
    flags = "--model", tmp_path / "tickets.svw", "--label", label, "--threshold", "0.4"
    open_report({"a.md": f"Please {texts[label]} for me."}, *flags, model=False)
    page.click("article summary")
    token = page.locator("svg:visible .token", has_text=texts[label].split()[1])
    assert get_style(token.locator("rect"), "fill") == get_style(page.locator("mark"), "borderBottomColor")


def test_markup_stays_text(page, expect, open_report):
    name, sentence = "<img src=x>\"'.txt", f"Wow, it is gonna be {MALICIOUS_TEXT} cool"
    open_report({name: sentence, "svw.toml": '[deny]\n"<img src" = "<b>"'}, "--quotes", name)
    page.click("[data-field=path] .row")
    page.click("article summary")
    expect(page.locator(".sentence:visible")).to_have_text(sentence)
    expect(page.locator("svg:visible")).to_have_count(1)
    expect(page.locator("img, main script")).to_have_count(0)


def test_explanation_page_shows_numbers_on_request(page, expect, project, open_markup, capsys):
    cli.main(["explain", "--model", str(project.model_file), "--format", "html", f"Wow {MALICIOUS_TEXT}"])
    open_markup(capsys.readouterr().out)
    expect(page.locator(".reason:visible")).to_have_text("Reads as spoken, mainly because of “Wow”.")
    expect(page.locator(".key:visible")).to_contain_text(["for spoken", "for written", "weak to strong", "no weight"])
    expect(page.locator(".term:visible, .weight:visible")).to_have_count(0)
    page.check("#numbers")
    assert recompute_score(page.locator("svg:visible").evaluate("(svg) => svg.outerHTML")) == -3
    expect(page.locator("img, script")).to_have_count(0)
    page.set_viewport_size(PHONE)
    expect(page.locator("svg:visible")).to_have_attribute("width", "336")
    assert fits_viewport(page)
