# Any shape. Each frame adds a chain with the role `branch` for each branch of its outline.
version: 1
name: generic
upright: true
chains:
  body:
    role: trunk
    segments:
      - {bone: body, joint: body_start, limits: [-180, 180]}
    tip: body_end

poses:
  sway_forward: {sway: 15}
  sway_back: {sway: -15}

clips:
  idle:
    duration: 3
    loop: true
    waves: [{peak: 0.25, sway: 5, breath: 1}]
