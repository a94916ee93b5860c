version: 1
name: fish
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
