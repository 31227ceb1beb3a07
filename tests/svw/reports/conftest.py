from tests.svw.web.conftest import browser, get_firefox_driver, page

__all__ = ["browser", "get_firefox_driver", "page"]
