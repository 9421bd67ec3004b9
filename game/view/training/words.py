"""An assessment in words, for the debrief, the terminal and the results page."""

from collections.abc import Iterator
from typing import assert_never

from game.safety.events import Kind
from game.training.assessment import Assessment, Bar
from game.training.deductions import Deduction
from game.training.marking import Criterion
from game.training.modes import Ending, Mode
from game.training.results import Attempt
from game.view.wording import Verbatim, limb_name, say, signed, translated


def mode_name(mode: Mode) -> str:
    return {Mode.LEARN: say("Learn"), Mode.PRACTISE: say("Practise"), Mode.EXAM: say("Exam")}[mode]


def criterion_name(criterion: Criterion) -> str:
    return {
        Criterion.STEPS: say("Steps"),
        Criterion.ORDER: say("Order"),
        Criterion.HAZARDS: say("Hazards"),
        Criterion.DROPS: say("Dropped objects"),
        Criterion.GAP: say("Least gap"),
        Criterion.FORCE: say("Force"),
        Criterion.STOP: say("Emergency stop"),
        Criterion.TIME: say("Time"),
        Criterion.PATH: say("Path length"),
        Criterion.SMOOTHNESS: say("Smoothness"),
    }[criterion]


def minutes(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(int(max(seconds, 0)), 60))


def outcome(result: Assessment) -> str:
    if result.ending in (Ending.QUIT, Ending.CUT_OFF) and result.bar is Bar.INCOMPLETE:
        return say("Not finished")
    if result.mode is Mode.EXAM:
        return say("Passed") if result.passed else say("Failed")
    return say("Needs practice") if result.bar else say("Up to standard")


def grounds(result: Assessment) -> str:
    match result.bar:
        case Bar.FAULT:
            return say("There was a phase or earth fault, which fails whatever the score.")
        case Bar.DAMAGED:
            return say("Part of the recording is damaged, so it cannot show a pass.")
        case Bar.INCOMPLETE if result.ending is Ending.TIME_UP:
            return say("The time ran out after {done} of {count} steps.", done=result.steps_done, count=result.steps)
        case Bar.INCOMPLETE:
            return say(
                "{done} of {count} steps were done. A pass needs all.", done=result.steps_done, count=result.steps
            )
        case Bar.SCORE:
            return say("The score is below the pass mark of {mark:g}.", mark=result.pass_mark)
    return say("Every step was done, and the score reaches the pass mark of {mark:g}.", mark=result.pass_mark)


def heading(lost: Deduction) -> str:
    return _hazard_name(Kind(lost.kind)) if lost.criterion is Criterion.HAZARDS else criterion_name(lost.criterion)


def reason(lost: Deduction) -> str:
    step, subject, measured, expected = lost.step, lost.subject, lost.measured, lost.expected
    match lost.criterion:
        case Criterion.STEPS if measured == 1:
            return say("“{step}” was not done.", step=step)
        case Criterion.STEPS:
            return say(
                "{count:.0f} steps were not done, from “{first}” to “{last}”.", count=measured, first=step, last=subject
            )
        case Criterion.ORDER:
            return say("“{step}” was done without first doing “{before}”.", step=step, before=subject)
        case Criterion.HAZARDS if lost.cause:
            return say("For {seconds:.1f} s during “{step}”, {cause}.", seconds=measured, step=step, cause=lost.cause)
        case Criterion.HAZARDS:
            return say(
                "{hazard} between {one} and {part}, for {seconds:.1f} s during “{step}”.",
                hazard=heading(lost),
                one=limb_name(lost.arm, lost.other),
                part=subject,
                seconds=measured,
                step=step,
            )
        case Criterion.DROPS:
            return say("You dropped {thing} during “{step}”.", thing=subject, step=step)
        case Criterion.GAP if measured < 0:
            return say(
                "The gap to {part} was {short:.0f} mm less than the rules require.",
                part=subject,
                short=-1000 * measured,
            )
        case Criterion.GAP:
            return say(
                "The gap to {part} had {spare:.0f} mm to spare, where {room:.0f} mm was possible.",
                part=subject,
                spare=1000 * measured,
                room=1000 * expected,
            )
        case Criterion.FORCE:
            return say(
                "The tool's force reached {force:.0f} N, where {most:.0f} N is allowed.", force=measured, most=expected
            )
        case Criterion.STOP if lost.kind:
            return say("You did not stop the arms at the emergency call.")
        case Criterion.STOP:
            return say(
                "You stopped {seconds:.1f} s after the emergency call, where {most:g} s is allowed.",
                seconds=measured,
                most=expected,
            )
        case Criterion.TIME:
            return say(
                "You took {ratio:.1f} times as long as the demonstration, and lost most in “{step}”.",
                ratio=measured / expected,
                step=step,
            )
        case Criterion.PATH:
            return say(
                "The tools went {ratio:.1f} times as far as in the demonstration, and strayed most in “{step}”.",
                ratio=measured / expected,
                step=step,
            )
        case Criterion.SMOOTHNESS:
            return say(
                "The tools changed speed {ratio:.1f} times as much as in the demonstration, most in “{step}”.",
                ratio=measured / expected,
                step=step,
            )
        case _:
            assert_never(lost.criterion)


