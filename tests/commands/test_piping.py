import os
import subprocess
import sys


def test_piped_output_is_utf_8_whatever_the_code_page(tmp_path):
    quiz = tmp_path / "Тест.csv"
    quiz.write_text("Name,Q1,Q2\nЖанна,1,2\nWu,2,1\nXi,3,4\nYo,4,3\nZu,5,5\n", "utf-8")

    def piped(*words):
        command = [sys.executable, "-m", "alphasheet", "report", *words]
        return subprocess.run(command, capture_output=True, env={**os.environ, "PYTHONIOENCODING": "cp1252"})

    assert "Жанна" in piped(quiz, "--students").stdout.decode()
    assert "Нет.csv" in piped(tmp_path / "Нет.csv").stderr.decode()
