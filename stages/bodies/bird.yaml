version: 1
name: bird
chains:
  back:
    role: trunk
    segments:
      - {bone: back, joint: hip, limits: [-180, 180]}
      - {bone: back_2, limits: [-12, 12]}
    tip: shoulder
  neck:
    role: neck
    attach: back_2
    segments:
      - {bone: neck, joint: shoulder, limits: [-60, 60]}
      - {bone: neck_2, limits: [-45, 45]}
      - {bone: neck_3, limits: [-45, 45], optional: true}
      - {bone: neck_4, limits: [-45, 45], optional: true}
    tip: head
  head:
    role: head
    attach: neck_4
    segments:
      - {bone: head, limits: [-60, 60]}
    tip: nose
  tail:
    role: tail
    attach: back
    segments:
      - {bone: tail, joint: tail_base, limits: [-45, 45]}
      - {bone: tail_end, limits: [-30, 30], optional: true}
    tip: tail_tip
  leg:
    role: leg
    pair: true
    attach: back
    depth: -1  # the feathers of the belly lie over both legs
    far_depth: -2
    segments:
      - {bone: upper, joint: top, share: 0.42, limits: [-120, 120]}
      - {bone: lower, joint: knee, share: 0.43, points: back, stand: [8, 70], most: 160}
      - {bone: foot, joint: ankle, share: 0.15, limits: [-120, 120]}
    tip: foot
  wing:
    role: wing
    pair: true
    attach: back_2
    depth: 3
    segments:
      - {bone: upper, joint: top, share: 0.45, limits: [-120, 120]}
      - {bone: lower, joint: wrist, share: 0.55, limits: [-90, 90]}
    tip: tip
