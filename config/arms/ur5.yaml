# Standard DH table, in metres, from Universal Robots' description package.
joints:
  - {a: 0, d: 0.089159, alpha_deg: 90, limit_deg: 360, top_speed_deg_s: 180}
  - {a: -0.425, d: 0, alpha_deg: 0, limit_deg: 360, top_speed_deg_s: 180}
  - {a: -0.39225, d: 0, alpha_deg: 0, limit_deg: 180, top_speed_deg_s: 180}  # the arm blocks its own elbow
  - {a: 0, d: 0.10915, alpha_deg: 90, limit_deg: 360, top_speed_deg_s: 180}
  - {a: 0, d: 0.09465, alpha_deg: -90, limit_deg: 360, top_speed_deg_s: 180}
  - {a: 0, d: 0.0823, alpha_deg: 0, limit_deg: 360, top_speed_deg_s: 180}
payload_kg: 5
wrist_moment_nm: 28  # unverified

# In each link's DH frame. They hold the true surface, and stand at most 45 mm off it.
# Neighbouring links are not judged against each other, nor is a capsule against a link that it cannot meet.
capsules:
  base:
    - {from: [-0.048, 0.045, 0.012], to: [-0.048, -0.048, 0.013], radius: 0.028, never_touches: upper_arm}
    - {from: [-0.002, -0.064, 0.013], to: [0.002, 0.084, 0.01], radius: 0.03, never_touches: upper_arm}
    - {from: [0.049, 0.043, 0.01], to: [0.048, -0.049, 0.006], radius: 0.028, never_touches: upper_arm}
  shoulder:
    - {from: [0.0, -0.032, 0.0], to: [0.001, 0.023, 0.007], radius: 0.069}
    - {from: [0.001, -0.024, 0.008], to: [0.0, 0.0, 0.037], radius: 0.07}
  upper_arm:
    - {from: [0.425, 0.0, 0.104], to: [0.425, 0.0, 0.165], radius: 0.07}
    - {from: [0.052, -0.002, 0.134], to: [0.372, -0.001, 0.14], radius: 0.064}
    - {from: [-0.001, -0.001, 0.103], to: [0.007, -0.001, 0.162], radius: 0.069}
  forearm:
    - {from: [0.392, -0.004, 0.033], to: [0.392, 0.0, 0.038], radius: 0.069}
    - {from: [0.381, 0.009, 0.016], to: [0.326, -0.001, 0.015], radius: 0.043}
    - {from: [0.028, 0.0, 0.017], to: [0.32, 0.0, 0.016], radius: 0.04}
    - {from: [0.0, 0.001, -0.022], to: [0.0, -0.001, 0.055], radius: 0.042, never_touches: wrist_2}
  wrist_1:
    - {from: [0.0, 0.0, -0.037], to: [0.0, 0.0, 0.036], radius: 0.042, never_touches: wrist_3}
    - {from: [0.0, -0.042, 0.0], to: [0.0, -0.018, 0.0], radius: 0.04, never_touches: wrist_3}
  wrist_2:
    - {from: [0.0, 0.001, -0.038], to: [0.0, 0.0, 0.037], radius: 0.041}
    - {from: [0.0, 0.04, 0.0], to: [0.0, 0.022, 0.0], radius: 0.04}
  wrist_3:
    - {from: [0.0, -0.004, -0.014], to: [0.0, 0.001, -0.022], radius: 0.042}
