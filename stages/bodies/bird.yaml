version: 1
name: bird
height: 0.45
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
      - {bone: neck, joint: shoulder, limits: [-90, 60]}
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
      - {bone: lower, joint: knee, share: 0.43, points: back, stand: [8, 100], most: 160}
      - {bone: foot, joint: ankle, share: 0.15, limits: [-120, 120]}
    tip: foot
    shapes:
      fold: [-160, -8, -5]
  wing:
    role: wing
    pair: true
    attach: back_2
    depth: 3
    segments:
      - {bone: upper, joint: top, share: 0.45, limits: [-120, 120]}
      - {bone: lower, joint: wrist, share: 0.55, limits: [-90, 90]}
    tip: tip

poses:
  head_up: {neck: 25, head: 15, tail: 20, wings: 30}
  head_down: {neck: -40, head: -10, tail: -15, wings: -30}
  crouch: {crouch: 0.6}
  stride: {swing: {near: 20, far: -20}}
  feet_up: {lift: {all: 0.05}}

clips:
  idle:
    duration: 3
    loop: true
    # A bird's head holds still, and then darts.
    keys:
      - {at: 0.7}
      - {at: 0.85, neck: 4, head: 7}
      - {at: 1.6, tail: 6}
      - {at: 1.75, neck: -3, head: -5, tail: -2}
      - {at: 2.6}
    waves: [{peak: 0.25, breath: 1}]
  walk:
    gait:
      footfalls: {leg_near: 0, leg_far: 0.5}
      froude: 0.06
      duty: 0.62
      sweep: 0.8
      lift: 0.22
      roll: 10
      sink: 0.06
      bob: 0.03
      high_at: 0.31
    waves:
      - {peak: 0, cycles: 2, push: 0.3, neck: -3, head: 3}
      - {peak: 0.1, cycles: 2, pitch: -1.2, tail: 3}
  hop:
    gait:
      footfalls: {leg_near: 0, leg_far: 0}
      froude: 0.3
      duty: 0.45
      sweep: 0.6
      lift: 0.42
      lift_peak: 0.5
      sink: 0.2
      bob: 0.48
      bobs: 1
      high_at: 0.725
    waves:
      - {peak: 0.5, pitch: 4}
      - {peak: 0.95, tail: 10, wings: 8}
      - {peak: 0.8, neck: 5, head: -4}
  eat:
    keys:
      - {at: 0.15, neck: 4}
      - {at: 0.7, graze: 1, neck: 0, tail: 8}
      - {at: 0.9, graze: 0.85}
      - {at: 1, ease: in, graze: 1}
      - {at: 1.2, graze: 0.85}
      - {at: 1.3, ease: in, graze: 1}
      - {at: 1.8, graze: 0, neck: 5, head: 8, tail: 0}
      - {at: 2, neck: 0, head: 0}
  hit:
    keys:
      - {at: 0.08, ease: out, shift: -0.05, pitch: 10, crouch: 0.3, neck: 15, tail: 15, wings: 25}
      - {at: 0.28, shift: -0.03, pitch: -3, crouch: 0.4, neck: -8, tail: -5, wings: -5}
      - {at: 0.6, shift: 0, pitch: 0, crouch: 0, neck: 0, tail: 0, wings: 0}
  die:
    keys:
      - {at: 0.12, ease: out, shift: -0.04, pitch: 10, neck: 18, wings: 25}
      - {at: 0.45, crouch: 0.6, pitch: 0, neck: 0, limp: 0.2}
      - {at: 0.85, ease: in, fold: 1, crouch: 0, shift: 0, pitch: -8, neck: 12, limp: 0.6}
      - {at: 1.25, ease: in, neck: 0, limp: 1, wings: -15}
      - {at: 1.6, breath: -1}
  fly:
    needs: wing
    duration: 0.5
    loop: true
    glide: 6
    hold: {air: 0.1, push: 0.5, lift: {all: 0.04}, swing: {all: -35}}
    waves:
      - {peak: 0, wings: 45}
      - {peak: 0.6, air: 0.03, pitch: 2}
      - {peak: 0.2, tail: 6, neck: 3}
