# A porch at dusk. Metres: x right, y up, z away; the wall is at z = 0, the door at x = 0 to 1.2.
size: 1280x720
fps: 24
duration: 32

camera: {position: [2.35, 1.25, -5.1], target: [-0.7, 0.92, -0.2], fov: 46}
look: {grain: 0.3, vignette: 0.45, bloom: 0.5, fade_in: 0.6, fade_out: 0.4}

lights:
  dusk: {kind: ambient, colour: "#8c9fd6", level: 0.45}
  afterglow: {kind: opening, plane: [[-8, 0.8, -5], [-3, 4, -9]], colour: "#ffd6c4", level: 1.6}
  room: {kind: lamp, position: [0.3, 2.1, 1.5], radius: 0.3, colour: "#ffc88a", level: 4.6}
  spill:
    kind: opening
    plane: [[0.9, 1.2, 1.1], [1.5, 1.6, 0.8]]
    towards: [0, 0, -1]
    colour: "#ffb564"
    level: 160
  window:
    kind: opening
    plane: [[-1.95, 0.95, -0.12], [-1.15, 2, -0.12]]
    towards: [-1.5, 0, -1]
    colour: "#ffb866"
    level: 1.2

set:
  sky:
    plane: [[-46, -1, -4], [-12, 11, 30]]
    glow: 1
    surface: {kind: sky, colours: ["#222a55", "#3f4779", "#84698f", "#e6987a", "#ffcf94"], accent: "#6a5379", wear: 0.4}
  far trees:
    plane: [[-38, -1, -2], [-10, 3.8, 26]]
    glow: 1
    surface: {kind: trees, colour: "#473f63", accent: "#413a5d"}
  near trees:
    plane: [[-28, -1.6, -2], [-8, 2.4, 18]]
    glow: 1
    surface: {kind: trees, colour: "#1f2338", accent: "#191d30"}
  lawn:
    plane: [[-30, -0.45, -8], [4, -0.45, 22]]
    shadows: false
    surface: {kind: ground, colour: "#39463c", accent: "#2c382f", spacing: 0.5}
  boards:
    plane: [[-3, 0, -2.9], [2.4, 0, 0]]
    surface: {kind: boards, colour: "#a08c74", turned: true, spacing: 0.13, wear: 0.6}
  wall:
    plane: [[-2.7, 0, 0], [2.4, 3, 0]]
    holes: [[[-0.06, 0, 0], [1.26, 2.16, 0]]]
    surface: {kind: clapboard, colour: "#c9cdc6", accent: "#857c70", spacing: 0.135, wear: 0.55}
  corner board: {box: [[-2.78, 0, -0.04], [-2.65, 3, 0.06]], surface: &trim {colour: "#e2ded2", wear: 0.7}}
  jambs: {box: [[-0.12, 0, -0.035], [0.005, 2.1, 0.1]], repeat: {count: 2, step: [1.315, 0, 0]}, surface: *trim}
  lintel: {box: [[-0.16, 2.095, -0.05], [1.36, 2.25, 0.1]], surface: *trim}
  sill:
    box: [[0, -0.01, -0.09], [1.2, 0.014, 0.12]]
    surface: {colour: "#8a6a48", wear: 1}
  glass:
    plane: [[-1.98, 0.92, -0.02], [-1.12, 2.03, -0.02]]
    glow: 0.7
    surface: {kind: panes, colour: "#ffc473", accent: "#3a2c28", grid: [2, 3], spacing: 0.03}
  window sides: {box: [[-2.04, 0.95, -0.05], [-1.95, 2, 0]], repeat: {count: 2, step: [0.89, 0, 0]}, surface: *trim}
  window ledges: {box: [[-2.08, 0.88, -0.08], [-1.02, 0.95, 0]], repeat: {count: 2, step: [0, 1.12, 0]}, surface: *trim}
  shutters:
    box: [[-2.44, 0.95, -0.03], [-2.07, 2, 0]]
    repeat: {count: 2, step: [1.41, 0, 0]}
    surface: {kind: panels, colour: "#56786c", grid: [1, 2], spacing: 0.06}
  rails: {box: [[-2.94, 0.1, -2.9], [-2.86, 0.16, 0]], repeat: {count: 2, step: [0, 0.68, 0]}, surface: *trim}
  balusters:
    box: [[-2.92, 0.16, -0.06], [-2.88, 0.78, -0.02]]
    repeat: {count: 12, step: [0, 0, -0.17]}
    shadows: false
    surface: *trim
  lower leaf:
    box: [[0.005, 0.02, 0.05], [1.195, 0.98, 0.09]]
    hinge: {point: [1.195, 0, 0.1]}
    surface: {kind: panels, colour: "#56786c", grid: [2, 1], spacing: 0.13}
  room floor:
    plane: [[-2.7, 0, 0], [2.4, 0, 2.6]]
    surface: {kind: boards, colour: "#b48a5a", spacing: 0.11, wear: 0.4}
  room wall:
    plane: [[-2.7, 0, 2.6], [2.4, 3, 2.6]]
    surface: {kind: stripes, colour: "#efd2a6", spacing: 0.2}
  rug:
    plane: [[0.15, 0.004, 0.42], [1.7, 0.004, 1.3]]
    surface: {kind: stripes, colour: "#b06a4c", accent: "#c4865c", spacing: 0.22, turned: true}
  picture frame: {box: [[-1.06, 1.66, 2.56], [-0.5, 2.08, 2.6]], surface: {colour: "#7a5434"}}
  picture:
    plane: [[-1.02, 1.7, 2.54], [-0.54, 2.04, 2.54]]
    surface: {kind: sky, colours: ["#8fb4cc", "#d8e0d4", "#e8e4c8", "#7c9460", "#5c7848"], wear: 0.1}
  skirting: {box: [[-2.7, 0, 2.57], [2.4, 0.16, 2.6]], surface: {colour: "#8a6a48"}}

