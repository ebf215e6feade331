import time

from alphasheet import progress


def test_the_steps_under_way_are_announced_and_nothing_is_between_them(monkeypatch, capfd):
    monkeypatch.setattr(progress, "_FIRST", 0.01)
    said = ""
    with progress.announced():
        time.sleep(0.05)
        assert capfd.readouterr().err == ""
        with progress.step("quiz\x1b.csv"), progress.step("reading the file"):
            for _ in range(1000):
                time.sleep(0.01)
                if "file" in (said := said + capfd.readouterr().err):
                    break
    assert "s] quiz .csv, reading the file...\n" in said
