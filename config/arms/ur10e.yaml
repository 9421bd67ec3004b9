# Standard DH table, in metres, with the limits and the wrist's moment, from Universal Robots' description package.
joints:
  - {a: 0, d: 0.1807, alpha_deg: 90, limit_deg: 360, top_speed_deg_s: 120}
  - {a: -0.6127, d: 0, alpha_deg: 0, limit_deg: 360, top_speed_deg_s: 120}
  - {a: -0.57155, d: 0, alpha_deg: 0, limit_deg: 180, top_speed_deg_s: 180}  # the arm blocks its own elbow
  - {a: 0, d: 0.17415, alpha_deg: 90, limit_deg: 360, top_speed_deg_s: 180}
  - {a: 0, d: 0.11985, alpha_deg: -90, limit_deg: 360, top_speed_deg_s: 180}
  - {a: 0, d: 0.11655, alpha_deg: 0, limit_deg: 360, top_speed_deg_s: 180}
payload_kg: 10  # the number in the model's name; not in that package
wrist_moment_nm: 54

# In each link's DH frame. They hold every vertex of the maker's visual meshes and 300,000 points on each link,
# and stand at most 73 mm off them.
capsules:
  base:
    - {from: [-0.022, 0.001, 0.031], to: [0.02, -0.011, 0.036], radius: 0.099, never_touches: upper_arm}
    - {from: [0.023, 0.076, 0.006], to: [0.024, 0.066, 0.064], radius: 0.057, never_touches: upper_arm}
  shoulder:
    - {from: [0.0, -0.062, 0.0], to: [0.0, 0.064, 0.002], radius: 0.079}
    - {from: [-0.001, -0.031, 0.038], to: [0.0, 0.0, 0.06], radius: 0.084}
  upper_arm:
    - {from: [0.6127, 0.0, 0.14], to: [0.6127, 0.0, 0.216], radius: 0.090}
    - {from: [0.096, -0.002, 0.172], to: [0.552, 0.0, 0.177], radius: 0.079}
    - {from: [0.002, 0.001, 0.132], to: [0.008, -0.001, 0.199], radius: 0.072}
  forearm:
    - {from: [0.525, 0.0, 0.042], to: [0.572, 0.0, 0.083], radius: 0.062}
    - {from: [0.498, 0.0, 0.039], to: [0.499, 0.0, 0.034], radius: 0.060}
    - {from: [0.024, 0.0, 0.039], to: [0.442, 0.0, 0.04], radius: 0.047}
    - {from: [0.002, 0.0, 0.003], to: [0.001, 0.0, 0.089], radius: 0.049, never_touches: wrist_2}
  wrist_1:
    - {from: [-0.002, -0.005, -0.025], to: [-0.003, -0.002, 0.047], radius: 0.054, never_touches: wrist_3}
    - {from: [0.0, -0.059, 0.0], to: [0.001, -0.043, 0.001], radius: 0.048, never_touches: wrist_3}
  wrist_2:
    - {from: [0.001, 0.004, -0.028], to: [0.0, 0.001, 0.047], radius: 0.051}
    - {from: [0.0, 0.044, 0.0], to: [0.0, 0.035, 0.0], radius: 0.048}
  wrist_3:
    - {from: [0.0, -0.003, -0.03], to: [0.0, 0.001, -0.029], radius: 0.050}
