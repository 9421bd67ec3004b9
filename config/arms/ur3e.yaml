# Standard DH table, in metres, with the limits and the wrist's moment, from Universal Robots' description package.
joints:
  - {a: 0, d: 0.15185, alpha_deg: 90, limit_deg: 360, top_speed_deg_s: 180}
  - {a: -0.24355, d: 0, alpha_deg: 0, limit_deg: 360, top_speed_deg_s: 180}
  - {a: -0.2132, d: 0, alpha_deg: 0, limit_deg: 180, top_speed_deg_s: 180}  # the arm blocks its own elbow
  - {a: 0, d: 0.13105, alpha_deg: 90, limit_deg: 360, top_speed_deg_s: 360}
  - {a: 0, d: 0.08535, alpha_deg: -90, limit_deg: 360, top_speed_deg_s: 360}
  - {a: 0, d: 0.0921, alpha_deg: 0, limit_deg: 360, top_speed_deg_s: 360}  # endless on the real arm
payload_kg: 3  # the number in the model's name; not in that package
wrist_moment_nm: 9

# In each link's DH frame. They hold every vertex of the maker's visual meshes and 300,000 points on each link,
# and stand at most 50 mm off them.
capsules:
  base:
    - {from: [-0.024, -0.002, 0.03], to: [0.022, -0.013, 0.033], radius: 0.066, never_touches: upper_arm}
    - {from: [0.01, 0.04, 0.012], to: [0.0, 0.0, 0.09], radius: 0.047, never_touches: upper_arm}
  shoulder:
    - {from: [0.0, -0.041, 0.0], to: [0.0, 0.039, 0.001], radius: 0.049}
    - {from: [0.001, -0.018, 0.027], to: [0.0, 0.0, 0.042], radius: 0.051}
  upper_arm:
    - {from: [0.24355, 0.0, 0.083], to: [0.24355, 0.0, 0.156], radius: 0.050}
    - {from: [0.048, 0.001, 0.12], to: [0.217, 0.0, 0.12], radius: 0.047}
    - {from: [0.0, 0.0, 0.084], to: [0.003, -0.001, 0.152], radius: 0.043}
  forearm:
    - {from: [0.197, 0.0, 0.038], to: [0.214, 0.0, 0.062], radius: 0.039}
    - {from: [0.174, 0.0, 0.025], to: [0.172, 0.0, 0.027], radius: 0.034}
    - {from: [0.016, 0.0, 0.027], to: [0.161, 0.0, 0.027], radius: 0.033}
    - {from: [0.001, 0.0, 0.0], to: [0.001, 0.0, 0.068], radius: 0.034, never_touches: wrist_2}
  wrist_1:
    - {from: [0.001, -0.005, -0.024], to: [0.001, -0.002, 0.031], radius: 0.040, never_touches: wrist_3}
    - {from: [0.0, -0.047, 0.0], to: [0.0, -0.034, -0.001], radius: 0.034, never_touches: wrist_3}
  wrist_2:
    - {from: [0.0, 0.001, -0.028], to: [0.0, 0.0, 0.041], radius: 0.034}
    - {from: [0.0, 0.029, 0.0], to: [0.0, 0.018, 0.0], radius: 0.033}
  wrist_3:
    - {from: [0.0, 0.0, -0.017], to: [0.0, -0.002, -0.03], radius: 0.037}
