import random
import struct

import numpy as np
import pytest

import game
from game.ur import rtde
from game.ur.emulator.controller import HOME, Controller
from game.ur.emulator.services import admit, deliver
from game.ur.protocol import RuntimeState, SafetyMode
from game.ur.rtde import Packet


def started(body, model="ur5", **options):
    controller = Controller(game.arm_model(model), **options)
    controller.run(f"def program():\n{body}\nend\n")
    return controller


def trace(controller, seconds):
    rows = []
    for _ in range(round(seconds / controller.period)):
        controller.step()
        rows.append((controller.drives.q, controller.drives.qd))
    return np.array(rows).transpose(1, 0, 2)


def output(body):
    controller = started(body)
    trace(controller, 0.2)
    return list(controller.log)


@pytest.mark.parametrize(
    "body, printed",
    [
        ("textmsg(1 + 2 * 3 - -4 / 8) textmsg(-7 % 3)", ["7.5", "-1"]),
        ("textmsg(not 1 > 2 and (False or True xor False))", ["True"]),
        ("a =\n 2 b = a + 1 # both\n textmsg(b)", ["3"]),
        ("a = [1, 2] b = a b[0] = 9 textmsg(a[0], b[0])", ["19"]),
        ("p = p[1, 2, 3, 0, 0, 0] p[0] = p[1] textmsg(pose_trans(p, p)[0])", ["4.0"]),
        ("x = 1 def f(): x = 2 y = 3 end f() textmsg(x) textmsg(y)", ["2", "'y' is not defined"]),
        ("x = 1 def f(): local x = 2 global y = 3 end f() textmsg(x, y)", ["13"]),
        ("def f(a, b=2): if a > 0: return a * f(a - 1, b=b) end return b end textmsg(f(3))", ["12"]),
        ("def f():\n return\n textmsg(0)\n end f() textmsg(1)", ["1"]),
        ("i = 0 while True: i = i + 1 if i < 3: continue elif i == 3: textmsg(i) else: break end end", ["3"]),
        ("thread t(): sync() textmsg(2) end h = run t() textmsg(1) join h textmsg(3)", ["1", "2", "3"]),
        ("thread t(): while True: textmsg(1) sync() end end h = run t() sync() sync() kill h sleep(0.1)", ["1", "1"]),
        ("thread t(): halt end run t() sync() textmsg(1)", []),
        ("thread t(): textmsg(1) end run t() while True: end", ["1"]),
        ('$ 3 "label"\n ending = 1 import = 2 textmsg("# \\", ending + import)', ["# \\3"]),
    ],
)
def test_the_language(body, printed):
    assert output(body) == printed


def test_random_expressions_mean_what_they_mean_in_python():
    rng = random.Random(0)

    def expression(depth):
        if not depth:
            return f"{rng.uniform(-9, 9):.3f}"
        text = f"{expression(depth - 1)} {rng.choice('+-*/')} {expression(rng.randrange(depth))}"
        return rng.choice([text, f"({text})", f"-({text})"])

    expressions = [expression(4) for _ in range(100)]
    printed = output("\n".join(f"textmsg({text})" for text in expressions))
    assert list(map(float, printed)) == pytest.approx([eval(text) for text in expressions])


@pytest.mark.parametrize(
    "body, words",
    [
        ("a = = 1", "syntax error on line 2"),
        ("a = b.c", "syntax error"),
        ("break", "compile error"),
        ("a = " + "(" * 999 + "-" * 999 + "1" + ")" * 999, "compile error"),
        ("print(1)", "no function 'print'"),
        ("a = 1 / 0", "division by zero"),
        ("a = [1] b = a[-1]", "out of range"),
        ("def f(): f() end f()", "recursion"),
        ("thread t(): run t() end run t() sync()", "too many threads"),
        ("movej([1, 2])", "6 finite numbers"),
        ("movel(p[9, 0, 0, 0, 0, 0], 99, 99)", "cannot reach"),
        ("servoj(get_actual_joint_positions(), lookahead_time=0.01)", "lookahead_time is 0.01"),
        ("write_output_integer_register(48, 1)", "no output_int_register_48"),
        ("thread t(): speedj([1,0,0,0,0,0], 1, 1) end run t() run t() sleep(1)", "another thread"),
    ],
)
def test_a_faulty_script_ends_with_a_message(body, words):
    controller = started(body)
    trace(controller, 0.5)
    assert words in controller.log[-1] and controller.runtime_state == RuntimeState.STOPPED


@pytest.mark.parametrize("slider", [1.0, 0.5])
def test_movej_keeps_to_its_speed_and_acceleration_and_to_the_slider(slider):
    controller = started("movej(get_actual_joint_positions() + [1, 0.5, 0, 0, 0, 0], a=2, v=0.8)", "ur5e")
    controller.slider = controller.drives.scale = slider
    q, qd = trace(controller, 4)
    assert q[-1] == pytest.approx(np.add(HOME, [1, 0.5, 0, 0, 0, 0]))
    assert qd.max(axis=0)[:2] == pytest.approx([0.8 * slider, 0.4 * slider])
    assert np.abs(np.diff(qd[:, 0])).max() / 0.002 == pytest.approx(2 * slider**2)
    assert np.count_nonzero(qd[:, 0]) * 0.002 == pytest.approx((1 / 0.8 + 0.8 / 2) / slider, abs=0.005)


