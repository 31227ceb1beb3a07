"""In real browsers, the text behaves as in any text area, and its highlights stay on their words."""

import pytest

from tests.svw.web.drivers import wait_until
from tests.svw.web.tool import CARD, FIXED, SPOKEN, WRITTEN

pytestmark = pytest.mark.slow


def test_undo_reverts_typing_in_one_step_although_results_arrive_between_keys(tool):
    tool.open_explanation()
    tool.paste_text(f"{WRITTEN} ")
    tool.reload()
    tool.click_word("noon")
    tool.press_key("Control+End")
    for keys in ("It is coo", "l", "er. Wow", "."):
        tool.type_text(keys)
        tool.wait_until_idle()
    tool.expect_highlights("finding", "Wow.")
    tool.press_key("Control+z")
    assert tool.get_value() == f"{WRITTEN} "


def test_page_down_moves_the_cursor_with_the_view(tool):
    tool.paste_text(f"{WRITTEN}\n" * 200)
    tool.press_key("Control+Home")
    wait_until(lambda: tool.evaluate("() => text.scrollTop < 30"), True)
    for key in ("PageDown", "PageDown", "PageDown", "ArrowDown"):
        tool.press_key(key)
    script = "() => text.scrollTop > text.clientHeight && backdrop.scrollTop === text.scrollTop"
    wait_until(lambda: tool.evaluate(script), True)
    assert tool.evaluate("() => text.selectionStart") > 8 * len(WRITTEN)


def test_typing_after_next_goes_into_the_finding(tool):
    tool.paste_text("\n\n".join([SPOKEN, *[WRITTEN] * 60, "It is cool.", *[WRITTEN] * 30]))
    tool.click("#next")
    tool.press_key("F8")
    tool.expect_texts(f"{CARD} .line", "Line 123")
    tool.click_word("cool")  # Fails unless the finding is scrolled into view.
    tool.expect_highlights("selected-finding", "It is cool.")
    tool.press_key("Shift+F8")
    tool.click("#next")
    tool.type_text("A b. ")
    assert "\n\nA b. It is cool.\n\n" in tool.get_value()


def test_highlights_stay_aligned_through_edits(tool):
    tool.paste_text(f"{WRITTEN}\n\n\n{SPOKEN * 9}\n\n- It is\n  cool.\n- {WRITTEN}\n")
    edit = """([start, end, replacement]) => {
      text.setSelectionRange(start, end);
      document.execCommand(replacement ? "insertText" : "delete", false, replacement);
      return [...backdrop.children].map((line) => line.textContent).join("\\n") === text.value;
    }"""
    for arguments in [(0, 0, "🎉\n\n"), (10, 36, ""), (20, 20, "\n\nשלום\tAPI. " * 9), (0, 5, "x" * 300)]:
        assert tool.evaluate(edit, list(arguments))
        tool.evaluate("() => { const end = text.value.indexOf('cool'); text.setSelectionRange(end, end); }")
        tool.expect_highlights("selected-finding", "It is\n  cool.")
    assert tool.evaluate(
        "() => [text.scrollHeight - backdrop.scrollHeight, text.clientWidth - backdrop.clientWidth]"
    ) == [0, 0]


def test_keyboard_alone_applies_a_fix_and_rewords(tool):
    tool.paste_text(f"{SPOKEN}\n\nWe use Yahoo.")
    tool.press_key("F8")
    tool.press_key("Control+Enter")
    tool.expect_texts(f"{CARD} .edit", "Reword")
    tool.press_key("Control+Enter")
    tool.press_key("Control+a")
    tool.type_text("It runs.")
    tool.press_key("Enter")
    assert tool.get_value() == f"{FIXED}\n\nIt runs."
