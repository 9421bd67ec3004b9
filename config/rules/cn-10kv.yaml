# Rules written for people; applying them to a robot is this project's reading. The clause text of GB/T 18857 and
# of the State Grid rules was not available, so no value here is verified. A utility's own rules override them all.
format: 1
title: China, 10 kV, hot-stick method

approach_to_earth_m:
  value: 0.4
  source: Body to live part in Chinese 10 kV practice, read second-hand (lianyoulu.cn)
  verified: false
approach_to_phase_m:
  value: 0.6
  source: Worker at line potential to the next phase, from memory of Chinese practice
  verified: false
flashover_to_earth_m:
  value: 0.12
  source: Borrowed from the 10 kV live-working zone of EN 50110-1 Table A.1, read in a tool maker's reprint
  verified: false
flashover_to_phase_m:
  value: 0.12
  source: Borrowed from the 10 kV live-working zone of EN 50110-1 Table A.1, read in a tool maker's reprint
  verified: false
steel_boom_m:
  value: 1.0
  source: Moving metal boom to live part, read second-hand (lianyoulu.cn)
  verified: false
rod_insulation_m:
  value: 0.7
  source: Effective insulation of an operating rod, read second-hand (lianyoulu.cn)
  verified: false
boom_insulation_m:
  value: 1.0
  source: Effective insulation of the boom, from memory of Chinese practice
  verified: false
cover_overlap_m:
  value: 0.15
  source: Overlap of neighbouring covers, from memory of Chinese practice
  verified: false
contact_speed_m_s:
  value: 0.08
  source: This project's choice
  verified: false
