# Nuts that have rusted, and a model that does not quite match the pole.
format: 1
disturbances:
  - {seized_tries: 2}
  - {misaligned: [0, 0.03, 0.02]}
