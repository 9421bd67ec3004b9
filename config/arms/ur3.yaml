# Standard DH table, in metres, with the limits and the wrist's moment, from Universal Robots' description package.
joints:
  - {a: 0, d: 0.1519, alpha_deg: 90, limit_deg: 360, top_speed_deg_s: 180}
  - {a: -0.24365, d: 0, alpha_deg: 0, limit_deg: 360, top_speed_deg_s: 180}
  - {a: -0.21325, d: 0, alpha_deg: 0, limit_deg: 180, top_speed_deg_s: 180}  # the arm blocks its own elbow
  - {a: 0, d: 0.11235, alpha_deg: 90, limit_deg: 360, top_speed_deg_s: 360}
  - {a: 0, d: 0.08535, alpha_deg: -90, limit_deg: 360, top_speed_deg_s: 360}
  - {a: 0, d: 0.0819, alpha_deg: 0, limit_deg: 360, top_speed_deg_s: 360}  # endless on the real arm
payload_kg: 3  # the number in the model's name; not in that package
wrist_moment_nm: 12

# In each link's DH frame. They hold every vertex of the maker's visual meshes and 300,000 points on each link,
# and stand at most 60 mm off them.
capsules:
  base:
    - {from: [-0.015, -0.002, 0.033], to: [0.015, -0.008, 0.032], radius: 0.070, never_touches: upper_arm}
    - {from: [0.016, 0.07, 0.001], to: [0.013, 0.03, 0.067], radius: 0.045, never_touches: upper_arm}
  shoulder:
    - {from: [0.0, -0.054, 0.0], to: [0.0, 0.037, 0.001], radius: 0.048}
    - {from: [0.0, -0.02, 0.034], to: [0.0, 0.0, 0.036], radius: 0.051}
  upper_arm:
    - {from: [0.24365, 0.0, 0.073], to: [0.24365, 0.0, 0.153], radius: 0.050}
    - {from: [0.049, 0.001, 0.118], to: [0.216, 0.0, 0.12], radius: 0.048}
    - {from: [0.0, 0.0, 0.087], to: [0.002, 0.0, 0.149], radius: 0.044}
  forearm:
    - {from: [0.198, 0.0, 0.039], to: [0.214, 0.0, 0.063], radius: 0.040}
    - {from: [0.175, 0.0, 0.025], to: [0.173, 0.0, 0.028], radius: 0.033}
    - {from: [0.018, 0.0, 0.027], to: [0.159, 0.0, 0.027], radius: 0.034}
    - {from: [0.001, 0.0, -0.001], to: [0.0, 0.0, 0.062], radius: 0.034, never_touches: wrist_2}
  wrist_1:
    - {from: [0.0, -0.003, -0.025], to: [0.0, -0.003, 0.031], radius: 0.036, never_touches: wrist_3}
    - {from: [0.0, -0.037, 0.0], to: [0.0, -0.025, 0.0], radius: 0.034, never_touches: wrist_3}
  wrist_2:
    - {from: [0.0, 0.003, -0.027], to: [0.0, 0.002, 0.029], radius: 0.035}
    - {from: [0.0, 0.037, -0.002], to: [0.0, 0.024, -0.002], radius: 0.034}
  wrist_3:
    - {from: [0.0, 0.0, -0.015], to: [0.0, 0.002, -0.025], radius: 0.037}
