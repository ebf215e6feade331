"""What the user said that nothing in the file answers to. None of it is passed over in silence."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from alphasheet.errors import AlphasheetError
from alphasheet.findings import Finding, is_row
from alphasheet.reading.layout import Layout
from alphasheet.reading.naming import all_named, named
from alphasheet.reading.options import Options
from alphasheet.reading.proposing.draft import Doubt, confirming
from alphasheet.reading.proposing.overrides import has_choices, split_version
from alphasheet.wording import listed

_MOST_LISTED = 20


def unknown_names(
    options: Options, read: Sequence[Layout], kept: Sequence[Layout]
) -> Iterator[Finding | Doubt]:
    """An item that the file lacks is refused; but asked about if stored, and noted if meant for many."""
    columns = [column.name for layout in read for column in layout.columns]
    items_of = [[column.name for column in layout.columns if column.role == "item"] for layout in kept]
    items = list(dict.fromkeys(item for own in items_of for item in own))
    for option in options.given:
        known = items if option in ("reverse", "subscales") else columns
        wanted = _names_in(options, option, columns)
        unknown = [f'"{name}"' for name in wanted if not (named(name, known) or is_row(name))]
        if not (known and unknown):
            continue
        problem = f"There is no item {listed(unknown)} (named in {option})."
        if option in options.stored:
            text = f"{problem} If it was renamed, mend the settings. Otherwise it is passed over."
            yield Doubt("gone", text, confirming(*(f"without {name}" for name in unknown)))
        elif option in options.shared:
            yield Finding("no-such-item", problem)
        else:
            raise AlphasheetError(f"{problem} There are {listed(dict.fromkeys(known), _MOST_LISTED)}.")
    for name, wanted in options.subscales:
        if not any(len(all_named(wanted, own)) > 1 for own in items_of):
            text = f"The subscale {name} was not analysed: it has fewer than two items here."
            yield Finding("small-subscale", text)


def _names_in(options: Options, option: str, columns: Sequence[str]) -> list[str]:
    if option == "subscales":
        return [item for _, items in options.subscales for item in items]
    edit = Options(**{option: options.given[option]}).edit
    corrected = (entry.partition("=")[0] for entry in edit.key or () if entry.count("=") == 1)
    return [
        *(edit.items or ()),
        *(column.name for column in edit.columns),
        *(items for items, _ in edit.scales or () if items),
        *(split_version(name, columns)[0] for name in corrected),
    ]


def left_behind(options: Options, live_edits: Sequence[Layout]) -> Iterator[Doubt]:
    """Settings that are for no table of this file."""
    if options.sheet or options.range:
        return
    for edit in options.layouts:
        if (
            edit.source == "settings"
            and edit not in live_edits
            and has_choices(replace(edit, confirmed=None))
        ):
            which = " · ".join(filter(None, (edit.sheet, edit.title))) or "another table"
            text = (
                f"The settings have choices for {which}, which this file does not have. They are passed over."
            )
            yield Doubt("gone", text, confirming(f"without {which}"))
