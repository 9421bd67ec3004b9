# A radio link that is slow, and drops out twice.
format: 1
disturbances:
  - {delay_s: 0.25}
  - {dropout: true, at_s: 20, within_s: 30, for_s: 3}
  - {delay_s: 0.6, at_s: 120}
  - {dropout: true, at_s: 150, within_s: 60, for_s: 8}
