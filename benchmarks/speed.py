"""alphasheet beside its peers in one run, answers checked: `python -m benchmarks.speed [PART...]`."""

import itertools
import sys

from benchmarks import comparing, interface_peers, model_peers, questionnaires, statistics_peers
from benchmarks.features import features

PEERS = "| Job | Peer | Ours | Peer's | Ratio | Target |"
PARTS = {
    "complete": (PEERS, statistics_peers.complete_intervals),
    "blanks": (PEERS, statistics_peers.gappy_intervals),
    "large": (PEERS, statistics_peers.large_alpha),
    "banks": (PEERS, statistics_peers.whole_reports),
    "r": (PEERS, statistics_peers.beside_r),
    "models": (PEERS, model_peers.rows),
    "questionnaires": (PEERS, questionnaires.beside_psych),
    "groups": (PEERS, comparing.speed),
    "fill": (PEERS, interface_peers.fill),
    "formulas": (PEERS, interface_peers.formulas),
    "report": (PEERS, interface_peers.report),
    "floor": ("| Scores | The interval | Drawing alone | Three products alone |", statistics_peers.floor),
    "features": ("| Job | Time | Peak memory |", features),
}


def main(names):
    if not set(names) <= set(PARTS):
        raise SystemExit(f"The parts are {', '.join(PARTS)}.")
    for header, parts in itertools.groupby(map(PARTS.get, names), key=lambda part: part[0]):
        print(f"\n{header}\n" + "|---" * (header.count("|") - 1) + "|")
        for _, rows in parts:
            for row in rows():
                print(row, flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or list(PARTS))
