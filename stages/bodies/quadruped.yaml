version: 1
name: quadruped
chains:
  back:
    role: trunk
    segments:
      - {bone: back, joint: hip, limits: [-180, 180]}
      - {bone: back_2, limits: [-25, 25]}
    tip: shoulder
  neck:
    role: neck
    attach: back_2
    segments:
      - {bone: neck, joint: shoulder, limits: [-50, 50]}
      - {bone: neck_2, limits: [-35, 35]}
      - {bone: neck_3, limits: [-35, 35], optional: true}
    tip: head
  head:
    role: head
    attach: neck_3
    segments:
      - {bone: head, limits: [-45, 45]}
    tip: nose
    tip_handle: true
  tail:
    role: tail
    attach: back
    depth: -0.5
    segments:
      - {bone: tail, joint: tail_base, limits: [-75, 75]}
      - {bone: tail_2, optional: true}
      - {bone: tail_3, optional: true}
      - {bone: tail_4, optional: true}
      - {bone: tail_end}
    tip: tail_tip
    tip_handle: true
  front:
    role: leg
    pair: true
    girdle: front
    attach: back_2
    depth: 2
    far_depth: -3
    segments:
      - {bone: upper, joint: top, share: 0.27, limits: [-120, 120]}
      - {bone: middle, joint: elbow, share: 0.36, points: back, stand: [10, 60], swing: 0.7}
      - {bone: lower, joint: knee, share: 0.24, points: forward, stand: [2, 8], give: 0.05}
      - {bone: foot, joint: ankle, share: 0.13, limits: [-100, 100]}
    tip: foot
  hind:
    role: leg
    pair: true
    attach: back
    depth: 1
    far_depth: -4
    segments:
      - {bone: upper, joint: top, share: 0.31, limits: [-120, 120]}
      - {bone: middle, joint: stifle, share: 0.33, points: forward, stand: [20, 70]}
      - {bone: lower, joint: knee, share: 0.25, points: back, stand: [15, 55]}
      - {bone: foot, joint: ankle, share: 0.11, limits: [-100, 100]}
    tip: foot
