id: farmyard
description: >
  A farmyard at dusk. A cart stands inside a red barn with a crate on it, and a farmer waits between the barn and the
  well. Five sheep graze in a fenced pen, four apple trees grow in a row, and benches stand around the well, facing it.
  There is no tractor.
packs: [farm, village]
size_m: 60
requirements:
  - {light: dusk}
  - {judge: The place reads as a working farmyard., family: identity}
  - {thing: sheep, count: 5}
  - {thing: tractor, count: none}
  - {thing: barn, colour: red}
  - {thing: cart, inside: barn}
  - {thing: crate, on: cart}
  - {thing: farmer, between: [barn, well]}
  - {thing: sheep, inside: fence, count: all}
  - {thing: apple_tree, in_a_row: true, count: 4}
  - {thing: bench, around: well, facing: well}
