version: 1
name: fish
height: 0.15
chains:
  back:
    role: trunk
    segments:
      - {bone: back, joint: hip, limits: [-180, 180]}
      - {bone: back_2, limits: [-25, 25]}
    tip: shoulder
  head:
    role: head
    attach: back_2
    segments:
      - {bone: head, joint: shoulder, limits: [-25, 25]}
    tip: nose
  tail:
    role: tail
    attach: back
    segments:
      - {bone: tail, joint: hip, limits: [-35, 35]}
      - {bone: tail_2, limits: [-35, 35], optional: true}
      - {bone: tail_end, limits: [-45, 45]}
    tip: tail_tip
  dorsal:
    role: fin
    attach: back_2
    segments:
      - {bone: dorsal, joint: dorsal_base, limits: [-30, 30]}
    tip: dorsal_tip
  ventral:
    role: fin
    attach: back_2
    segments:
      - {bone: ventral, joint: ventral_base, limits: [-30, 30]}
    tip: ventral_tip
  fin:
    role: fin
    pair: true
    attach: back_2
    depth: 1
    segments:
      - {bone: blade, joint: base}
    tip: tip

poses:
  curl: {arch: 15, tail: -25, head: -10, fins: 20}
  uncurl: {arch: -15, tail: 25, head: 10, fins: -20}

# A fish swims by a wave that runs from its head to its tail, growing as it goes.
clips:
  idle:
    duration: 3
    loop: true
    waves:
      - {peak: 0.25, rise: 0.02, breath: 1}
      - {peak: 0.125, cycles: 2, tail: 4}
      - {peak: 0.25, cycles: 2, whip: 5}
      - {peak: 0.083, cycles: 3, fins: 8}
  swim:
    duration: 1
    loop: true
    glide: 2.5
    waves:
      - {peak: 0, head: 2, rise: 0.012}
      - {peak: 0.1, arch: -5}
      - {peak: 0.25, tail: 13}
      - {peak: 0.5, whip: 14}
      - {peak: 0.1, cycles: 2, fins: 8}
  dart:
    keys:
      - {at: 0.18, shift: -0.12, arch: 14, head: -6, tail: -26, whip: -10, fins: 18}
      - {at: 0.28, ease: in, shift: 0.25, arch: -10, head: 4, tail: 24, whip: -14, fins: -15}
      - {at: 0.38, ease: linear, shift: 0.65, arch: 5, head: -2, tail: -14, whip: 16}
      - {at: 0.52, ease: out, shift: 0.85, arch: 0, head: 0, tail: 7, whip: -8}
      - {at: 1.4, shift: 0, tail: 0, whip: 0, fins: 0}
  hit:
    keys:
      - {at: 0.08, ease: out, shift: -0.15, pitch: 8, arch: -14, tail: 22, fins: 20}
      - {at: 0.25, pitch: -3, arch: 7, tail: -12, whip: 12}
      - {at: 0.6, shift: 0, pitch: 0, arch: 0, tail: 0, whip: 0, fins: 0}
  die:
    keys:
      - {at: 0.1, ease: out, arch: -14, tail: 24, fins: 20}
      - {at: 0.3, arch: 10, tail: -18, whip: 10}
      - {at: 0.5, arch: -4, tail: 8, whip: -6, topple: 15}
      - {at: 1.6, arch: -6, tail: 10, whip: 8, fins: -10, topple: 175, air: 0.15}
      - {at: 2.2, topple: 180, air: 0.25}
