import math
import sys
import threading
import time
from types import SimpleNamespace

import numpy as np
import pytest

import game
from game.kinematics.trajectory import joined
from game.ur import setpoints
from game.ur.emulator.controller import HOME
from game.ur.endpoint import Endpoint
from game.ur.limits import Limits
from game.ur.link import Link
from game.ur.protocol import RefusedError, RuntimeState
from tests.ur.rig import SERIES, Rig, assert_on_path, assert_stays, distance_to_path, swing, under_way


@SERIES
def test_both_arms_follow_the_trajectory_within_the_stated_lag(models):
    rig, trajectory = under_way(models)
    reading = rig.read()
    _, (reached,) = distance_to_path(trajectory, rig.q)
    assert 0.02 < reading.progress - reached < Limits().servo_lag
    reading = rig.until_at_rest()
    assert reading.arrived and reading.in_control and not reading.stop_reason
    assert np.concatenate([arm.q for arm in reading.arms]) == pytest.approx(trajectory.end, abs=1e-5)
    assert_on_path(rig, trajectory)


@pytest.mark.parametrize("version", [(3, 5, 0, 0), (5, 2, 0, 0), (5, 20, 0, 0)])
def test_old_and_new_software_can_be_commanded(version):
    assert under_way(["ur5"], version=version)[0].until_at_rest().arrived


def test_the_sequence_number_wraps_unnoticed():
    rig, _ = under_way(epoch=setpoints.SEQUENCE_WRAP * setpoints.SEQUENCE_TICK - 0.7)
    assert rig.until_at_rest().arrived


@pytest.mark.parametrize("leftovers", [False, True])
def test_zero_or_leftover_registers_move_nothing(leftovers):
    rig = Rig(["ur5"])
    controller = rig.controllers[0]
    if leftovers:
        values = setpoints.encode(41, 0.0, np.add(HOME, 0.001), np.ones(6))
        controller.write_inputs({f"input_int_register_{24 + index}": value for index, value in enumerate(values)})
    for token in (41, 42):
        controller.run(setpoints.follower_program(token, controller.version, Limits()))
        rig.network.pause(1.2)
        assert controller.runtime_state == RuntimeState.STOPPED and not controller.log
    assert (rig.trace()[1] == HOME).all()


@pytest.mark.parametrize(
    "step, speed, ticks, damage, ending",
    [
        (0.01, 0, 800, 0, None),
        (0.03, 0, 800, 0, setpoints.Ending.JUMPED),
        (0, 1.6, 800, 0, setpoints.Ending.JUMPED),
        (0.01, 0, -800, 0, setpoints.Ending.JUMPED),
        (0.01, 0, 800, 1, setpoints.Ending.DAMAGED),
    ],
)
def test_the_program_checks_each_setpoint_before_it_moves(step, speed, ticks, damage, ending):
    rig = Rig(["ur5"])
    controller = rig.controllers[0]
    controller.run(setpoints.follower_program(7, controller.version, Limits()))
    good = setpoints.encode(7, 1.0, np.array(HOME), np.zeros(6))
    tried = setpoints.encode(7, 1 + ticks * setpoints.SEQUENCE_TICK, np.add(HOME, step), np.full(6, speed))
    tried[5] += damage
    for values in (good, tried):
        controller.write_inputs({f"input_int_register_{24 + index}": value for index, value in enumerate(values)})
        rig.network.pause(0.016)
    assert controller.registers["output_int_register_25"] == (ending or 0)
    assert (rig.q == HOME).all() == bool(ending)


def test_the_checksum_fits_the_controllers_integers():
    worst = setpoints.encode(setpoints.TOKENS[-1], -1e-5, np.full(6, 7.0), np.full(6, Limits().joint_speed))
    assert 10**9 < max(worst) < 2**31


@pytest.mark.parametrize("base, shift", [(5.4, 0.3), (-5.6, -0.3), (3.0, 0.3), (-3.0, -0.3)])
def test_joints_beyond_half_a_turn_are_never_wrapped(base, shift):
    rig = Rig(["ur5"], [base, *HOME[1:]]).engaged()
    trajectory = game.quintic([rig.start, [base + shift, *HOME[1:]]], [0, 1])
    rig.link.follow(trajectory)
    assert rig.until_at_rest().arms[0].q[0] == pytest.approx(base + shift, abs=1e-5)
    assert_on_path(rig, trajectory)


def test_a_path_through_the_wrist_singularity_is_followed_without_a_flip():
    rig = Rig(["ur5"], [*HOME[:4], -0.2, 3.0]).engaged()
    trajectory = game.quintic([rig.start, [*HOME[:4], 0.2, 3.3]], [0, 1])
    rig.link.follow(trajectory)
    assert rig.until_at_rest().arrived
    assert_on_path(rig, trajectory)


ONE = np.eye(6)[0]


