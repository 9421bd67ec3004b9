# The keys that training adds to those of ../bindings.yaml. The instructor's work only with `--instructor`.

groups:
  Training:
    - {do: hint, keys: [f2], buttons: [face_x], help: A hint}
    - {do: retry, keys: [f3], help: Try the step again}
    - {do: hand-in, keys: [f4], help: End the attempt}
  Instructor:
    - {do: wind, keys: [f5], help: Wind}
    - {do: delay, keys: [f6], help: Link delay}
    - {do: dropout, keys: [f7], help: Link dropout}
    - {do: seized, keys: [f8], help: Seized bolt}
    - {do: misaligned, keys: [f9], help: Misaligned model}
    - {do: light, keys: [f11], help: Poor light}
    - {do: emergency, keys: ["9"], help: Emergency call}