def test_movel_takes_the_tool_along_a_line():
    controller = started("set_tcp(p[0,0,0.2,0,0,0]) movel(pose_add(get_actual_tcp_pose(), p[0.1,0,0.1,0.3,0,0]))")
    places = np.array([controller.arm.tcp_pose(q)[:3, 3] for q in trace(controller, 1.5)[0]])
    places -= controller.arm.tcp_pose(HOME)[:3, 3]
    assert places[-1] == pytest.approx([0.1, 0, 0.1]) and places[:, 0] == pytest.approx(places[:, 2])


@pytest.mark.parametrize("model", ["ur5", "ur5e"])
@pytest.mark.parametrize("lookahead", [0.03, 0.1])
def test_servoj_trails_by_its_lookahead(model, lookahead):
    body = "q = get_actual_joint_positions() while True: q[0] = q[0] + 0.5 * get_steptime() "
    q, _ = trace(started(body + f"servoj(q, lookahead_time={lookahead}) end", model), 1.0)
    assert 0.5 - q[-1, 0] == pytest.approx(0.5 * lookahead, rel=0.01)


def test_stopj_brakes_along_the_tangent():
    q, qd = trace(started("speedj([1, -0.5, 0, 0, 0, 0], 500) stopj(4)", "ur5e"), 0.5)
    assert (q[-1] - q[0])[:2] == pytest.approx([1 / 8, -0.5 / 8], abs=0.002) and not qd[-1].any()


def test_joints_keep_to_their_top_speed_and_stop_at_their_limit():
    controller = started("while True: servoj([9, -1.57, 1.57, -1.57, -1.57, 0]) end")
    _, qd = trace(controller, 3)
    assert qd.max() == pytest.approx(np.pi) and not qd[-1].any()
    assert (controller.safety_mode, controller.runtime_state) == (SafetyMode.PROTECTIVE_STOP, RuntimeState.PAUSED)


def test_a_secondary_program_runs_beside_the_main_one_and_takes_no_time():
    controller = started("sleep(9)")
    controller.run("sec side():\n set_payload(2)\n sleep(1)\nend")
    assert controller.arm.payload == 2 and "physical time" in controller.log[0]
    assert controller.runtime_state == RuntimeState.PLAYING


def test_a_socket_opened_in_local_mode_stays_read_only():
    controller = Controller(game.arm_model("ur5e"))
    earlier = admit(controller, "primary")
    controller.set_remote(False)
    during = admit(controller, "primary")
    controller.set_remote(True)
    deliver(during, b"sleep(1)\n")
    assert earlier.closed and "C210" in controller.log[0] and controller.runtime_state == RuntimeState.STOPPED
    deliver(admit(controller, "primary"), b"sleep(1)\n")
    assert controller.runtime_state == RuntimeState.PLAYING


def ask(session, kind, payload=b""):
    deliver(session, rtde.FRAMING.pack(kind, payload))
    ((_, reply),) = rtde.FRAMING.take(session.outbox)
    return reply


@pytest.mark.parametrize("model, asked, given", [("ur5", 90, 125), ("ur5e", 90, 100), ("ur5e", 500, 500)])
def test_the_output_rate_divides_the_controllers(model, asked, given):
    controller = Controller(game.arm_model(model))
    session = admit(controller, "rtde")
    assert ask(session, Packet.PROTOCOL_VERSION, b"\0\2") == b"\1"
    assert ask(session, Packet.OUTPUT_RECIPE, struct.pack(">d", asked) + b"timestamp,what") == b"\0DOUBLE,NOT_FOUND"
    assert ask(session, Packet.START) == b"\0"
    assert ask(session, Packet.OUTPUT_RECIPE, struct.pack(">d", asked) + b"timestamp,") == b"\1DOUBLE"
    assert ask(session, Packet.START) == b"\1"
    trace(controller, 1)
    assert len(list(rtde.FRAMING.take(session.outbox))) == given


def test_an_input_has_one_owner_at_a_time():
    controller = Controller(game.arm_model("ur5"))
    first, second = admit(controller, "rtde"), admit(controller, "rtde")
    assert [ask(first, Packet.INPUT_RECIPE, b"input_int_register_0") for _ in range(2)] == [b"\1INT32", b"\2INT32"]
    assert ask(second, Packet.INPUT_RECIPE, b"input_int_register_0") == b"\0IN_USE"
    first.release()
    assert ask(second, Packet.INPUT_RECIPE, b"input_int_register_0") == b"\1INT32"


def test_the_real_time_port_has_the_joints_where_clients_look_for_them():
    controller = Controller(game.arm_model("ur5"))
    session = admit(controller, "realtime")
    controller.step()
    assert struct.unpack_from(">i", session.outbox) == (len(session.outbox),) == (1060,)
    assert struct.unpack_from(">6d", session.outbox, 252) == HOME
