# Every kind of correction, on synthetic pictures. The tests draw the masks and the backdrop.
version: 1
subjects:
  dog:
    source: archive/dog.png
    credit: synthetic
    facing: right
    mesh: {vertices: 900}
    overrides:
      f000:
        joints: {nose: [347, 79], hind_near_knee: [119, 214], front_near_foot: [296, 246]}
        handles:
          ear: {point: [295, 78], parent: head}
          jaw: {bone: [[316, 88], [334, 92]]}
          saddle: {cage: [[170, 95], [210, 95], [210, 125], [170, 125]]}
          neck_2: {point: [266, 100], parent: neck}
          front_near_elbow: {point: [262, 185]}
          back_2: {bone: [[175, 145], [215, 150]], parent: saddle}
    fit:
      amble: {from: filmed/amble}
    export: {view: 0, max_vertices: 300, max_influences: 3, premultiplied: true}
    clips:
      bow:
        keys:
          - {at: 0.2, pitch: -15, crouch: 0.5, neck: 25, tail: 40, step: {front: 0.15}}
          - {at: 0.4, ease: linear, push: 0.5, head: 10, breath: 1, swing: {hind_far: 20}, lift: {near: 0.05}}
      shake: {motion: archive/shake.json}
    outputs: {sheet: true, png: true, webm: true, prores: true, fps: 2, size: 64, background: transparent}
  filmed:
    source: archive/dog.mp4
    frames: [12, 14]
    facing: right
    mask: {polygons: archive/dog.json, replace: {f013: archive/empty.png}}
    mesh: {vertices: 500}
    fit:
      amble: {rig: 12, frames: 12-16, root_motion: true, min_iou: 0.5}
    export: {max_views: 1, max_vertices: 150}
  # These are built only as far as their joints or their mesh.
  sides:
    source: archive/dog.png
    overrides:
      f000: {facing: right, near: [219, 228], far: [[128, 232]]}
  renamed:
    source: archive/dog.png
    facing: right
    overrides:
      f000: {joints: {front_near_foot: [219, 242]}}
  trimmed:
    source: archive/dog.png
    facing: right
    overrides:
      f000: {absent: [tail, hind_far], cuts: [[[190, 70], [190, 130]]]}
  backwards:
    source: archive/dog.png
    facing: right
    overrides:
      f000: {facing: left, joints: {nose: [27, 76], front_near_foot: [63, 242], hind_near_foot: [296, 246]}}
  keyed:
    source: archive/green.png
    mask: {colour: {backdrop: "#00b140", tolerance: 20}}
  painted:
    source: archive/green.png
    mask: {files: archive/inverted.png, invert: true}
film:
  score: archive/score.yaml
  draft: true
