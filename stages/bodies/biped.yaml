version: 1
name: biped
upright: true
height: 1.7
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
    shapes:
      fold: [15, -25, 35]
    head_on_shapes:
      fold: [-5, -5, -5]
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
    shapes:
      reach: [-20, -9]
      hail: [5, 80]
      guard: [-90, -10]
    head_on_shapes:
      reach: [-35, -24]
      hail: [0, 75]
      guard: [-55, -100]

poses:
  lean: {lean: 25, neck: -15}
  reach: {reach: 1}
  sit: {sit: 1}
  stride: {swing: {near: 20, far: -20}, arms: {near: -20, far: 20}}

clips:
  idle:
    duration: 3
    loop: true
    keys: [{at: 1.5, rise: -0.003, lean: 1.2, neck: -2.5}]
    waves: [{peak: 0.25, breath: 1, head: 1.5, arms: {all: 1.5}}]
  walk:
    gait:
      footfalls: {leg_near: 0, leg_far: 0.5}
      froude: 0.12
      duty: 0.6
      sweep: 0.72
      lift: 0.07
      lift_peak: 0.35
      roll: 25
      sink: 0.035
      bob: 0.03
      high_at: 0.3
    hold: {lean: 2}
    waves:
      - {peak: 0, arms: {near: -16, far: 16}}
      - {peak: 0.06, elbows: {near: -6, far: 6}}
      - {peak: 0.12, cycles: 2, head: -1}
  run:
    gait:
      footfalls: {leg_near: 0, leg_far: 0.5}
      froude: 1.3
      duty: 0.32
      sweep: 0.78
      lift: 0.32
      lift_peak: 0.38
      roll: 30
      sink: 0.08
      bob: 0.08
      high_at: 0.41
    hold: {lean: 10, guard: 1}
    waves:
      - {peak: 0.9, arms: {near: -32, far: 32}}
      - {peak: 0.2, cycles: 2, lean: 1.5, head: -2}
  jump:
    keys:
      - {at: 0.28, crouch: 0.9, lean: 8, shift: -0.03, arms: {all: -30}}
      - {at: 0.42, ease: in, crouch: 0, lean: 0, shift: 0, rise: 0.02, roll: {all: 25},
         arms: {all: 50}}
      - {at: 0.7, ease: out, air: 0.25, rise: 0, lift: {all: 0.1}, arms: {all: 70}}
      - {at: 0.98, ease: in, air: 0, lift: {all: 0}, roll: {all: 0}, arms: {all: 30}}
      - {at: 1.12, ease: out, crouch: 0.7, lean: 6, shift: -0.02, neck: -8, arms: {all: 10}}
      - {at: 1.5, crouch: 0, lean: 0, shift: 0, neck: 0, arms: {all: 0}}
  reach:
    keys:
      - {at: 0.7, reach: 1, lean: 14}
      - {at: 1.3}
      - {at: 2, reach: 0, lean: 0}
  wave:
    keys:
      - {at: 0.45, hail: 1, lean: -2, head: 4, elbows: {all: 18}}
      - {at: 0.7, elbows: {all: -20}}
      - {at: 0.95, elbows: {all: 18}}
      - {at: 1.2, elbows: {all: -20}}
      - {at: 1.45, elbows: {all: 10}}
      - {at: 2, hail: 0, lean: 0, head: 0, elbows: {all: 0}}
  sit:
    keys:
      - {at: 0.5, ease: in, fold: 0.45, lean: 16, arms: {all: 15}}
      - {at: 1.1, ease: out, fold: 1, lean: -3, arms: {all: 25}}
      - {at: 1.5, lean: 3}
  attack:
    keys:
      - {at: 0.3, guard: 1, crouch: 0.3, lean: -12, shift: -0.04, arms: {near: -30}}
      - {at: 0.42, ease: in, reach: 1, hail: 0.25, lean: 12, shift: 0.06, arms: {near: 5, far: -25},
         event: strike}
      - {at: 0.55, ease: out, lean: 15, shift: 0.07}
      - {at: 1, guard: 0, reach: 0, hail: 0, crouch: 0, lean: 0, shift: 0, arms: {near: 0, far: 0}}
  hit:
    keys:
      - {at: 0.08, ease: out, lean: -16, neck: 16, shift: -0.04, crouch: 0.15, arms: {all: 22}}
      - {at: 0.28, lean: 5, neck: -8, crouch: 0.3, arms: {all: 5}}
      - {at: 0.6, lean: 0, neck: 0, shift: 0, crouch: 0, arms: {all: 0}}
  die:
    keys:
      - {at: 0.12, ease: out, lean: -14, neck: 16, arms: {all: 25}}
      - {at: 0.45, crouch: 0.6, lean: -4, neck: -12, topple: 6}
      - {at: 0.95, ease: in, topple: 90, crouch: 0.1, lean: 4, arms: {all: 35}}
      - {at: 1.08, ease: out, air: 0.015, lean: 0}
      - {at: 1.22, ease: in, air: 0, crouch: 0, neck: 5, arms: {all: 0}}
      - {at: 1.6, breath: -1}
