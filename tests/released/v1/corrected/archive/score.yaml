version: 1
size: 320x180
fps: 12
duration: 2
backdrop: {colours: ["#000000", "#000000"]}
cast:
  dog:
    position: [-0.3, 0]
    shadow: 0
    regrades:
      - {handle: head, tint: "#0000ff", gain: 2, saturation: 0, note: paints the head blue}
      - {handle: tail_tip, gain: 0.8}
      - {handle: neck_2, gain: 1.1}
      - {handle: hind_near_upper, gain: 0.9}
  other: {subject: filmed, position: [0.6, 1], visible: false, views: {side: 12, later: 14}}
beats:
  - {name: bow, actor: dog, at: 0.25, until: 0.6, clip: bow}
  - {name: amble, actor: dog, at: 0.7, until: 1.3, fit: amble, path: [0, 0]}
  - {name: enter, actor: other, at: 0.5, visible: true}
  - {name: swap, actor: other, at: 1, view: later}
titles: [{text: A title, at: 1, until: 1.4}]
card: {at: 1.5, fade: 0.1, title: The end}
sound:
  - {name: latch, kind: latch, at: 0.5}
  - {name: paws, kind: paws}
