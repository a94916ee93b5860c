version: 1
name: quadruped
height: 0.75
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
      - {bone: neck, joint: shoulder, limits: [-75, 60]}
      - {bone: neck_2, limits: [-35, 35]}
      - {bone: neck_3, limits: [-35, 35], optional: true}
    tip: head
  head:
    role: head
    attach: neck_3
    segments:
      - {bone: head, limits: [-45, 55]}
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
      - {bone: lower, joint: knee, share: 0.24, points: forward, stand: [2, 8], give: 0.05, most: 160}
      - {bone: foot, joint: ankle, share: 0.13, limits: [-100, 100]}
    tip: foot
    shapes:
      fold: [-60, -8, -11, -10]
      kneel: [-100, -30, -178, -185]
      limp: [-50, -12, -18, -35]
  hind:
    role: leg
    pair: true
    attach: back
    depth: 1
    far_depth: -4
    segments:
      - {bone: upper, joint: top, share: 0.31, limits: [-120, 120]}
      - {bone: middle, joint: stifle, share: 0.33, points: forward, stand: [20, 70], most: 155}
      - {bone: lower, joint: knee, share: 0.25, points: back, stand: [15, 55], most: 160}
      - {bone: foot, joint: ankle, share: 0.11, limits: [-100, 100]}
    tip: foot
    shapes:
      fold: [-32, -168, -10, -5]
      limp: [-145, -172, -168, -185]

poses:
  head_up: {neck: 25, head: 15, tail: 30}
  head_down: {neck: -30, head: -10, tail: -20}
  push: {push: 1}
  crouch: {crouch: 0.5, arch: 10}
  stretch: {swing: {front: 20, hind: -20}}
  gather: {swing: {front: -20, hind: 20}}
  stride: {swing: {front_near: 15, front_far: -15, hind_near: -15, hind_far: 15}}
  paws_up: {lift: {all: 0.06}}

