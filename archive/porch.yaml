# A porch at dusk. Metres: x right, y up, z away; the wall is at z = 0, the door at x = 0 to 1.2.
size: 1280x720
fps: 24
duration: 32

camera: {position: [2.75, 1.4, -5.5], target: [-0.75, 0.93, -0.2], fov: 44}
look: {grain: 0.3, vignette: 0.5, bloom: 0.55, fade_in: 0.6, fade_out: 0.4}

lights:
  dusk: {kind: ambient, colour: "#8c9fd6", level: 0.5}
  afterglow: {kind: opening, plane: [[-9, 0.8, -9], [-9, 4, -1]], colour: "#ffb79a", level: 1.0}
  room: {kind: lamp, position: [0.2, 1.9, 1.7], radius: 0.3, colour: "#ffcf8c", level: 6}
  doorway: {kind: opening, plane: [[0.05, 0.3, 0.9], [1.4, 2.2, 0.9]], colour: "#ffc070", level: 5}
  window: {kind: opening, plane: [[-2.45, 0.95, -0.08], [-1.55, 2, -0.08]], colour: "#ffb866", level: 0.8}

set:
  sky:
    plane: [[-46, -1, -4], [-12, 11, 30]]
    glow: 1
    surface: {kind: sky, colours: ["#222a55", "#3f4779", "#84698f", "#e6987a", "#ffcf94"], accent: "#6a5379", wear: 0.4}
  far trees:
    plane: [[-38, -1, -2], [-10, 3.4, 26]]
    glow: 1
    surface: {kind: trees, colour: "#473f63", accent: "#413a5d"}
  near trees:
    plane: [[-28, -1.2, -2], [-8, 1.7, 18]]
    glow: 1
    surface: {kind: trees, colour: "#1f2338", accent: "#191d30"}
  lawn:
    plane: [[-30, -0.45, -8], [4, -0.45, 22]]
    shadows: false
    surface: {kind: ground, colour: "#39463c", accent: "#2c382f", spacing: 0.5}
  boards:
    plane: [[-3.7, 0, -3.6], [3.2, 0, 0]]
    surface: {kind: boards, colour: "#a08c74", turned: true, spacing: 0.13, wear: 0.6}
  wall:
    plane: [[-3.5, 0, 0], [3.2, 3.4, 0]]
    holes: [[[0, 0, 0], [1.2, 2.1, 0]]]
    surface: {kind: clapboard, colour: "#c9cdc6", accent: "#857c70", spacing: 0.135, wear: 0.55}
  corner board: {box: [[-3.58, 0, -0.04], [-3.44, 3.4, 0.06]], surface: &trim {colour: "#e2ded2", wear: 0.7}}
  jambs: {box: [[-0.12, 0, -0.035], [0.005, 2.1, 0.1]], repeat: {count: 2, step: [1.315, 0, 0]}, surface: *trim}
  lintel: {box: [[-0.16, 2.095, -0.05], [1.36, 2.25, 0.1]], surface: *trim}
  sill:
    box: [[0, -0.01, -0.09], [1.2, 0.014, 0.12]]
    hides: false
    surface: {colour: "#8a6a48", wear: 1}
  glass:
    plane: [[-2.45, 0.95, -0.01], [-1.55, 2.05, -0.01]]
    glow: 0.7
    surface: {kind: panes, colour: "#ffc473", accent: "#3a2c28", grid: [2, 3], spacing: 0.03}
  window sides: {box: [[-2.54, 0.95, -0.04], [-2.45, 2.05, 0]], repeat: {count: 2, step: [0.99, 0, 0]}, surface: *trim}
  window ledges: {box: [[-2.58, 0.88, -0.07], [-1.42, 0.95, 0]], repeat: {count: 2, step: [0, 1.17, 0]}, surface: *trim}
  shutters:
    box: [[-2.98, 0.95, -0.03], [-2.57, 2.05, 0]]
    repeat: {count: 2, step: [1.55, 0, 0]}
    surface: {kind: panels, colour: "#56786c", grid: [1, 2], spacing: 0.06}
  post: {box: [[-3.7, 0, -2.3], [-3.56, 3.4, -2.16]], surface: *trim}
  rails: {box: [[-3.67, 0.1, -3.6], [-3.59, 0.16, 0]], repeat: {count: 2, step: [0, 0.68, 0]}, surface: *trim}
  balusters:
    box: [[-3.65, 0.16, -0.2], [-3.61, 0.78, -0.16]]
    repeat: {count: 16, step: [0, 0, -0.185]}
    shadows: false
    surface: *trim
  lower leaf:
    box: [[0.005, 0.02, 0.05], [1.195, 0.98, 0.09]]
    hinge: {point: [1.195, 0, 0.1]}
    surface: {kind: panels, colour: "#56786c", grid: [2, 1], spacing: 0.13}
  room floor:
    plane: [[-3, 0, 0], [2.4, 0, 3]]
    surface: {kind: boards, colour: "#b58a58", spacing: 0.11, wear: 0.4}
  room wall:
    plane: [[-3, 0, 3], [2.4, 3, 3]]
    surface: {kind: stripes, colour: "#f2dfb4", spacing: 0.2}
  skirting: {box: [[-3, 0, 2.97], [2.4, 0.16, 3]], surface: {colour: "#8a6a48"}}

# To stage the film with other footage, change only this section.
cast:
  dog:
    height: 0.78
    position: [-0.2, -0.7]
    views: {side: 4}
    turns:
      about: [4, 63, 66, 69, 72, 75, 78, 81, 84, 87, 90, 4 mirrored]
    regrades:
      - {handle: head, gain: 1.12, note: lifts the face out of the dusk}
      - {handle: tail_tip, gain: 0.8, saturation: 0.7, note: quiets the white tip}
  person:
    height: 1.72
    position: [0.42, 0.4]
    facing: left
    views: {back: 0}
    silhouette: 0.86

