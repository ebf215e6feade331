"""alphasheet beside its peers in one run, answers checked: `python -m benchmarks.speed [PART...]`.

Times are CPU seconds, with one thread of linear algebra on each side.
"""

import itertools
import os
import sys

from threadpoolctl import threadpool_limits

from benchmarks import agreement, comparing, interface_peers, model_peers, statistics_peers

PEERS = "| Job | Peer | Ours | Peer's | Ratio | Target |"
PARTS = {
    "complete": (PEERS, statistics_peers.complete_intervals),
    "blanks": (PEERS, statistics_peers.gappy_intervals),
    "large": (PEERS, statistics_peers.large_alpha),
    "banks": (PEERS, interface_peers.whole_reports),
    "r": (PEERS, statistics_peers.beside_r),
    "models": (PEERS, model_peers.rows),
    "frames": (PEERS, interface_peers.frames),
    "agreement": (PEERS, agreement.speed),
    "groups": (PEERS, comparing.speed),
    "fill": (PEERS, interface_peers.fill),
    "refill": (PEERS, interface_peers.refill),
    "formulas": (PEERS, interface_peers.formulas),
    "report": (PEERS, interface_peers.report),
    "classes": (
        "| Class | `RELIABILITY` | `EIGEN_RATIO_CI` | The slowest other | Over 50 ms |",
        interface_peers.classes,
    ),
    "floor": ("| Scores | The interval | Drawing alone | Three products alone |", statistics_peers.floor),
}


def main(names):
    if not set(names) <= set(PARTS):
        raise SystemExit(f"The parts are {', '.join(PARTS)}.")
    threadpool_limits(1)
    os.environ |= {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    for header, parts in itertools.groupby(map(PARTS.get, names), key=lambda part: part[0]):
        print(f"\n{header}\n" + "|---" * (header.count("|") - 1) + "|")
        for _, rows in parts:
            for row in rows():
                print(row, flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or list(PARTS))
