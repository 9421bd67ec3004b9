# The light fails, and the wind comes and goes.
format: 1
disturbances:
  - {light: 0.6}
  - {wind_m_s: 5, at_s: 30, within_s: 30, for_s: 40}
  - {light: 0.3, at_s: 180}
  - {wind_m_s: 9, at_s: 240, within_s: 60, for_s: 25}
