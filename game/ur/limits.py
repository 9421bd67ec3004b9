"""The numbers behind the link's stops. The proof of a motion has to allow for them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    watchdog_wait: float = 0.08
    """Seconds for which an arm goes on along the tangent after its newest setpoint, before it brakes. State this old
    is stale. It leaves two CB3 cycles of the 100 ms within which an arm has to be braking."""
    hesitation: float = 0.035
    """Age of an arm's state, in seconds, from which all arms slow down along the path until fresh state comes. The
    servos take a while to show a change, so braking only once the state is stale would miss the 100 ms."""
    stop_deceleration: float = 4.0
    """Of `stopj`, for the leading joint, in rad/s^2. UR's own driver brakes as hard."""
    servo_lookahead: float = 0.03
    """Seconds; the shortest that `servoj` accepts, as the arm trails its setpoint by about this long."""
    servo_lag: float = 0.04
    """Seconds by which an arm may trail its setpoint: the lookahead, and a cycle for the setpoint to take effect."""
    straying: float = 0.005
    """Metres that the tool may be from the stretch of path on which the lag puts it."""
    calibration_error: float = 0.002
    """Metres by which our flange position may differ from the controller's. More is refused."""
    force: float = 80.0
    """Newtons at the tool. Above a UR5's payload of 49 N and the 25 N that a CB3's estimate can be off, and below
    the 150 N at which a controller stops by default."""
    joint_speed: float = 1.5
    """Rad/s for any joint, and so the largest step between setpoints. Braking from it takes 0.28 rad."""
    core_silence: float = 0.3
    """Seconds without a step of the core after which a motion is stopped. Slow frames take up to 0.2 s."""
    start_tolerance: float = 0.001
    """Radians by which a trajectory may miss where an arm rests. Joint readings wander by a tenth of that."""
