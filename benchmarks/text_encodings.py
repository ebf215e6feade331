"""How often each library mistakes the encoding of a short, invented class list.

python benchmarks/text_encodings.py
"""

import random
from collections import Counter

import cchardet
import chardet
import chardetng_py
import charset_normalizer
from faker import Faker

from alphasheet.reading.formats.text import ENCODINGS, detect_encoding, distinct_cells

SEED, LISTS, ENGLISH_LISTS = 5, 40, 600
LANGUAGES = {
    "Western": {"cp1252": "en_IE fr_FR de_DE es_ES pt_BR it_IT nl_NL sv_SE da_DK fi_FI"},
    "Other Latin": {
        "cp1250": "pl_PL cs_CZ hu_HU ro_RO hr_HR",
        "cp1254": "tr_TR",
        "cp1257": "lt_LT lv_LV et_EE",
    },
    "Other alphabets": {
        "cp1251": "ru_RU uk_UA",
        "cp1253": "el_GR",
        "cp1255": "he_IL",
        "cp1256": "ar_SA",
        "cp874": "th_TH",
    },
    "Japanese, Korean, Big5": {"cp932": "ja_JP", "cp949": "ko_KR", "cp950": "zh_TW"},
    "Simplified Chinese": {"gb18030": "zh_CN"},
    "Unicode": {"utf-8": "fr_FR pl_PL zh_CN", "utf-16": "cs_CZ hi_IN", "utf-16-le": "de_DE"},
}
ANSWERS = ("0123", "ABCD", ("0.00", "0.50", "1.00"), ("Agree", "Disagree", "Neutral", "Strongly agree"))


def normalizer(data):
    best = charset_normalizer.from_bytes(data, cp_isolation=list(ENCODINGS)).best()
    return best and best.encoding


LIBRARIES = {
    "chardet": lambda data: chardet.detect(data, include_encodings=ENCODINGS, prefer_superset=True)[
        "encoding"
    ],
    "charset-normalizer": normalizer,
    "chardetng": lambda data: chardetng_py.detect(data, allow_utf8=True),
    "cchardet": lambda data: cchardet.detect(data)["encoding"],
}


def names(language, encoding):
    fake = Faker(language)
    fake.seed_instance(SEED)
    order = "{last}{first}" if language[:2] in ("zh", "ko") else "{first} {last}"
    drawn = [order.format(first=fake.first_name(), last=fake.last_name()) for _ in range(1500)]
    return [name for name in drawn if name.encode(encoding, "replace").decode(encoding) == name]


def gradebook(students, rng):
    answers, n_items, separator = rng.choice(ANSWERS), rng.choice([5, 10, 20, 40]), rng.choice(",;")
    rows = [["ID", "Name", *(f"Q{j + 1}" for j in range(n_items))]]
    rows += [[str(rng.randint(10_000, 99_999)), name, *rng.choices(answers, k=n_items)] for name in students]
    first = rng.randint(0, 1)  # half have no IDs
    return "\r\n".join(separator.join(row[first:]) for row in rows)


def class_lists():
    rng, accented = random.Random(SEED), []
    for group, encodings in LANGUAGES.items():
        for encoding, languages in encodings.items():
            for language in languages.split():
                pool = names(language, encoding)
                if group == "Western":
                    accented += [name for name in pool if not name.isascii()]
                for _ in range(LISTS):
                    yield group, gradebook(rng.sample(pool, rng.randint(8, 35)), rng), encoding
    english = names("en_GB", "ascii")
    for _ in range(ENGLISH_LISTS):
        students = rng.sample(english, rng.randint(8, 35)) + rng.sample(accented, rng.randint(1, 4))
        rng.shuffle(students)
        yield "English, 1 to 4 accented names", gradebook(students, rng), "cp1252"


def is_read(text, encoding, detect):
    data = text.encode(encoding)
    try:
        return data.decode(detect(data) or "ascii").lstrip("\ufeff") == text
    except (LookupError, ValueError):
        return False


def main():
    lists = [each for each in class_lists() if not each[1].isascii()]
    sizes = Counter(group for group, _, _ in lists)
    detectors = {"alphasheet": detect_encoding}
    for name, detect in LIBRARIES.items():
        detectors[f"{name}, whole file"] = detect
        detectors[f"{name}, distinct cells"] = lambda data, detect=detect: detect(distinct_cells(data))
    print("| Misread |", " | ".join(f"{group} ({n})" for group, n in sizes.items()), "|")
    for name, detect in detectors.items():
        wrong = Counter(group for group, text, encoding in lists if not is_read(text, encoding, detect))
        print(f"| {name} |", " | ".join(str(wrong[group]) for group in sizes), "|")
    western = (text for _, text, encoding in lists if encoding == "cp1252")
    print("Western lists were read as", dict(Counter(detect_encoding(t.encode("cp1252")) for t in western)))


if __name__ == "__main__":
    main()
