"""Scripted trainees sit every exam, and make each classic mistake in the whole arrester job.

python -m benchmarks.training FOLDER [JOB ...] leaves their attempts in FOLDER, for `liveline results`.
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path

from game.training.lesson import Lesson
from game.training.results import marked
from game.view.training.words import debriefing
from tests.training.trainees import WIRES, Trainee, bridge, sitting

JOBS = (
    "drill-controls",
    "drill-distance",
    "drill-singularity",
    "drill-stop",
    "arrester",
    "disconnector",
    "branch-lead",
)
MISTAKES: dict[str, Callable[[Trainee], object]] = {
    "Skips the cover": lambda trainee: trainee.do(2, 3, 4),
    "Earth lead first": lambda trainee: trainee.do(0, 1, 2, 3, 4, 7, 8, 5, 6, *range(9, 28)),
    "Drops the arrester": lambda trainee: (trainee.do(*range(12)), trainee.pull_trigger(1)),
    "Does nothing": lambda trainee: trainee.wait(60),
}


def sit(lesson: Lesson, folder: Path, name: str, work: Callable[[Trainee], object]) -> bool:
    with sitting(lesson, folder, name=name) as trainee:
        work(trainee)
        trainee.hand_in()
    start = time.process_time()
    attempt = marked(trainee.session.recorder.path)
    print(*debriefing(attempt), f"Marked in {time.process_time() - start:.2f} s of CPU\n", sep="\n", flush=True)
    return attempt.assessment.passed


def main(folder: Path, jobs: list[str]) -> bool:
    good = [sit(Lesson.load(job), folder, "Good", Trainee.do_all) for job in jobs or JOBS]
    if jobs:
        return all(good)
    arrester = Lesson.load("arrester")
    bad = [sit(arrester, folder, name, work) for name, work in MISTAKES.items()]
    return all(good) and not any([*bad, sit(Lesson.load(WIRES), folder, "Bridges two phases", bridge)])


if __name__ == "__main__":
    sys.exit(not main(Path(sys.argv[1]), sys.argv[2:]))
