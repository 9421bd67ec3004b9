"""What an alignment found, for people and for programs."""

import math
from typing import Any

from game.scenario.conductors import conductors_of
from game.survey.alignment import Alignment


def as_json(alignment: Alignment) -> dict[str, Any]:
    spec = alignment.scenario.spec
    assert spec.platform is not None
    return {
        "residual_m": alignment.residual,
        "uncertainty_m": alignment.uncertainty,
        "added_margin_m": alignment.margin,
        "margin_m": alignment.scenario.margin,
        "platform": {"xyz": spec.platform.xyz, "rpy_deg": [*spec.platform.tilt_deg, spec.platform.yaw_deg]},
        "conductors": {
            each.phase: {"shift_m": each.shift, "sag_m": each.sag, "within_reach": each.phase in alignment.fitted}
            for each in (conductors_of(spec.pole) if spec.pole else ())
        },
        "obstacles": len(alignment.obstacles.shapes),
        "stray_points": alignment.obstacles.strays,
    }


def as_text(alignment: Alignment, scanned: bool) -> str:
    found = as_json(alignment)
    (x, y, z), (roll, pitch, yaw) = found["platform"].values()
    lines = [
        f"Platform: at {x:.3f}, {y:.3f}, {z:.3f} m, yaw {yaw:.1f}°, roll {roll:.1f}°, pitch {pitch:.1f}°; "
        f"{alignment.moved:.2f} m and {math.degrees(alignment.turned):.1f}° from the first guess"
    ]
    for phase, own in found["conductors"].items():
        (across, up), (back, ahead) = own["shift_m"], own["sag_m"]
        lines.append(
            f"Phase {phase}: {across * 1000:+.0f} mm across, {up * 1000:+.0f} mm up, sag {back:.2f} and {ahead:.2f} m"
            + ("" if own["within_reach"] else " (out of reach, so not vouched for)")
        )
    lines.append(
        f"Residual {alignment.residual * 1000:.1f} mm, uncertainty {alignment.uncertainty * 1000:.1f} mm: "
        f"the margin grows by {alignment.margin * 1000:.1f} mm to {found['margin_m'] * 1000:.1f} mm"
    )
    lines.append(
        f"Obstacles within reach, treated as live: {found['obstacles']}; strays left out: {found['stray_points']:,}"
        if scanned
        else "Touched points show no obstacles: look for anything on the site that the scenario lacks"
    )
    return "\n".join(lines)
