"""Renews the picture of the app: python benchmarks/app_picture.py docs/images/app.png"""

import shutil
import sys
import threading

from playwright.sync_api import sync_playwright

from alphasheet.app.server import Server

if __name__ == "__main__":
    with Server() as server, sync_playwright() as playwright:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1440, "height": 730}, device_scale_factor=1.5)
        page.goto(server.address)
        page.get_by_role("button", name="Class test").click()
        page.get_by_text("Show the evidence").first.wait_for()
        page.get_by_role("gridcell", name="Q7", exact=True).click()
        page.mouse.move(0, 0)
        page.screenshot(path=sys.argv[1])
        server.shutdown()
