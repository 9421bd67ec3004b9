# Rules written for people; applying them to a robot is this project's reading. Altitude follows Table R-3, which
# scales only the electrical part D of each distance. Table R-6 scales the whole distance, and asks for more.
format: 1
title: United States, 29 CFR 1910.269, 5.1 to 15 kV

approach_to_earth_m:
  value: 0.65
  grows_with_altitude: 0.04
  source: 29 CFR 1910.269 Table R-3, 0.61 m + A x D, phase to ground
  verified: true
approach_to_phase_m:
  value: 0.68
  grows_with_altitude: 0.07
  source: 29 CFR 1910.269 Table R-3, 0.61 m + A x D, phase to phase
  verified: true
flashover_to_earth_m:
  value: 0.04
  grows_with_altitude: 0.04
  source: 29 CFR 1910.269 Table R-4, electrical part D, phase to ground
  verified: true
flashover_to_phase_m:
  value: 0.07
  grows_with_altitude: 0.07
  source: 29 CFR 1910.269 Table R-4, electrical part D, phase to phase
  verified: true
steel_boom_m:
  value: 0.65
  grows_with_altitude: 0.04
  source: The approach distance to ground, by this project's reading
  verified: false
rod_insulation_m:
  value: 0.65
  grows_with_altitude: 0.04
  source: The approach distance to ground, by this project's reading
  verified: false
boom_insulation_m:
  value: 1.0
  source: Borrowed from cn-10kv
  verified: false
cover_overlap_m:
  value: 0.15
  source: Borrowed from cn-10kv
  verified: false
contact_speed_m_s:
  value: 0.08
  source: This project's choice
  verified: false

altitude:
  source: 29 CFR 1910.269 Table R-5
  verified: true
  factors: [[900, 1.00], [1200, 1.02], [1500, 1.05], [1800, 1.08], [2100, 1.11], [2400, 1.14], [2700, 1.17],
            [3000, 1.20], [3600, 1.25], [4200, 1.30], [4800, 1.35], [5400, 1.39], [6000, 1.44]]