# To stage the film with other footage, change only this section.
cast:
  dog:
    height: 0.78
    position: [-0.1, -0.72]
    shadow: 0.8
    views: {side: 0}
    turns:
      about: [0, 62, 66, 69, 72, 75, 78, 81, 83, 86, 90, 0 mirrored]
    regrades:
      - {handle: head, gain: 1.12, note: lifts the face out of the dusk}
      - {handle: tail_tip, gain: 0.8, saturation: 0.7, note: quiets the white tip}
  person:
    height: 1.72
    position: [0.62, 0.45]
    facing: left
    views: {back: 0}
    silhouette: 0.84

beats:
  - {name: reach, actor: person, at: 1.0, until: 1.5, ease: sudden, slant: -25, pose: {lean: 10, reach: 0.8}}
  - {name: retreat, actor: dog, at: 1.0, until: 2.3, ease: sudden, path: [-0.85, -1.12], facing: right,
     pose: {neck: -14, tail: -55, crouch: 0.15}}
  - {name: watch, actor: dog, at: 2.3, until: 3, ease: sudden, pose: {neck: 6, crouch: 0, tail: -40}}
  - {name: beckon, actor: person, at: 2.4, until: 2.9, pose: {lean: 3, reach: 0.3}}
  - {name: insist, actor: person, at: 3.25, until: 3.6, ease: sudden, pose: {lean: 14, reach: 1}}
  - {name: flinch, actor: dog, at: 3.4, until: 3.65, ease: sudden, pose: {neck: -18, crouch: 0.3, tail: -70}}
  - {name: turn away, actor: dog, at: 3.75, until: 4.67, turn: about, path: [-1.15, -1.32],
     slant: 0, pose: {neck: -8, crouch: 0}}
  - {name: give up, actor: person, at: 4.6, until: 5.6, slant: 0, pose: {lean: 0, reach: 0}}
  - {name: lie down, actor: dog, at: 4.95, until: 5.75, floor_clip: true, pose: {fold: 1, neck: -10, tail: -50}}
  - {name: chin down, actor: dog, at: 5.9, until: 6.7, pose: {neck: -42, head: 30}}
  - {name: door opens, piece: lower leaf, at: 6.2, until: 8, swing: -170}
  - {name: step aside, actor: person, at: 5.8, until: 7, path: [0.15, 1.05], slant: 0}
  - {name: step back in, actor: person, at: 7.6, until: 8.7, path: [0.78, 0.68], facing: left, slant: 0}
  - {name: lift the head, actor: dog, at: 7.5, until: 7.8, pose: {neck: 0, head: 0}}
  - {name: turn back, actor: dog, at: 7.8, until: 8.72, turn: about, reverse: true, pose: {fold: 0.92}}
  - {name: sit, actor: person, at: 9.3, until: 10.4, floor_clip: true, pose: {sit: 1, rise: -0.3}}
  - {name: offer a hand, actor: person, at: 10.8, until: 11.9, pose: {lean: 6, reach: 0.6}}
  - {name: prick up, actor: dog, at: 11.2, until: 11.8, ease: sudden, pose: {neck: 14, head: 4, tail: -20}}
  - {name: stand, actor: dog, at: 12.2, until: 13.2, pose: {fold: 0, neck: -4, head: 0}}
  - {name: lower the head, actor: dog, at: 13.6, until: 14.5, floor_clip: false,
     pose: {neck: -58, head: 28, tail: -45}}
  - {name: approach, actor: dog, at: 14.7, until: 17.6, path: [-0.55, -0.85]}
  - {name: hesitate, actor: dog, at: 18.3, until: 19, pose: {neck: -20, head: 12, push: 0.6}}
  - {name: come on, actor: dog, at: 20.1, until: 23.2, path: [-0.02, -0.17], slant: 6,
     pose: {neck: -48, head: 24, push: 0.3, tail: -25}}
  - {name: close in, camera: {position: [1.0, 0.9, -3.3], target: [0.25, 0.55, 0], fov: 43}, at: 21.5, until: 25}
  - {name: lie across the sill, actor: dog, at: 23.8, until: 25, floor_clip: true, legs: front,
     pose: {fold: 1, neck: -22, head: 8, push: 0, tail: -45}}
  - {name: look in, actor: dog, at: 26.4, until: 27.1, pose: {neck: 8, head: 8, push: 0.5, tail: -10}}
  - {name: reach out, actor: person, at: 27.4, until: 28.8, pose: {lean: 10, reach: 0.95}}
  - {name: settle, actor: dog, at: 28, until: 29, pose: {neck: -42, head: 30, push: 0.2, tail: -50}}

titles:
  - {text: The Porch, at: 0.2, until: 2.8, position: [0.115, 0.1], size: 0.055, colour: "#f4e8d0"}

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
  - {name: creak, kind: creak, at: 6.35, until: 7.05, pan: 0.3}
  - {name: hum of the room, kind: hum, at: 6.4, until: 30, level: -44, fade: 1, pan: 0.3}
  - {name: soft voice, kind: voice, voice: breathy, at: 7.4, until: 8.7, syllables: 3, level: -23, pan: 0.3}
  - {name: coaxing, kind: voice, voice: breathy, at: 19.1, until: 20, syllables: 2, level: -25, pan: 0.3}
  - {name: soft voice again, kind: voice, voice: breathy, at: 26.3, until: 27.5, syllables: 3, level: -23, pan: 0.2}