@pytest.mark.parametrize(
    "build, words",
    [
        (lambda q: swing(q + 0.01 * ONE), "starts 0.0100 rad from where the base of arm 'left' at left is"),
        (lambda q: game.quintic([q, q + 0.1], [0, 1], [0 * ONE, 0.1 * ONE]), "does not end at rest"),
        (lambda q: game.quintic([q, q + 0.1], [0, 1], [0.1 * ONE, 0 * ONE]), "does not start at rest"),
        (lambda q: game.quintic([q, q - ONE], [0, 1]), "would turn at 1.8. rad/s"),
        (lambda q: game.quintic([q, q + (math.tau - 5.39) * ONE], [0, 5]), "beyond a joint limit"),
        (lambda q: joined([swing(q), swing(q)]), "jumps by"),
        (lambda q: swing(np.tile(q, 2)), "has 12 joints"),
    ],
)
def test_follow_refuses(build, words):
    rig = Rig(["ur5"], [5.4, *HOME[1:]]).engaged()
    with pytest.raises(RefusedError, match=words):
        rig.link.follow(build(rig.start))
    assert_stays(rig, 0.1)


def test_follow_refuses_before_engaging_and_while_moving():
    rig = Rig().opened()
    with pytest.raises(RefusedError, match="not engaged"):
        rig.link.follow(swing(rig.start))
    rig.engage()
    rig.link.follow(swing(rig.start))
    with pytest.raises(RefusedError, match="still moving"):
        rig.link.follow(swing(rig.start))


def test_an_arm_with_no_host_may_only_stand():
    rig = Rig(["ur5"])
    rig.link = rig.new_link([Endpoint("idle", game.arm_model("ur5"), standing=HOME), *rig.endpoints], commanding=True)
    with pytest.raises(RefusedError, match="moves arm 'idle', which is not connected"):
        rig.engaged().link.follow(swing(np.tile(HOME, 2)))
    rig.link.follow(swing(HOME).within(np.tile(HOME, 2), 1))
    assert rig.until_at_rest().arrived


def test_a_start_within_the_joints_noise_is_blended_in():
    rig = Rig(["ur5e"]).engaged()
    trajectory = swing(rig.start + 0.0009)
    rig.link.follow(trajectory)
    assert rig.until_at_rest().arrived and rig.q == pytest.approx(trajectory.end, abs=1e-5)
    assert np.abs(np.diff(rig.trace()[2], axis=0)).max() / 0.002 < 1.2 * trajectory.peak(2).max()


def test_a_trailing_core_never_sees_the_time_before_its_own_order():
    rig, trajectory = under_way()
    rig.until_at_rest()
    rig.run(0.2)
    rig.link.follow(swing(trajectory.end))
    reading = rig.link.read(rig.now - 0.1)
    assert (reading.progress, reading.arrived) == (0, False)


def test_busy_frames_of_200_ms_leave_the_motion_as_smooth_as_at_full_rate():
    def roughness(rig):
        return np.abs(np.diff(rig.trace()[2], axis=0)).max() / 0.002

    calm, trajectory = under_way(("ur5e", "ur5e"))
    calm.until_at_rest()

    rig = Rig(("ur5e", "ur5e")).engaged()
    assert sys.getswitchinterval() <= 0.0002
    simulated_pause, frame_done = rig.network.pause, threading.Semaphore(0)
    frames_due, over = threading.Semaphore(0), threading.Event()

    def pause(seconds):
        """Each cycle is as late as the busy thread really made it, short of what only a starved machine adds."""
        began = time.perf_counter()
        time.sleep(seconds)
        simulated_pause(min(time.perf_counter() - began, 0.012))

    def network_task():
        next_frame = rig.now + 0.2
        while not over.is_set():
            rig.link.cycle()
            if rig.now >= next_frame:
                next_frame += 0.2
                frames_due.release()
                frame_done.acquire(timeout=60)

    rig.network.pause = pause
    rig.link.follow(trajectory)
    thread = threading.Thread(target=network_task, daemon=True)
    thread.start()
    while not over.is_set():
        while not frames_due.acquire(blocking=False):
            sum(range(1000))
        if (reading := rig.read()).progress is None:
            over.set()
        frame_done.release()
    thread.join()
    assert reading.arrived, reading.stop_reason
    assert roughness(rig) < 1.5 * roughness(calm)
    assert_on_path(rig, trajectory)


def test_a_clock_as_coarse_as_that_of_older_pythons_on_windows_may_only_mirror(monkeypatch):
    endpoints = [Endpoint("left", game.arm_model("ur5"), "127.0.0.1")]
    monkeypatch.setattr("time.get_clock_info", lambda _: SimpleNamespace(resolution=0.0156))
    Link(endpoints).close()
    with pytest.raises(game.InputError, match="too coarse"):
        Link(endpoints, commanding=True)


@SERIES
@pytest.mark.parametrize("seconds, engages", [(0.15, True), (2.0, False)])
def test_a_controller_that_is_slow_to_compile_our_program_is_waited_for_briefly(models, seconds, engages):
    rig = Rig(models).opened()
    slow, cable = rig.controllers[0], rig.cables[0]
    run, advance_to = slow.run, slow.advance_to

    def compile_slowly(text):
        cable.to_arm.stalled_until = rig.now + seconds + 0.004
        slow.advance_to = lambda now, done=rig.now + seconds: now >= done and advance_to(now)
        run(text)

    slow.run = compile_slowly
    reading = rig.engage()
    assert reading.in_control == engages and ("no fresh state" in reading.stop_reason) != engages
    assert np.abs(rig.trace()[1] - rig.start).max() < 1e-6
    rig.run(0.5)
    assert rig.read().in_control == engages
