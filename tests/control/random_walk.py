"""An operator who does anything in any order, and what has to hold whatever that is."""

from typing import get_args

import numpy as np

from game.control import commands as ask
from game.control.site_change import safer_in
from game.control.snapshot import Control
from game.kinematics.frames import pose
from game.scenario.moving import movable_poses

HELD = (ask.Jog, ask.MoveHand)
MOVES = (*HELD, ask.MoveJoint, ask.PullTrigger, ask.Confirm, ask.Retreat, ask.RunJob)
OFTEN = [ask.RunJob] * 6 + [ask.TakeControl] * 3 + [ask.PullTrigger, ask.Jog, ask.MoveHand] * 2


def some_command(random, kind, snapshot, earlier):
    def one_of(*options):
        return options[random.integers(len(options))]

    site = snapshot.site
    arm, index, on = int(random.integers(len(site.arms))), one_of(-1, 0, 0, 1, 7), one_of(True, False)
    poses = movable_poses(site.scenario, site.state)
    part = one_of(*poses, "nothing")
    arguments = {
        ask.Jog: (arm, one_of(*ask.JogFrame), tuple(random.integers(-1, 2, 6) * 1.0)),
        ask.MoveJoint: (arm, int(random.integers(6)), random.uniform(-3, 3)),
        ask.MoveHand: (arm, np.eye(4), True, 0.0, on, one_of(*ask.Lock)),
        ask.PullTrigger: (arm,),
        ask.PickTarget: (arm, site.tip_pose(arm, snapshot.q)[:3, 3] + random.normal(0, 0.2, 3), random.normal(size=3)),
        ask.SetGuard: (on,),
        ask.Teach: (one_of(None, None, index),),
        ask.EditWaypoint: (index, one_of(None, " ", "a"), one_of(None, 0.0, 0.5), one_of(None, index)),
        ask.DeleteWaypoint: (index,),
        ask.PlayWaypoints: (one_of(None, index),),
        ask.UseGhost: (on,),
        ask.TakeControl: (on,),
        ask.AskController: (arm, one_of(*ask.ControllerAction)),
        ask.SetGripper: (arm, one_of(0.0, 1.0)),
        ask.SetSwitch: (one_of(*site.scenario.inventory.switches, "nothing"), on),
        ask.MoveParts: ({part: pose(random.normal(0, 0.003, 3)) @ poses.get(part, np.eye(4))},),
        ask.FeedFault: (one_of(None, None, None, "the vision feed is stale"),),
        ask.SetFreeWork: (on,),
        ask.Restore: (earlier.site.state, earlier.q, earlier.job.done),
        ask.SetWind: (one_of(0.0, 8.0, 99.0),),
        ask.SetLink: (one_of(0.0, 0.3), one_of(False, False, False, True)),
        ask.Misalign: (tuple(random.normal(0, 0.05, 3)),),
    }
    return kind(*arguments.get(kind, ()))


def walk(desk, seed, turns):
    """Take turns of a few commands, each followed by a pause in which a jog or a clutch stays held."""
    random, kinds = np.random.default_rng(seed), [*get_args(ask.Command), *OFTEN]
    rig, seen = getattr(desk, "rig", None), [desk.core.snapshot]
    asked = confirmed = job_due = False
    for _ in range(turns):
        now = desk.core.snapshot
        chosen = [kinds[k] for k in random.integers(len(kinds), size=random.integers(1, 3))]
        if now.question and random.random() < 0.7:
            chosen.append(ask.Confirm)
        elif now.control is Control.READY and random.random() < 0.7:
            chosen = [ask.TakeControl]
        commands = [some_command(random, kind, now, seen[random.integers(len(seen))]) for kind in chosen]
        held, drift = [command for command in commands if isinstance(command, HELD)], random.normal(0, 0.003, 3)
        seen.append(now)
        for frame in range(random.choice([1, 2, 10, 40, 80])):
            before, sent = desk.core.snapshot, commands if frame == 0 else held
            sent = [
                ask.MoveHand(each.arm, pose(frame * drift), frame > 0, fine=each.fine, lock=each.lock)
                if isinstance(each, ask.MoveHand)
                else each
                for each in sent
            ]
            desk.wait(0.5 if random.random() < 0.003 else 0)
            after = desk.next_frame(*sent)
            if not rig:
                continue
            context = seed, sent, after.messages
            is_yes = ask.Confirm() in sent and before.question
            confirmed = confirmed or bool(is_yes and "on the real site" in before.question)
            if after.site is not before.site and safer_in(before.site, after.site):
                assert confirmed, context
                confirmed = False
            job_due = (job_due or bool(is_yes and "and run the job" in before.question)) and not before.job.running
            if not (before.moving or before.job.running or before.control is Control.READY or job_due):
                asked = False
            asked = asked or any(isinstance(each, MOVES) for each in sent)
            assert asked or np.abs(after.q - before.q).max() < 1e-3, context
            assert after.guard or after.ghost is not None, context
            assert not (after.site.state.wind or after.site.state.seized or after.runaway), context
            if ask.Stop() in sent:
                desk.run(1, *held)
                assert desk.stays(*held) and desk.core.snapshot.control is Control.READY, context
                asked = job_due = False
