"""Short videos of one colour a frame, with a black band along the top."""

import av
import numpy as np


def packets(stream, colours):
    for colour in colours:
        pixels = np.full((240, 320, 3), colour, np.uint8)
        pixels[:32] = 0
        yield from stream.encode(av.VideoFrame.from_ndarray(pixels, format="rgb24"))
    yield from stream.encode()


def write_film(path, colours, rate=10):
    with av.open(path, "w") as container:
        for packet in packets(container.add_stream("mpeg4", rate, width=320, height=240, pix_fmt="yuv420p"), colours):
            container.mux(packet)
    return path
