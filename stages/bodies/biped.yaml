version: 1
name: biped
upright: true
chains:
  hips:
    role: trunk
    segments:
      - {bone: hips, joint: pelvis, share: 0.4, limits: [-180, 180]}
      - {bone: chest, joint: waist, share: 0.6, limits: [-50, 50]}
    tip: neck
  head:
    role: head
    attach: chest
    segments:
      - {bone: head, joint: neck, limits: [-45, 45]}
    tip: crown
  leg:
    role: leg
    pair: true
    attach: hips
    depth: 3
    far_depth: -1
    segments:
      - {bone: upper, joint: top, share: 0.46, limits: [-120, 120]}
      - {bone: lower, joint: knee, share: 0.44, points: forward, stand: [7, 12], most: 155}
      - {bone: foot, joint: ankle, share: 0.1, limits: [-100, 100]}
    tip: foot
  arm:
    role: arm
    pair: true
    attach: chest
    depth: 4
    far_depth: -2
    segments:
      - {bone: upper, joint: top, share: 0.44, limits: [-170, 170]}
      - {bone: lower, joint: elbow, share: 0.56, limits: [-150, 150]}
    tip: hand
