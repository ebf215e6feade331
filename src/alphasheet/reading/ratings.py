"""Answer words such as "Strongly agree" or "Rarely", and their place on a scale."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from alphasheet.reading.cells import tidy
from alphasheet.reading.words import vocabulary, words_of

AGREEMENT, YES_NO = "agreement", "yes or no"
_LONGEST_ANSWER = 50  # characters
_BEYOND_CHANCE = 1e-5


class Rating(NamedTuple):
    scale: str
    level: int  # only the order counts; on AGREEMENT, 0 is the middle


# An agreement phrase is built from these parts, so that its many wordings need not be listed.
_FOR = vocabulary("""
    agree satisfied likely important true confident useful helpful interested comfortable accurate zu
    zutreffend einverstanden zufrieden wichtig accord satisfait acuerdo satisfecho concordo satisfeito
    accordo soddisfatto eens tevreden enig instämmer håller samaa zgadzam souhlasím egyetértek katılıyorum
    setuju согласен согласна συμφωνώ sutinku slažem
""")
_AGAINST = vocabulary("""
    disagree dissatisfied unsatisfied unlikely unimportant untrue uncomfortable inaccurate lehne unzufrieden
    unwichtig désaccord insatisfait desacuerdo insatisfecho discordo insatisfeito disaccordo insoddisfatto
    oneens ontevreden uenig eri nesouhlasím katılmıyorum διαφωνώ nesutinku
""")
_NOT = vocabulary("not don nicht pas no nada não non niente nulla niet inte ikke nie tidak не")
_MIDDLE = vocabulary("""
    neutral neither undecided unsure uncertain weder teils unentschieden neutre ni neutro indiferente
    indeciso nem né neutrale neutraal noch varken hverken verken nøytral neutralny kararsızım netral ragu
    нейтрально ούτε ουδέτερος semleges neutrální neutraali
""")
_PLAIN = 4  # the strength of a bare "agree"
_STRENGTHS = {
    1: vocabulary("slightly mildly little poco peu pouco beetje wenig kaum"),
    2: vocabulary("""
        somewhat partly partially tend rather eher teilweise plutôt algo parcialmente parte parzialmente
        piuttosto enigszins eerder deels delvis litt jokseenkin raczej spíše kısmen скорее
    """),
    3: vocabulary(
        "moderately mostly fairly quite überwiegend weitgehend ziemlich mäßig assez bastante abbastanza"
    ),
    5: vocabulary(
        "strongly very sehr stark très fortement muy muito fortemente molto zeer sterk svært meget sangat"
    ),
    6: vocabulary("""
        completely totally fully entirely extremely definitely absolutely all voll völlig ganz vollkommen
        überhaupt gar tout totalement complètement totalmente completamente plenamente nada niente nulla
        affatto assolutamente pienamente tutto helemaal volledig helt alls täysin zdecydowanie całkowicie
        rozhodně zcela vollständig
        teljesen kesinlikle tamamen hiç полностью совершенно абсолютно απόλυτα απολύτως
    """),
}
_LINKS = vocabulary("""
    i am about it do t to a at nor or ich stimme trifft und ab d du à fait en de em in per del mee er
    med mieltä się
