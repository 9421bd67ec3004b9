# Standard DH table, in metres, with the limits and the wrist's moment, from Universal Robots' description package.
joints:
  - {a: 0, d: 0.1273, alpha_deg: 90, limit_deg: 360, top_speed_deg_s: 120}
  - {a: -0.612, d: 0, alpha_deg: 0, limit_deg: 360, top_speed_deg_s: 120}
  - {a: -0.5723, d: 0, alpha_deg: 0, limit_deg: 180, top_speed_deg_s: 180}  # the arm blocks its own elbow
  - {a: 0, d: 0.163941, alpha_deg: 90, limit_deg: 360, top_speed_deg_s: 180}
  - {a: 0, d: 0.1157, alpha_deg: -90, limit_deg: 360, top_speed_deg_s: 180}
  - {a: 0, d: 0.0922, alpha_deg: 0, limit_deg: 360, top_speed_deg_s: 180}
payload_kg: 10  # the number in the model's name; not in that package
wrist_moment_nm: 56

# In each link's DH frame. They hold every vertex of the maker's visual meshes and 300,000 points on each link,
# and stand at most 77 mm off them.
capsules:
  base:
    - {from: [-0.056, 0.059, 0.019], to: [-0.051, -0.063, 0.019], radius: 0.030, never_touches: upper_arm}
    - {from: [-0.001, -0.045, 0.019], to: [0.003, 0.065, 0.018], radius: 0.044, never_touches: upper_arm}
    - {from: [0.057, 0.05, 0.017], to: [0.05, -0.066, 0.02], radius: 0.031, never_touches: upper_arm}
  shoulder:
    - {from: [0.0, -0.073, 0.0], to: [0.0, 0.061, 0.002], radius: 0.078}
    - {from: [0.003, -0.032, 0.044], to: [0.0, 0.001, 0.053], radius: 0.083}
  upper_arm:
    - {from: [0.612, 0.0, 0.128], to: [0.612, 0.0, 0.216], radius: 0.089}
    - {from: [0.118, -0.001, 0.176], to: [0.541, -0.001, 0.181], radius: 0.082}
    - {from: [0.004, -0.004, 0.168], to: [-0.003, 0.037, 0.228], radius: 0.086}
  forearm:
    - {from: [0.559, 0.003, 0.035], to: [0.564, 0.001, 0.079], radius: 0.077}
    - {from: [0.496, 0.0, 0.044], to: [0.503, 0.0, 0.048], radius: 0.060}
    - {from: [0.025, 0.0, 0.048], to: [0.442, 0.0, 0.05], radius: 0.047}
    - {from: [0.002, 0.0, 0.019], to: [-0.001, 0.0, 0.093], radius: 0.049, never_touches: wrist_2}
  wrist_1:
    - {from: [-0.001, -0.002, -0.031], to: [0.0, 0.0, 0.046], radius: 0.049, never_touches: wrist_3}
    - {from: [0.0, -0.045, 0.0], to: [0.0, -0.03, 0.002], radius: 0.048, never_touches: wrist_3}
  wrist_2:
    - {from: [0.001, 0.002, -0.031], to: [0.0, 0.0, 0.046], radius: 0.049}
    - {from: [0.0, 0.044, 0.0], to: [0.0, 0.03, 0.0], radius: 0.048}
  wrist_3:
    - {from: [0.0, -0.001, -0.022], to: [0.0, -0.001, -0.022], radius: 0.047}
