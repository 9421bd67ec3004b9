# How an attempt is marked: see docs/training.md. It starts with 100 points, and a `weight` is the most that one
# criterion can take away. These values are the project's own; a utility should put its own in a copy (--marking).
format: 1
pass_mark: 80

steps: {weight: 100}                     # Shared equally among the job's steps.
order: {weight: 50, each: 25}
drops: {weight: 50, each: 25}

hazards:
  weight: 100
  kinds:
    limit: {each: 1, per_second: 0.2, free_s: 0.3}  # A permit begins early, and the arm takes a moment to slow.
    breach: {each: 5, per_second: 1}
    collision: {each: 10, per_second: 1}
    flashover_risk: {each: 21, per_second: 2}
    contact: {each: 25, per_second: 2}
    earth_fault: {each: 100, per_second: 0}
    phase_fault: {each: 100, per_second: 0}

# Nothing is lost up to `free`, and the whole weight at `worst`.
gap: {weight: 10, free: 0.005, worst: 0.05, room: 0.025} # Metres short of `room` to spare, or of the demonstration's.
force: {weight: 15, free: 50, worst: 150}                # Newtons at the tool.
stop: {weight: 50, free: 1.5, worst: 3.5}                # Seconds from an emergency call to the stop.
time: {weight: 8, free: 5, worst: 12}                    # Times the demonstration's, as are the next two.
path: {weight: 6, free: 2, worst: 5}
smoothness: {weight: 6, free: 4, worst: 12}

exam_time: {seconds: 120, demonstrations: 15}            # An exam ends after the sum of the two.
