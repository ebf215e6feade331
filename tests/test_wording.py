import numpy as np
import pytest

from alphasheet.wording import labels, short_names, told_apart

STEMS = ("Which test is appropriate for comparing", "What is the standard error of the mean when")
QUESTIONS = [f"{stem} scenario {i} in the lecture on sampling?" for stem in STEMS for i in (1, 7, 71, 78)]


@pytest.mark.parametrize("most", [16, 28, 40, 60])
def test_a_short_form_keeps_the_words_that_tell_a_question_from_the_others(most):
    names = QUESTIONS[:4]
    for short, number in zip(labels(names, most), ("1", "7", "71", "78"), strict=True):
        assert len(short) <= most
        assert short.startswith("Which")
        assert number in short.replace("…", " ").split()


def test_questions_that_start_apart_are_cut_between_words():
    names = [f"{i}: {question}" for i, question in enumerate(QUESTIONS, 501)]
    assert labels(names, 30)[0] == "501: Which test is…"


def test_a_sentence_quotes_only_long_names():
    assert short_names(["Q1", QUESTIONS[3]], ["Q1", *QUESTIONS], 40) == [
        "Q1",
        '"Which test is…scenario 78 in the…"',
    ]


@pytest.mark.parametrize("alphabet", ["ab ", "問題", "a\n "])
def test_short_forms_fit_and_differ_whatever_the_names(alphabet):
    rng = np.random.default_rng(0)
    for most in (8, 16, 40):
        start = "".join(rng.choice(list(alphabet), 50))
        names = [start[:n] + "".join(rng.choice(list(alphabet), 20)) for n in rng.integers(0, 50, 30)]
        short = told_apart(names, most)
        assert 0 < len(set(short.values())) == len(short)
        assert all(len(each) <= most and "\n" not in each for each in labels(names, most))
