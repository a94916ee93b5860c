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
