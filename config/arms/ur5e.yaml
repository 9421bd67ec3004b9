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
capsules:
  base:
    - {from: [-0.021, 0.0, 0.039], to: [0.023, -0.013, 0.038], radius: 0.08}
    - {from: [0.007, 0.021, 0.024], to: [0.0, 0.0, 0.076], radius: 0.065}
  shoulder:
    - {from: [0.0, -0.031, 0.0], to: [0.0, 0.025, 0.007], radius: 0.069}
    - {from: [0.002, -0.013, 0.027], to: [0.0, 0.0, 0.041], radius: 0.07}
  upper_arm:
    - {from: [0.425, 0.0, 0.105], to: [0.425, 0.0, 0.173], radius: 0.069}
    - {from: [0.068, 0.0, 0.138], to: [0.379, 0.0, 0.137], radius: 0.061}
    - {from: [0.001, 0.0, 0.113], to: [0.013, -0.001, 0.147], radius: 0.081}
  forearm:
    - {from: [0.392, 0.0, 0.032], to: [0.392, 0.002, 0.029], radius: 0.067}
    - {from: [0.385, -0.002, 0.016], to: [0.326, 0.0, 0.007], radius: 0.052}
    - {from: [0.042, 0.0, 0.006], to: [0.333, 0.0, 0.007], radius: 0.041}
    - {from: [0.004, -0.002, -0.021], to: [0.001, 0.0, 0.039], radius: 0.046}
  wrist_1:
    - {from: [0.001, -0.003, -0.031], to: [0.0, -0.001, 0.036], radius: 0.044}
    - {from: [-0.006, -0.051, 0.0], to: [0.006, -0.044, 0.0], radius: 0.047}
  wrist_2:
    - {from: [-0.001, 0.01, -0.027], to: [-0.001, 0.008, 0.027], radius: 0.055}
  wrist_3:
    - {from: [-0.001, 0.002, -0.028], to: [0.002, -0.003, -0.023], radius: 0.044}

never_touch: [[base, upper_arm], [wrist_1, wrist_3]]