def advice(lost: Deduction) -> str:
    step = lost.step
    match lost.criterion:
        case Criterion.STEPS:
            return say("Go through the job in Learn, and look closely at “{step}”.", step=step)
        case Criterion.ORDER:
            return say("Learn why “{before}” comes before “{step}”.", before=lost.subject, step=step)
        case Criterion.HAZARDS if lost.kind == Kind.LIMIT:
            return say("Close in slowly, never pull a lead taut, and keep the joints from their limits.")
        case Criterion.HAZARDS:
            return say("Do the distance drill, then “{step}” with the zone shown. Watch the whole arm.", step=step)
        case Criterion.DROPS:
            return say("Practise “{step}”. Let go only when the load is on its seat.", step=step)
        case Criterion.GAP:
            return say("Practise “{step}” with more room, and slow down when the beeps quicken.", step=step)
        case Criterion.FORCE:
            return say("When a part resists, back off and find out why. Never force it.")
        case Criterion.STOP:
            return say("Do the emergency drill until you press Stop without looking for it.")
        case Criterion.TIME:
            return say("Repeat “{step}” until you know the way without searching.", step=step)
        case Criterion.PATH:
            return say("Watch the ghost do “{step}”, and choose your way before you move.", step=step)
        case Criterion.SMOOTHNESS:
            return say("Do the controls drill. Make long, even strokes, and use fine motion for the last part.")
        case _:
            assert_never(lost.criterion)


def next_stage(mode: Mode) -> str:
    """The advice after an attempt that lost nothing."""
    return {
        Mode.LEARN: say("Go on to Practise, where the guard is off."),
        Mode.PRACTISE: say("You are ready for the exam."),
        Mode.EXAM: say("Try another layout, or a schedule of disturbances."),
    }[mode]


def all_advice(result: Assessment) -> list[str]:
    return [advice(lost) for lost in result.to_practise()] or [next_stage(result.mode)]


def circumstances(result: Assessment) -> str:
    return say(
        "Time {time}, hints {hints}, retries {retries}, layout {seed}.",
        time=minutes(result.seconds),
        hints=result.hints,
        retries=result.retries,
        seed=result.seed,
    )


def debriefing(attempt: Attempt) -> Iterator[str]:
    """Yield the whole debrief as lines of plain text."""
    result = attempt.assessment
    yield " · ".join([result.trainee, translated(result.title), mode_name(result.mode)])
    yield f"{outcome(result)}, {result.score:g} / 100. {grounds(result)} {circumstances(result)}"
    for lost in result.deductions:
        yield f"{points_lost(lost):>8}  {reason(lost)}"
        yield f"{'':10}{attempt.replay_command(lost.time)}"
    yield from (say("To practise: {advice}", advice=Verbatim(line)) for line in all_advice(result))
    yield say("Recorded in {file}", file=Verbatim(attempt.recording))


def points_lost(lost: Deduction) -> str:
    return signed(-lost.points, 1)


def _hazard_name(kind: Kind) -> str:
    return {
        Kind.LIMIT: say("A limit exceeded"),
        Kind.BREACH: say("Too small a gap"),
        Kind.COLLISION: say("Collision"),
        Kind.FLASHOVER_RISK: say("Flashover risk"),
        Kind.CONTACT: say("Live contact"),
        Kind.EARTH_FAULT: say("Earth fault"),
        Kind.PHASE_FAULT: say("Phase-to-phase fault"),
    }[kind]
