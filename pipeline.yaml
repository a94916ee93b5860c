# The demo: a synthetic home movie, rigged, fitted and staged as a 32-second film.
version: 1
subjects:
  dog:
    source: archive/dog.mp4
    credit: a synthetic home movie, made for this project
    # A profile, then a turn through facing the camera.
    frames: [0, 62, 66, 69, 72, 75, 78, 81, 83, 86, 90]
    facing: right
    overrides:
      f075: {facing: front}
      f078:  # head on, a hind leg is easily taken for a foreleg
        facing: front
        joints: {front_far_foot: [355, 432], hind_near_foot: [286, 405]}
      f081: {facing: front}
      f083: {facing: left}
      f086: {facing: left}
      f090: {facing: left}
    # The SAM stage made these polygons, so the demo builds without torch.
    mask: {polygons: archive/dog.json}
    fit:
      stroll: {rig: 0, frames: 12-44, loop: true}
  person:
    source: archive/person.mp4
    credit: a synthetic home movie, made for this project
    body: biped
    facing: front
    frames: [0]
    mask: {polygons: archive/person.json}
film:
  score: archive/porch.yaml
  draft: false  # true renders small and fast
