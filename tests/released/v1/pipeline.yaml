version: 1
strict: true
subjects:
  dog:
    source: archive/dog.mp4
    credit: synthetic
    frames: 0-40:5
    fps: 24
    body: quadruped
    facing: left
    mask:
      sam:
        quality: full
        device: cpu
        prompts:
          - {frame: 10, box: [123, 189, 521, 420], include: [[300, 275]], exclude: [[9, 9]]}
      replace: {f005: archive/dog_f005.png}
      clean: {speck: 0.004, pinhole: 0.002, reach: 0.1}
    mesh: {vertices: 900}
    overrides:
      f010: {facing: right, joints: {nose: [402, 96]}, cuts: [[[300, 250], [305, 330]]], absent: [tail]}
    fit:
      amble: {rig: 10, frames: 10-40, loop: true}
    export: {max_vertices: 300, max_influences: 3, complete_legs: false, premultiplied: true}
  person:
    source: archive/person
    body: biped
    mask: {polygons: archive/person.json, object: hiker}
  toy:
    source: archive/toy.jpg
    body: generic
    mask: {colour: {backdrop: "#00b140", tolerance: 20}}
film:
  score: archive/score.yaml
  draft: true
