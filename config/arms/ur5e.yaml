# Standard DH table, in metres, from Universal Robots' description package.
joints:
  - {a: 0, d: 0.1625, alpha_deg: 90, limit_deg: 360, top_speed_deg_s: 180}
  - {a: -0.425, d: 0, alpha_deg: 0, limit_deg: 360, top_speed_deg_s: 180}
  - {a: -0.3922, d: 0, alpha_deg: 0, limit_deg: 180, top_speed_deg_s: 180}  # the arm blocks its own elbow
  - {a: 0, d: 0.1333, alpha_deg: 90, limit_deg: 360, top_speed_deg_s: 180}
  - {a: 0, d: 0.0997, alpha_deg: -90, limit_deg: 360, top_speed_deg_s: 180}
  - {a: 0, d: 0.0996, alpha_deg: 0, limit_deg: 360, top_speed_deg_s: 180}
payload_kg: 5
wrist_moment_nm: 28  # unverified

# In each link's DH frame. They hold the true surface, and stand at most 45 mm off it.
# Neighbouring links are not judged against each other, nor is a capsule against a link that it cannot meet.
capsules:
  base:
    - {from: [-0.021, 0.0, 0.039], to: [0.023, -0.013, 0.038], radius: 0.08, never_touches: upper_arm}
    - {from: [0.007, 0.021, 0.024], to: [0.0, 0.0, 0.076], radius: 0.065, never_touches: upper_arm}
  shoulder:
    - {from: [0.0, -0.031, 0.0], to: [0.0, 0.025, 0.007], radius: 0.069}
    - {from: [0.002, -0.013, 0.027], to: [0.0, 0.0, 0.041], radius: 0.07}
  upper_arm:
    - {from: [0.425, 0.0, 0.105], to: [0.425, 0.0, 0.173], radius: 0.069}
    - {from: [0.068, 0.0, 0.138], to: [0.379, 0.0, 0.137], radius: 0.061}
    - {from: [0.001, 0.0, 0.113], to: [0.013, -0.001, 0.147], radius: 0.081}
  forearm:
    - {from: [0.393, -0.002, 0.029], to: [0.392, 0.0, 0.033], radius: 0.067}
    - {from: [0.384, 0.001, 0.014], to: [0.324, 0.0, 0.007], radius: 0.052}
    - {from: [0.021, 0.0, 0.007], to: [0.329, 0.0, 0.006], radius: 0.041}
    - {from: [0.001, 0.0, -0.027], to: [0.001, 0.0, 0.048], radius: 0.042, never_touches: wrist_2}
  wrist_1:
    - {from: [0.0, 0.0, -0.038], to: [0.0, -0.001, 0.043], radius: 0.042, never_touches: wrist_3}
    - {from: [-0.002, -0.047, 0.002], to: [0.006, -0.018, -0.002], radius: 0.05, never_touches: wrist_3}
  wrist_2:
    - {from: [-0.001, 0.0, -0.039], to: [0.0, 0.0, 0.042], radius: 0.042}
    - {from: [0.0, 0.017, -0.001], to: [0.003, 0.012, -0.006], radius: 0.05}
  wrist_3:
    - {from: [-0.001, 0.002, -0.028], to: [0.002, -0.003, -0.023], radius: 0.044}
