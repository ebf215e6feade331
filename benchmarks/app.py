"""The single file's speed, as ratios to the command: python benchmarks/app.py alphasheet.html [GRADEBOOK]

Each job is timed on the clock, and in the CPU time of all of Chromium's processes. Without a gradebook, it is
the example of a class test, and the grid is then scrolled through a long and a wide sheet.
"""

import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright
from timing import cpu_seconds

from alphasheet.app.examples import EXAMPLES

RUNS = 5
READY = "body:not([data-busy]) #report-body :is(.figures, .finding)"
FRAMES = 200
WHEEL = 40  # pixels a frame, a brisk turn
SCROLL = """async ([frames, wheel]) => {
    const grid = document.getElementById("grid");
    const [across, down] = [grid.scrollWidth, grid.scrollHeight].map(size => wheel || size / frames);
    const isLong = grid.scrollHeight > grid.scrollWidth;
    for (let i = 1; i <= frames; i++) {
        grid.scrollTo(isLong ? 0 : across * i, isLong ? down * i : 0);
        await new Promise(requestAnimationFrame);
    }
}"""


def timed(work, cpu):
    before = np.array([time.perf_counter(), cpu()])
    work()
    return np.array([time.perf_counter(), cpu()]) - before


def one_run(chromium, page_file, gradebook):
    """The command, the first report in a browser that has never seen the page, and one after an edit."""
    command = [sys.executable, "-m", "alphasheet", "report", gradebook]
    command += ["--html", page_file.with_name("out.html")]
    native = timed(lambda: subprocess.run(command, check=True, capture_output=True), cpu_seconds)
    with chromium.launch(executable_path=shutil.which("chromium")) as browser:
        page, session = browser.new_page(), browser.new_browser_cdp_session()
        page.wait_for_timeout(1000)  # the browser's own start is not the page's

        def cpu():
            return sum(each["cpuTime"] for each in session.send("SystemInfo.getProcessInfo")["processInfo"])

        def show_report(action):
            page.evaluate("""() => { window.drawn = new Promise(done => new MutationObserver(() => {
                if (document.querySelector("#report-body .figures")) done();
            }).observe(document.getElementById("report-body"), {childList: true})) }""")
            action()
            page.evaluate("window.drawn")

        def first():
            page.goto(page_file.as_uri())
            show_report(lambda: page.set_input_files("#picker", gradebook))

        cold = timed(first, cpu)
        page.wait_for_timeout(2000)
        page.fill("#table-pass_mark", "50%")
        return native, cold, timed(lambda: show_report(lambda: page.keyboard.press("Enter")), cpu)


def scrolling(chromium, page_file, rows, columns):
    """In the CPU time of the page's own thread, which is what could make it stutter or freeze."""
    random = np.random.default_rng(0)
    scores = random.normal(size=(rows, 1)) > random.logistic(size=(rows, columns))
    header = ",".join(f"Q{j + 1}" for j in range(columns))
    np.savetxt(path := page_file.with_name("large.csv"), scores, "%d", ",", header=header, comments="")
    with chromium.launch(executable_path=shutil.which("chromium")) as browser:
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.goto(page_file.as_uri())
        session = page.context.new_cdp_session(page)
        session.send("Performance.enable", {"timeDomain": "threadTicks"})

        def cpu():
            metrics = session.send("Performance.getMetrics")["metrics"]
            return next(each["value"] for each in metrics if each["name"] == "TaskDuration")

        def wait():
            while not page.locator(READY).count():  # Playwright's own waiting would work in that thread
                time.sleep(2)

        def frame(wheel):
            return 1000 * timed(lambda: page.evaluate(SCROLL, [FRAMES, wheel]), cpu)[1] / FRAMES

        page.set_input_files("#picker", path)
        wait()
        times = f"{frame(WHEEL):.0f} ms a frame by wheel, and {frame(None):.0f} ms from end to end"
    print(f"Scrolling {rows:,} × {columns:,}: {times}", flush=True)


def main(folder):
    page_file = Path(shutil.copy(sys.argv[1], folder))
    gradebook = Path(sys.argv[2]) if sys.argv[2:] else folder / "class.csv"
    if not sys.argv[2:]:
        gradebook.write_bytes(EXAMPLES["Class test"]())
    with sync_playwright() as playwright:
        native, *jobs = np.median(
            [one_run(playwright.chromium, page_file, gradebook) for _ in range(RUNS)], 0
        )
        print("| Job | On the clock | CPU | Target |\n|---|---|---|---|")
        print(f"| `report --html` | {native[0]:.2f} s | {native[1]:.2f} s | |")
        targets = {"First report, from a cold start": 8, "The report after an edit": 1}
        for (name, most), times in zip(targets.items(), jobs, strict=True):
            clock, cpu = (
                f"{ours:.2f} s, {ours / theirs:.1f}x" for ours, theirs in zip(times, native, strict=True)
            )
            print(f"| {name} | {clock} | {cpu} | at most {most}x |", flush=True)
        for rows, columns in () if sys.argv[2:] else ((100_000, 10), (30, 2_000)):
            scrolling(playwright.chromium, page_file, rows, columns)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
