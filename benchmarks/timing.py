"""Timing two ways of doing a job, side by side."""

import resource
import time
from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    """A job's two times in seconds, and the target that they are held to."""

    job: str
    peer: str
    ours: float
    theirs: float
    target: str = ""
    met: bool = True
    ratio: str = ""

    def __str__(self):
        ratio = self.ratio or f"{self.theirs / self.ours:,.1f}x faster"
        target = self.target + ("" if self.met else " **missed**")
        return (
            f"| {self.job} | {self.peer} | {shown(self.ours)} | {shown(self.theirs)} | {ratio} | {target} |"
        )


def faster(job, peer, ours, theirs, least=None):
    return Row(job, peer, ours, theirs, f"{least}x" if least else "", theirs / ours >= (least or 0))


def at_most(job, peer, ours, theirs, most):
    return Row(
        job, peer, ours, theirs, f"at most {most}x", ours / theirs <= most, f"{ours / theirs:.2f}x its time"
    )


def shown(seconds):
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{seconds * 1000:.3g} ms"


def cpu_seconds():
    """With those of the processes that it started. Other work on the machine disturbs these the least."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def best_time(work, budget=1.5):
    """The shortest of the runs that fit in `budget` seconds (two, unless one is slow), and a result."""
    times = []
    while not times or (len(times) < 200 and sum(times) < (budget if len(times) > 1 else 3 * budget)):
        start = cpu_seconds()
        result = work()
        times.append(cpu_seconds() - start)
    return min(times), result


def agree(job, ours, theirs, tolerance):
    if not abs(ours - theirs) <= tolerance:
        raise SystemExit(
            f"{job}: our answer {ours} and the peer's {theirs} differ by more than {tolerance:g}."
        )
