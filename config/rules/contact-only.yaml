# For experiments. It asks for no air gap at all, so it says nothing about safety beside a live line.
format: 1
title: Contact only, with no distances

approach_to_earth_m: &none
  value: 0
  source: Lu, Yang, Li and Guo, Computer Simulation 38(1), 2021, whose system reports contact alone
  verified: true
approach_to_phase_m: *none
flashover_to_earth_m: *none
flashover_to_phase_m: *none
steel_boom_m: *none
rod_insulation_m: *none
boom_insulation_m: *none
cover_overlap_m: *none
contact_speed_m_s:
  value: 0.25
  source: This project's choice
  verified: false