beats:
  - {name: reach, actor: person, at: 1.0, until: 1.5, ease: sudden, pose: {lean: 16, reach: 1}}
  - {name: retreat, actor: dog, at: 1.0, until: 2.3, ease: sudden, path: [-1.0, -1.05], facing: right,
     pose: {neck: -14, tail: -45, crouch: 0.2}}
  - {name: watch, actor: dog, at: 2.3, until: 2.9, pose: {neck: 6, crouch: 0, tail: -30}}
  - {name: beckon, actor: person, at: 2.4, until: 2.9, pose: {lean: 6, reach: 0.4}}
  - {name: insist, actor: person, at: 3.25, until: 3.6, ease: sudden, pose: {lean: 20, reach: 1}}
  - {name: flinch, actor: dog, at: 3.4, until: 3.65, ease: sudden, pose: {neck: -18, crouch: 0.4, tail: -55}}
  - {name: turn away, actor: dog, at: 3.75, until: 4.65, turn: about, path: [-1.45, -1.25], clip: idle,
     pose: {neck: -8, crouch: 0.1}}
  - {name: give up, actor: person, at: 4.6, until: 5.6, pose: {lean: 0, reach: 0}}
  - {name: lie down, actor: dog, at: 4.9, until: 5.8, floor_clip: true, legs: front, slant: 0,
     pose: {fold: 1, crouch: 0, neck: -10}}
  - {name: chin down, actor: dog, at: 5.9, until: 6.7, pose: {neck: -42, head: 30}}
  - {name: step aside, actor: person, at: 6.0, until: 7.2, path: [[0.2, 0.9], [0.3, 1.2]], facing: left, slant: 0}
  - {name: door opens, piece: lower leaf, at: 6.2, until: 7.6, swing: -160}
  - {name: look back, actor: dog, at: 7.55, until: 7.8, pose: {neck: 4, head: 0}}
  - {name: turn back, actor: dog, at: 7.8, until: 8.9, turn: about, reverse: true}
  - {name: sit, actor: person, at: 7.7, until: 9.0, floor_clip: true, pose: {sit: 1}}
  - {name: offer a hand, actor: person, at: 9.2, until: 10.6, pose: {lean: 18, reach: 0.7}}
  - {name: prick up, actor: dog, at: 9.8, until: 10.4, pose: {neck: 12, head: 4, tail: -15}}
  - {name: rise, actor: dog, at: 11.6, until: 13.2, pose: {fold: 0, neck: -4, head: 0}}
  - {name: lower the head, actor: dog, at: 13.7, until: 14.6, floor_clip: false, legs: natural,
     pose: {neck: -48, head: 26, tail: -35}}
  - {name: approach, actor: dog, at: 14.7, until: 17.9, path: [-0.7, -0.8]}
  - {name: hesitate, actor: dog, at: 18.2, until: 18.9, pose: {neck: -20, head: 12, push: 0.6}}
  - {name: come on, actor: dog, at: 20.1, until: 23.3, path: [0.14, -0.1], slant: 12,
     pose: {neck: -40, head: 22, push: 0.3, tail: -15}}
  - {name: close in, camera: {position: [1.55, 0.85, -3.1], target: [0.35, 0.48, 0], fov: 42}, at: 21.5, until: 25}
  - {name: lie across the sill, actor: dog, at: 23.8, until: 25.3, floor_clip: true, legs: front,
     pose: {fold: 1, neck: -22, head: 8, push: 0}}
  - {name: look in, actor: dog, at: 26.4, until: 27.1, pose: {neck: 10, head: 8, push: 0.5, tail: 10}}
  - {name: reach out, actor: person, at: 26.8, until: 28.0, pose: {lean: 26, reach: 0.85}}
  - {name: settle, actor: dog, at: 28, until: 29, pose: {neck: -42, head: 30, push: 0.2, tail: -20}}

titles:
  - {text: The Porch, at: 0.2, until: 2.8, position: [0.5, 0.92], size: 0.06, colour: "#f4e8d0"}

card:
  at: 29.4
  title: The Porch
  notes: [The set and every sound are procedural. Made with Foundrig.]

sound:
  - {name: room tone, kind: room, at: 0, until: 32, level: -38, fade: 0.5}
  - {name: crickets, kind: crickets, at: 0, until: 30, level: -40, fade: 1, pan: -0.5}
  - {name: projector, kind: projector, at: 0, until: 32, level: -44, fade: 0.4}
  - {name: paws, kind: paws, actor: dog, level: -32}
  - {name: first call, kind: voice, voice: pressed, at: 0.9, until: 1.5, syllables: 2, level: -13, pan: 0.3}
  - {name: second call, kind: voice, voice: pressed, at: 3.15, until: 3.8, syllables: 2, pitch: 250, level: -12, pan: 0.3}
  - {name: latch, kind: latch, at: 6.1, pan: 0.3}
  - {name: creak, kind: creak, at: 6.3, until: 7.3, pan: 0.3}
  - {name: hum of the room, kind: hum, at: 6.4, until: 30, level: -44, fade: 1, pan: 0.3}
  - {name: soft voice, kind: voice, voice: breathy, at: 7.4, until: 8.7, syllables: 3, level: -23, pan: 0.3}
  - {name: coaxing, kind: voice, voice: breathy, at: 19.1, until: 20, syllables: 2, level: -25, pan: 0.3}
  - {name: soft voice again, kind: voice, voice: breathy, at: 26.3, until: 27.5, syllables: 3, level: -23, pan: 0.2}
