# Model-labelled joints of data/creatures, in hundredths of the picture's longer side.
# A limb lists its joints in order; null is unknown. An empty list is a limb that does not show.
blackbird: {nose: [98, 4], head: [81, 8], shoulder: [75, 27], hip: [56, 35], tail_base: [35, 40], tail_tip: [1, 50],
  leg_near: [[66, 40], [64, 51], [70, 61], [75, 62]], leg_far: [[62, 40], [60, 51], [62, 59], [66, 61]], wing_near: [], wing_far: []}
chicken_profile: {nose: [96, 15], head: [86, 10], shoulder: [76, 34], hip: [48, 40], tail_base: [24, 33], tail_tip: [2, 35],
  leg_near: [[54, 52], [57, 73], [60, 81], [71, 83]], wing_near: [], wing_far: []}
crowned_crane: {nose: [1, 17], head: [12, 15], shoulder: [37, 34], hip: [60, 33], tail_base: [81, 36], tail_tip: [97, 50],
  leg_near: [[49, 39], [52, 68], [51, 95], [47, 98]], leg_far: [[64, 39], [83, 49], [61, 59], [55, 70]], wing_near: [], wing_far: []}
duck: {nose: [99, 15], head: [80, 8], shoulder: [70, 47], hip: [43, 52], tail_base: [18, 54], tail_tip: [1, 57],
  leg_near: [[48, 56], [47, 68], [48, 77], [58, 83]], leg_far: [[50, 56], [50, 68], [52, 72], [62, 74]], wing_near: [], wing_far: []}
guineafowl: {nose: [99, 8], head: [90, 5], shoulder: [64, 19], hip: [36, 26], tail_base: [14, 35], tail_tip: [1, 48],
  leg_near: [[45, 32], [42, 45], [53, 50], [55, 57]], leg_far: [[42, 32], [40, 47], [45, 60], [53, 61]], wing_near: [], wing_far: []}
hen: {nose: [87, 19], head: [78, 17], shoulder: [66, 44], hip: [38, 48], tail_base: [18, 33], tail_tip: [7, 2],
  leg_near: [[42, 57], [42, 75], [46, 92], [56, 95]], wing_near: [], wing_far: []}
nandou: {nose: [2, 13], head: [13, 8], shoulder: [45, 24], hip: [68, 18], tail_base: [86, 16], tail_tip: [97, 22],
  leg_near: [[68, 24], [80, 43], [89, 68], [84, 74]], leg_far: [[56, 25], [63, 44], [64, 72], [55, 74]], wing_near: [], wing_far: []}
pigeon: {nose: [1, 14], head: [10, 6], shoulder: [24, 33], hip: [45, 43], tail_base: [68, 51], tail_tip: [98, 66],
  leg_near: [[36, 48], [36, 61], [30, 68], [14, 71]], leg_far: [[42, 48], [44, 58], [38, 64], null], wing_near: [], wing_far: []}
lark: {nose: [99, 7], head: [83, 10], shoulder: [78, 32], hip: [56, 44], tail_base: [32, 52], tail_tip: [2, 66],
  leg_near: [[60, 50], [57, 62], [64, 68], [76, 69]], leg_far: [[72, 47], [77, 56], [83, 61], [94, 63]], wing_near: [], wing_far: []}
pelican: {nose: [99, 42], head: [75, 36], shoulder: [65, 47], hip: [49, 53], tail_base: [39, 56], tail_tip: [30, 61],
  leg_near: [[48, 55], [46, 61], [44, 70], [40, 76]], leg_far: [[44, 55], [40, 61], [37, 70], [35, 76]],
  wing_near: [[62, 43], [74, 18], [63, 1]], wing_far: [[48, 40], [42, 15], [2, 5]]}
tucan: {nose: [99, 48], head: [65, 46], shoulder: [47, 58], hip: [31, 64], tail_base: [20, 67], tail_tip: [2, 71],
  leg_near: [[31, 65], [28, 68], [36, 75], [30, 80]], wing_near: [[44, 54], [45, 27], [31, 2]], wing_far: [[50, 50], [56, 34], [56, 15]]}
penguin: {nose: [37, 1], head: [24, 9], shoulder: [27, 30], hip: [23, 68],
  leg_near: [[16, 72], [15, 87], [16, 93], [21, 98]], leg_far: [[30, 72], [29, 86], [31, 90], [39, 94]],
  wing_near: [[17, 24], [9, 46], [1, 78]], wing_far: []}
bluegroper: {nose: [99, 41], shoulder: [68, 27], hip: [36, 21], tail_tip: [1, 22], ventral: [[58, 41], [54, 49]], fin_near: [[61, 30], [44, 23]], fin_far: []}
clownfish: {nose: [97, 38], shoulder: [73, 36], hip: [40, 35], tail_tip: [9, 23], dorsal: [[63, 14], [67, 5]], ventral: [[65, 58], [65, 76]]}
dolphinfish: {nose: [99, 25], shoulder: [76, 23], hip: [44, 24], tail_tip: [17, 26], fin_near: [[83, 33], [91, 40]], fin_far: []}
butterflyfish: {nose: [99, 22], shoulder: [68, 30], hip: [38, 42], tail_tip: [2, 55], ventral: [[65, 52], [51, 70]], fin_far: [[73, 43], [80, 52]]}
dolphin: {nose: [99, 18], shoulder: [66, 15], hip: [29, 42], tail_tip: [20, 86], dorsal: [[44, 14], [36, 9]], ventral: [],
  fin_near: [[66, 22], [47, 37]], fin_far: [[78, 25], [78, 43]]}