""")
_PARTS = _FOR | _AGAINST | _NOT | _MIDDLE | _LINKS | frozenset().union(*_STRENGTHS.values())

# Other scales, from the lowest level up. Commas part the wordings of one level.
_LISTED = {
    AGREEMENT: (
        "非常不同意, 完全不同意, 全くそう思わない, まったくそう思わない, 전혀 그렇지 않다, "
        "全くあてはまらない, 全く当てはまらない, 完全不符合, 非常不符合",
        "不同意, そう思わない, 그렇지 않다, あてはまらない, 当てはまらない, 不符合",
        "",
        "不太同意, 比较不同意, あまりそう思わない, 有点不同意, 有點不同意, "
        "あまりあてはまらない, あまり当てはまらない, 不太符合, 比较不符合",
        "",
        "not sure, no opinion, sans opinion, nie mam zdania, trudno powiedzieć, затрудняюсь ответить, "
        "中立, 一般, 普通, 沒意見, どちらとも言えない, 不确定, "
        "どちらともいえない, どちらでもない, 보통이다, 보통",
        "",
        "比较同意, ややそう思う, 有点同意, 有點同意, ややあてはまる, やや当てはまる, 比较符合",
        "",
        "同意, そう思う, 그렇다, あてはまる, 当てはまる, 符合",
        "非常同意, 完全同意, とてもそう思う, 強くそう思う, 매우 그렇다, "
        "非常にそう思う, とてもあてはまる, よくあてはまる, とても当てはまる, 完全符合, 非常符合",
    ),
    "likeness": (
        "not at all like me, not like me at all",
        "not like me, not much like me",
        "a little like me",
        "somewhat like me",
        "like me, mostly like me",
        "very much like me",
    ),
    "days": ("not at all", "several days", "more than half the days", "nearly every day"),
    "frequency": (
        "never, none of the time, nie, niemals, jamais, nunca, mai, nooit, aldrig, aldri, nigdy, nikdy, "
        "никогда, hiçbir zaman, 从不, not at all, gar nicht",
        "almost never, hardly ever, very rarely, fast nie, sehr selten, presque jamais, casi nunca, "
        "quase nunca, quasi mai, bijna nooit",
        "rarely, seldom, a little of the time, selten, rarement, raramente, rara vez, raras veces, "
        "pocas veces, zelden, sällan, sjelden, rzadko, zřídka, редко, nadiren, 很少",
        "eher selten, "
        "occasionally, once in a while, gelegentlich, occasionnellement, ocasionalmente, af en toe, 偶尔",
        "sometimes, some of the time, manchmal, parfois, quelquefois, a veces, algunas veces, às vezes, "
        "a volte, qualche volta, talvolta, soms, ibland, czasami, někdy, иногда, bazen, 有时",
        "about half the time, fairly often, eher häufig, eher oft, regelmatig",
        "often, frequently, oft, häufig, souvent, a menudo, frecuentemente, con frecuencia, "
        "muchas veces, frequentemente, muitas vezes, spesso, vaak, ofta, ofte, często, často, часто, "
        "sık sık, 经常",
        "very often, very frequently, usually, most of the time, sehr oft, sehr häufig, meistens, "
        "très souvent, muy a menudo, molto spesso, meestal, bardzo często, очень часто, genellikle",
        "almost always, nearly always, fast immer, presque toujours, casi siempre, quase sempre, "
        "quasi sempre, bijna altijd",
        "always, all of the time, all the time, every time, immer, toujours, siempre, sempre, altijd, "
        "alltid, altid, zawsze, vždy, всегда, her zaman, 总是",
    ),
    "quality": (
        "very poor, very bad, terrible, sehr schlecht, ungenügend, très mauvais, muy malo, péssimo",
        "poor, bad, schlecht, mangelhaft, mauvais, malo, ruim",
        "below average, ausreichend",
        "fair, average, acceptable, satisfactory, ok, okay, befriedigend, mittel, moyen, passable, regular",
        "above average",
        "good, gut, bon, bien, bueno, bom",
        "very good, sehr gut, très bon, très bien, muy bueno, muito bom",
        "excellent, ausgezeichnet, excelente, ótimo",
    ),
    "amount": (
        "not at all, gar nicht, überhaupt nicht, pas du tout, nada, per niente",
        "very little, kaum",
        "a little, a little bit, slightly, wenig, un peu, poco, pouco",
        "somewhat, etwas, algo",
        "moderately, mittelmäßig, moyennement",
        "quite a bit, ziemlich, bastante, abbastanza",
        "very, a lot, much, sehr, beaucoup, mucho, muito, molto",
        "very much, a great deal",
        "extremely, äußerst, extrêmement",
    ),
    YES_NO: (
        "no, nein, non, não, nee, nej, nei, нет, hayır, incorrect, wrong, fail, incomplete, incorrecto, "
        "errado, fout, ✗, ✘, ×, ❌",
        "yes, ja, oui, sí, sim, tak, да, evet, correct, right, pass, complete, richtig, juste, correcto, "
        "certo, goed, ✓, ✔, ✅, ○, 〇",
    ),
}
_AGREEMENT_INITIALS = {"sd": -5, "d": -4, "n": 0, "u": 0, "a": 4, "sa": 5}
# Each with the initials that must occur before the others are believed.
INITIALS = (
    ({"y", "n"}, {"n": Rating(YES_NO, 0), "y": Rating(YES_NO, 1)}),
    (
        {"sa", "a", "d"},
        {text: Rating(AGREEMENT, level) for text, level in _AGREEMENT_INITIALS.items()},
    ),
)
_NO_ANSWER = (
    "don't know, i don't know, do not know, prefer not to say, prefer not to answer, does not apply, "
    "no response, "
    "weiß nicht, weiß ich nicht, ne sait pas, je ne sais pas, no sé, no sabe, ns/nc, no aplica, não sei, "
    "non so, weet niet"
)
_LABELLED_END = re.compile(r"(\D{2,}) (\d{1,2})")  # "(Very much) 6"
_NUMBERED = re.compile(r"\(?(\d{1,2})(?:\)| ?[-–=:.]| ) ?(\D{2,})|(\D{2,}?) ?[(\[](\d{1,2})[)\]]")


def _phrase(text: str) -> tuple[str, ...]:
    return words_of(text) or (text.strip(" \ufe0f"),)


@cache
def _listed(only: str | None) -> dict[tuple[str, ...], Rating]:
    return {
        _phrase(wording): Rating(scale, level - len(levels) // 2 if scale == AGREEMENT else level)
        for scale, levels in _LISTED.items()  # the last scale to list a wording has it by default
        if only in (None, scale)
        for level, wordings in enumerate(levels)
        for wording in filter(None, wordings.split(", "))
    }


def is_no_answer(text: str) -> bool:
    return "n/a" in tidy(text) or words_of(text) in map(words_of, _NO_ANSWER.split(", "))


def rating(text: str, scale: str | None = None) -> Rating | None:
    """`scale` settles a wording that several scales share.

    >>> rating("Trifft eher nicht zu"), rating("Neither agree nor disagree"), rating("I like maths")
    (Rating(scale='agreement', level=-2), Rating(scale='agreement', level=0), None)
    """
    if len(text) > _LONGEST_ANSWER or any(map(str.isdigit, text)):
        return None
    if found := _listed(scale).get(_phrase(text)) or _listed(None).get(_phrase(text)):
        return found
    words = set(words_of(text))
    if not words <= _PARTS:
        return None
    if words & _MIDDLE:
        return Rating(AGREEMENT, 0)
    if bool(words & _FOR) == bool(words & _AGAINST):
        return None
    strength = max((level for level, known in _STRENGTHS.items() if words & known), default=_PLAIN)
    if words & _NOT and "very" in words:  # "not very likely" is mild
        strength = 2
    agrees = bool(words & _FOR) != bool(words & _NOT)
    return Rating(AGREEMENT, strength if agrees else -strength)


def graded(answers: Sequence[str]) -> tuple[str, list[Rating]] | None:
    """Answers that grade one word, whatever it is, read as if that word were "agree".

    >>> graded(["Very helpful", "Unhelpful", "Neutral"])[1][:2]
    [Rating(scale='agreement', level=5), Rating(scale='agreement', level=-4)]
    """
    phrases = list(map(words_of, answers))
    heads = {word for phrase in phrases for word in phrase if word not in _PARTS - _FOR - _AGAINST}
    head = min(heads, key=len, default="")
    stands_for = {head: "agree", **{prefix + head: "disagree" for prefix in ("un", "in", "im", "dis", "ir")}}
    found = [rating(" ".join(stands_for.get(word, word) for word in phrase)) for phrase in phrases]
    ratings = [each for each in found if each and each.scale == AGREEMENT]
    distinct = len(set(ratings)) == len(set(phrases)) == len(set(map(tidy, answers))) > 1
    are_all_read = heads <= stands_for.keys() and len(ratings) == len(answers)
    return (head, ratings) if are_all_read and distinct else None


def numbered(text: str) -> tuple[float, bool] | None:
    """The number in "4 - Agree" or "Agree (4)", and whether the words are known as an answer."""
    if len(text) > _LONGEST_ANSWER:
        return None
    if (end := _LABELLED_END.fullmatch(tidy(text))) and rating(end[1]):
        return float(end[2]), True
    if not (match := _NUMBERED.fullmatch(tidy(text))):
        return None
    known = rating(match[2] or match[3]) is not None
    may_be_a_quantity = re.match(r"\d+[ .]+\w", match[0])  # as "3 years" is
    return (float(match[1] or match[4]), known) if known or not may_be_a_quantity else None


def scale_points(own: Counter[int], columns: Sequence[Counter[int]], scale: str) -> dict[int, float]:
    """The points for each level in one column. `columns` counts the levels in every column on this scale."""
    if scale == YES_NO:
        return {level: float(level) for level in own}
    levels = {level for column in columns for level in column}
    if scale == AGREEMENT:
        low, high = {-level for level in levels if level < 0}, {level for level in levels if level > 0}
        if (low <= high or high <= low) and (0 in levels or len(levels) <= 3):
            levels |= {-level for level in levels}  # a step that nobody chose is still a step
        levels = {level for level in levels if not _not_offered(abs(level), own, columns)}
    return {level: float(point) for point, level in enumerate(sorted(levels), 1)}


def _not_offered(strength: int, own: Counter[int], columns: Sequence[Counter[int]]) -> bool:
    """Whether an inner step is too popular elsewhere to be absent here by chance: five steps beside seven."""
    if own[strength] or own[-strength] or not min(own) < -strength <= strength < max(own):
        return False
    offering = [column for column in columns if column[strength] or column[-strength]]
    chosen = sum(column[level] for column in offering for level in {strength, -strength})
    return (1 - chosen / sum(column.total() for column in offering)) ** own.total() < _BEYOND_CHANCE