clips:
  idle:
    duration: 3
    loop: true
    keys: [{at: 1.5, rise: -0.004, neck: -2.5}]
    waves:
      - {peak: 0.25, breath: 1, head: 1.5}
      - {peak: 0.125, cycles: 2, tail: 6}
  walk:
    # The lateral sequence: a hind foot, the forefoot on its side, then the other side.
    gait:
      footfalls: {hind_near: 0, front_near: 0.25, hind_far: 0.5, front_far: 0.75}
      froude: 0.075
      duty: 0.64
      sweep: 0.72
      lift: 0.07
      sink: 0.026
      bob: 0.012
      high_at: 0.32
    waves:
      - {peak: 0.05, cycles: 2, neck: -2.5, head: 1.2}  # lowest as a forefoot takes the weight
      - {peak: 0.32, cycles: 2, pitch: -0.6}
      - {peak: 0.25, tail: 5}
  trot:
    # Diagonal pairs, with a moment in the air between them.
    gait:
      footfalls: {hind_near: 0, front_far: 0, hind_far: 0.5, front_near: 0.5}
      paced: {hind_near: 0, front_near: 0, hind_far: 0.5, front_far: 0.5}
      froude: 0.5
      duty: 0.44
      sweep: 0.74
      lift: 0.13
      sink: 0.035
      bob: 0.035
      high_at: 0.47
    hold: {tail: 8}
    waves:
      - {peak: 0.3, cycles: 2, neck: -1.5, head: 0.8}
      - {peak: 0.3, cycles: 2, tail: -4}
  gallop:
    # The transverse gallop: both hind feet, both forefeet, then gathered in the air.
    gait:
      footfalls: {hind_far: 0, hind_near: 0.14, front_far: 0.33, front_near: 0.5}
      froude: 5
      duty: 0.24
      sweep: 1
      lift: 0.38
      lift_peak: 0.42
      roll: 25
      sink: 0.09
      bob: 0.09
      bobs: 1
      high_at: 0.88
    hold: {push: 0.3}
    waves:
      - {peak: 0.87, arch: 11}
      - {peak: 0.1, pitch: 5}
      - {peak: 0.05, neck: 6, head: -2}
      - {peak: 0.6, tail: 10}
  jump:
    keys:
      - {at: 0.25, crouch: 0.7, pitch: 2, arch: 8, neck: -10, shift: -0.03}
      - {at: 0.42, ease: in, crouch: 0.05, pitch: 20, arch: -6, neck: 0, rise: 0.1, shift: 0.03,
         lift: {front: 0.34}, step: {front: 0.06}, roll: {hind: 20}, tail: -10}
      - {at: 0.7, ease: out, air: 0.4, crouch: 0, pitch: 0, arch: 6, rise: 0, tail: 15,
         lift: {front: 0.16, hind: 0.12}, step: {front: 0.1, hind: -0.16}}
      - {at: 0.98, ease: in, air: 0, pitch: -14, arch: 0, rise: 0.07, neck: 10, tail: 35,
         lift: {front: 0, hind: 0.22}, step: {front: 0, hind: -0.06}}
      - {at: 1.14, ease: linear, crouch: 0.45, pitch: -2, arch: 8, rise: 0, neck: -10, tail: 10,
         lift: {hind: 0}, step: {hind: 0}, roll: {hind: 0}}
      - {at: 1.22, ease: out, crouch: 0.55, pitch: 0, neck: -12, tail: -5}
      - {at: 1.6, crouch: 0, arch: 0, neck: 0, shift: 0, tail: 0}
  sit:
    keys:
      - {at: 0.2, neck: -5, shift: -0.01}
      - {at: 1, sit: 1, neck: 6, arch: 8, shift: 0}
      - {at: 1.4, neck: 0}
  lie_down:
    keys:
      - {at: 0.3, neck: -10}
      - {at: 1, ease: in, sit: 0.65, fold: 0.4, neck: -12}  # the hindquarters lead
      - {at: 1.6, ease: out, sit: 1, fold: 1, neck: -8, breath: -1}
      - {at: 2, neck: -4, breath: 0}
    hoofed:
      keys:
        - {at: 0.3, neck: -12}
        - {at: 1, kneel: 0.7, fold: 0.15, neck: 5}
        - {at: 1.65, kneel: 1, fold: 1, neck: -8, breath: -1}
        - {at: 2, neck: -4, breath: 0}
  get_up:
    keys:
      - {at: 0, sit: 1, fold: 1, neck: -4}
      - {at: 0.2, neck: 6}
      - {at: 0.75, ease: in, sit: 0.65, fold: 0.35, neck: 4}
      - {at: 1.25, ease: out, sit: 0, fold: 0, neck: -4}
      - {at: 1.5, neck: 0}
    hoofed:
      keys:
        - {at: 0, kneel: 1, fold: 1, neck: -4}
        - {at: 0.2, neck: 6}
        - {at: 0.75, kneel: 0.7, fold: 0.15, neck: 0}
        - {at: 1.3, kneel: 0, fold: 0, neck: 5}
        - {at: 1.5, neck: 0}
  look:
    keys:
      - {at: 0.5, neck: 16, head: 6, tail: 12}
      - {at: 1.1, head: -1}
      - {at: 1.8, neck: -10, head: 10, push: 0.8, tail: 4}
      - {at: 2.3, head: 14}
      - {at: 3, neck: 0, head: 0, push: 0, tail: 0}
  eat:
    keys:
      - {at: 0.15, neck: 3}
      - {at: 1, graze: 1, neck: 0}
      - {at: 1.25, graze: 0.96, head: 4, tail: 8}
      - {at: 1.5, graze: 1, head: 0}
      - {at: 1.75, graze: 0.96, head: 4, tail: -4}
      - {at: 2, graze: 1, head: 0}
      - {at: 2.8, graze: 0, neck: 3, tail: 0}
      - {at: 3, neck: 0}
  attack:
    keys:
      - {at: 0.3, shift: -0.08, crouch: 0.35, pitch: 3, arch: 8, neck: 14, head: -12, tail: 20}
      - {at: 0.43, ease: in, shift: 0.12, crouch: 0.2, pitch: 0, arch: -6, neck: -16, head: 12,
         push: 1, lift: {front_near: 0.1}, step: {front_near: 0.2}, event: strike}
      - {at: 0.52, ease: out, shift: 0.14, pitch: -3, neck: -20, head: 0, tail: 30,
         lift: {front_near: 0}}
      - {at: 0.78, shift: 0.04, crouch: 0.1, pitch: 0, arch: 0, neck: -4, push: 0.3, tail: 10,
         lift: {front_near: 0.05}, step: {front_near: 0.1}}
      - {at: 1, shift: 0, crouch: 0, neck: 0, push: 0, tail: 0,
         lift: {front_near: 0}, step: {front_near: 0}}
  hit:
    keys:
      - {at: 0.08, ease: out, shift: -0.08, crouch: 0.2, pitch: 3, arch: 10, neck: 18, head: 10,
         tail: -15}
      - {at: 0.28, shift: -0.05, crouch: 0.3, pitch: -1, neck: -8, head: -6}
      - {at: 0.6, shift: 0, crouch: 0, pitch: 0, arch: 0, neck: 0, head: 0, tail: 0}
  die:
    keys:
      - {at: 0.12, ease: out, shift: -0.06, pitch: 4, neck: 20, head: 12, tail: 15}
      - {at: 0.5, crouch: 0.4, pitch: -5, shift: 0, neck: -8, head: 0, limp: 0.3}
      - {at: 0.95, ease: in, fold: 1, crouch: 0, pitch: 0, neck: 15, limp: 0.8, tail: 25}
      - {at: 1.08, ease: out, rise: 0.015}
      - {at: 1.3, ease: in, rise: 0, neck: 0, limp: 1, tail: 0}
      - {at: 1.8, breath: -1}
