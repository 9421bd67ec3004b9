"""One connected arm: its stream of state, its calibration and its tool."""

from contextlib import closing
from dataclasses import dataclass

import numpy as np

from game.arrays import Floats
from game.errors import InputError
from game.kinematics.arm import dh_chain
from game.kinematics.frames import inverted
from game.ur import primary
from game.ur.calibration import LARGEST_CORRECTION, calibrate, mismatch, origins_from_file
from game.ur.endpoint import Endpoint
from game.ur.limits import Limits
from game.ur.network import Channel, Clock, Exchange, Network
from game.ur.stream import Sample, Stream


@dataclass(frozen=True, eq=False)
class Tool:
    flange_T_tip: Floats
    mass: float
    centre_of_mass: Floats
    """In the flange's frame."""


class ConnectedArm:
    def __init__(
        self, endpoint: Endpoint, network: Network, clock: Clock, limits: Limits, registers: tuple[int, int]
    ) -> None:
        self.endpoint, self.clock, self.limits = endpoint, clock, limits
        self.stream = Stream(endpoint, network, clock, registers)
        self.model = endpoint.model
        self.tool: Tool | None = None
        self.flange_T_tcp: Floats | None = None
        """The tool offset that the controller reported last."""
        self._network = network
        if endpoint.calibration:
            self.model = calibrate(self.model, origins_from_file(endpoint.calibration), str(endpoint.calibration))

    def __str__(self) -> str:
        return str(self.endpoint)

    def connect(self, port: int) -> closing[Channel]:
        return closing(self._network.connect(self.endpoint.host or "", port))

    @property
    def sample(self) -> Sample:
        if self.stream.sample is None:
            raise InputError(f"{self} has sent no state yet")
        return self.stream.sample

    def is_fresh(self, now: float) -> bool:
        return self.stream.connected and now - self.sample.measured <= self.limits.watchdog_wait

    def read_setup(self, channel: Channel, buffer: bytearray) -> Exchange[primary.Setup]:
        """Wait for a state message on a connection to the primary port."""
        while True:
            buffer += channel.receive()
            for kind, payload in primary.FRAMING.take(buffer):
                if kind == primary.STATE:
                    setup = primary.read_setup(payload)
                    self.flange_T_tcp = setup.flange_T_tcp
                    return setup
            yield

    def read_calibration(self) -> Exchange[None]:
        with self.connect(self.endpoint.ports.primary) as channel:
            buffer = bytearray()
            while (dh := (yield from self.read_setup(channel, buffer)).dh) is None:
                pass
        if not self.model.is_calibrated:
            self.model = calibrate(self.model, dh_chain(dh), f"{self}: the controller's calibration")

    def check_pose(self) -> None:
        """Refuse an arm whose controller puts the flange elsewhere than our kinematics do."""
        fields = self.sample.fields
        offset = primary.from_ur_pose(fields["tcp_offset"]) if "tcp_offset" in fields else self.flange_T_tcp
        if offset is None or "actual_TCP_pose" not in fields:
            return  # An unknown tool cannot be told from a wrong model.
        reported = primary.from_ur_pose(fields["actual_TCP_pose"]) @ inverted(offset)
        error = mismatch(self.model.forward(np.array(fields["actual_q"])), reported)
        allowed = self.limits.calibration_error if self.model.is_calibrated else LARGEST_CORRECTION
        if error > allowed:
            raise InputError(
                f"{self}: the pose that it reports is {error * 1000:.1f} mm from that of our {self.model.name}, "
                f"and {allowed * 1000:g} mm is allowed; check the arm's model and calibration file"
            )
