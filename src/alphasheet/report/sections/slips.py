"""What each student is handed: their mark, its band and their topics."""

import math
from collections.abc import Iterator
from functools import partial

from alphasheet.report.analysis import Analysis, once
from alphasheet.report.partition import several
from alphasheet.report.parts import Column, Section, Slip, Table
from alphasheet.report.plain_labels import People, heading_of
from alphasheet.report.sections.cuts import knows_the_maxima
from alphasheet.report.sections.pass_mark import decisions
from alphasheet.report.sections.scale_figures import scale_figures
from alphasheet.report.sections.students import Students, students
from alphasheet.wording import percent, place_name


def section(analysis: Analysis) -> Section:
    if any(finding.code == "subscale" for finding in analysis.scores.findings):
        return Section()  # everyone has a slip for the whole already
    by_scale = analysis.scores.kind == "questionnaire" and not analysis.parts and several(analysis)
    return Section(slips=partial(_scale_slips if by_scale else _slips, analysis))


@once
def _place(analysis: Analysis) -> str:
    """The sheet and the title, unless they may speak of another student."""
    scores, people = analysis.scores, People(analysis.scores.cases)
    sheet = None if people.in_sheet(scores.sheet or "") else scores.sheet
    return place_name(sheet, None if people.in_title(heading_of(scores.title)) else scores.title)


def _about(analysis: Analysis, row: int) -> str:
    scores = analysis.scores
    facts = (each for each in scores.background if each.role != "other" and each.labels[row])
    parts = [_place(analysis), *(f"{each.name} {each.labels[row]}" for each in facts)]
    return " · ".join(dict.fromkeys(filter(None, parts)))


def _scale_slips(analysis: Analysis) -> Iterator[Slip]:
    """The total of several scales means nothing, so each is given by itself."""
    found, figures = students(analysis), scale_figures(analysis)
    names = Column("scale", "Scale", [scale.heading for scale in figures])
    for i, row in enumerate(found.rows.tolist()):
        own = Column("score", "Your mean answer", [scale.scores[i] for scale in figures], 2)
        table = Table("scales", "By scale", "", (names, own))
        yield Slip(found.names[i], _about(analysis, row), "", (), ("", ""), None, table)


def _mark(points: float) -> str:
    return f"{round(points, 2):zg}"


def _slips(analysis: Analysis) -> Iterator[Slip]:
    found, scores = students(analysis), analysis.scores
    level = percent(analysis.request.resampling.confidence)
    lows, fairs, highs, draws = found.as_sat(found.low), found.fair, found.as_sat(found.high), found.draws
    is_out_of, decided = knows_the_maxima(analysis), decisions(analysis)
    for i, row in enumerate(found.rows.tolist()):
        points, possible = found.points[i], found.possible[i]
        if found.absent[i]:
            said = ("You missed a paper, so you have no result.",)
            yield Slip(found.names[i], _about(analysis, row), "", said, ("", ""), None, _topics(found, i))
            continue
        points = found.marks[i]
        sentences = []
        if decided:
            result = "You passed" if decided.passed[i] else "You did not pass"
            sentences.append(f"{result}. The pass mark is {_mark(decided.needed[i])}.")
        if draws[i]:
            cause = f"{'an' if draws[i] == 'easy' else 'a'} {draws[i]} draw of questions"
            if scores.kind == "markers":
                cause = "strict markers" if draws[i] == "hard" else "lenient markers"
            sentences.append(
                f"You had {cause}. Allowing for that, your mark is {fairs[i]:.1f} of {_mark(possible)}."
            )
        bottom, top, band = min(lows[i], points, 0), max(highs[i], points, possible), None
        if not math.isnan(lows[i] + highs[i]) and top > bottom:
            low, score, high = ((at - bottom) / (top - bottom) for at in (lows[i], fairs[i], highs[i]))
            band = (low, score, high)
            sentences.append(
                "No test is exact. Over many tests like this one, your average mark would very likely "
                f"lie between {lows[i]:z.1f} and {highs[i]:z.1f} (the {level} band)."
            )
        yield Slip(
            found.names[i],
            _about(analysis, row),
            f"{_mark(points)} of {_mark(possible)}" if is_out_of else f"{_mark(points)} points",
            tuple(sentences),
            (_mark(bottom), _mark(top) if is_out_of else ""),
            band,
            _topics(found, i),
        )


def _topics(found: Students, i: int) -> Table:
    had = {name: (earned[i], out_of[i]) for name, (earned, out_of) in found.topics.items() if out_of[i] > 0}
    return Table(
        "topics",
        "By topic",
        "",
        (
            Column("topic", "Topic", list(had)),
            Column(
                "points", "Mark", [f"{_mark(earned)} of {_mark(out_of)}" for earned, out_of in had.values()]
            ),
            Column(
                "share", "Share", [earned / out_of for earned, out_of in had.values()], 0, as_percent=True
            ),
        ),
    )
