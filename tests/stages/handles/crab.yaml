version: 1
name: crab
chains:
  shell:
    role: trunk
    segments:
      - {bone: shell, joint: rear, limits: [-180, 180]}
    tip: brow
  fore: &leg
    role: leg
    pair: true
    girdle: front
    attach: shell
    depth: 1
    segments:
      - {bone: upper, joint: top, share: 0.4}
      - {bone: lower, joint: knee, share: 0.45, points: forward}
      - {bone: foot, joint: ankle, share: 0.15}
    tip: foot
  mid: {<<: *leg, depth: 2}
  aft: {<<: *leg, girdle: hind, depth: 3}
  claw:
    role: arm
    attach: shell
    depth: 4
    segments:
      - {bone: arm, joint: claw_top}
      - {bone: pincer, joint: claw_wrist}
    tip: claw_tip
