# What each of the instructor's keys and buttons starts, in the format of a schedule.
format: 1
disturbances:
  - {wind_m_s: 8}
  - {delay_s: 0.4}
  - {dropout: true, for_s: 4}
  - {seized_tries: 2}
  - {misaligned: [0, 0.03, 0.02]}
  - {light: 0.3}
  - {emergency: true}
