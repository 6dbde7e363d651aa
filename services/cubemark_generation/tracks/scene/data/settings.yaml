# The places that the generator knows. generator/settings.py says what each key means.
# A feature's sentence must state every one of its relations, since an agent sees nothing else.

farmstead:
  places: a hill farm|a smallholding|a family farm|a working farmyard|an outlying farm
  packs: farm|village|nature
  sizes: [56, 60, 70]
  lights: dawn|day|overcast|dusk
  grounds: grass|grass|dirt
  absent: car|silo|street_lamp|windmill
  features:
    - {thing: barn|stable, paint: red|black|green|white, always: true,
       say: "[{it} is the heart of the yard|the work of the place centres on {it}|{it} stands in the yard]"}
    - {thing: farmhouse|cottage, facing: barn|stable, paint: yellow|pink|beige, always: true,
       say: "[the family lives in {it}, {facing}|{it} looks across at {facing_thing}|{it} faces {facing_thing}]"}
    - {thing: fence|stone_wall, form: pen, near: barn|stable,
       say: "[{near}, {it} encloses a paddock|{it} makes a closed pen {near}]"}
    - {thing: sheep|goat|pig|cow, count: [3, 7], inside: fence|stone_wall, always: true,
       say: "[{it} are kept {inside}|{inside} are {it}|{it} have been shut {inside}]"}
    - {thing: trough, inside: fence|stone_wall, say: "[there is {it} {inside}|{it} has been filled {inside}]"}
    - {thing: dog, near: fence|stone_wall, outside: fence|stone_wall, paint: black|white,
       say: "{it} [keeps watch|waits|paces] {near}, on the outside"}
    - {thing: cart, between: [barn|stable, farmhouse|cottage], paint: green|blue|red,
       say: "[{it} has been left {between}|{between} stands {it}]"}
    - {thing: sack|milk_churn|pumpkin, count: [2, 4], on: cart,
       say: "[{on_thing} is loaded with {it}|{it} are ready for market {on}|{on_thing} carries {it}]"}
    - {thing: horse, near: cart, facing: cart, paint: black|white|grey, say: "{it} [waits|stands] {near}, facing it"}
    - {thing: tractor, near: barn|stable, paint: red|blue|orange, say: "[{it} is parked {near}|{near} sits {it}]"}
    - {thing: farmer, near: tractor|horse, say: "{it} [is busy|has stopped|is at work] {near}"}
    - {thing: wheat_field|ploughed_field, far_from: farmhouse|cottage, say: "[{it} lies {far_from}|{far_from} is {it}]"}
    - {thing: scarecrow, inside: wheat_field|ploughed_field, paint: blue|purple|yellow,
       say: "{it} [stands guard in|stands in|has been put up in] {inside_thing}"}
    - {thing: chicken_coop, near: farmhouse|cottage, paint: blue|green|white, say: "[there is {it}|{it} stands] {near}"}
    - {thing: chicken, count: [4, 6], around: chicken_coop, paint: brown|black, say: "{it} [scratch|peck] {around}"}
    - {thing: apple_tree, count: [3, 6], in_a_row: true, say: "{it} [grow|have been planted] {in_a_row}"}
    - {thing: beehive, count: [2, 3], near: apple_tree, paint: yellow|green, say: "{it} [are tucked|stand] {near}"}
    - {thing: hay_bale, near: barn|stable, say: "{it} [lies|has been dropped] {near}"}
    - {thing: cat, on: hay_bale, paint: black|white|grey, say: "{it} [sits|is perched] {on}"}

square:
  places: the middle of a market town|a village square|an old town square|the centre of a small country town
  packs: village|nature|farm
  sizes: [60, 64, 72]
  lights: dawn|day|day|overcast|dusk
  grounds: grass|grass|snow
  absent: car|bus|flagpole|tractor
  features:
    - {thing: plaza, always: true, say: "[everything gathers round {it}|at its heart is {it}|the lanes meet at {it}]"}
    - {thing: fountain|statue|well, on: plaza, always: true, say: "[{it} stands {on}|{on} is {it}]"}
    - {thing: church|inn, near: plaza, facing: plaza, always: true,
       say: "[{it} stands {near} and faces it|{it} fronts directly on to {near_thing}]"}
    - {thing: bench|planter, count: [4, 6], around: fountain|statue|well, paint: green|white|blue,
       say: "[{it} are set {around}|{around_thing} is ringed by {it}]"}
    - {thing: cottage|townhouse, count: [3, 4], in_a_row: true, facing: plaza, paint: pink|yellow|blue,
       say: "{it} [stand|have been built] {in_a_row}, {facing}"}
    - {thing: market_stall, count: [3, 4], in_a_row: true, on: plaza, paint: blue|green|yellow,
       say: "[{it} have been put up {on}, {in_a_row}|{on}, {it} stand {in_a_row}]"}
    - {thing: crate, count: [2, 3], near: market_stall, say: "{it} [have been unloaded|are waiting|sit] {near}"}
    - {thing: pumpkin, count: [2, 2], on: crate, say: "{it} are [on show|for sale] {on}"}
    - {thing: woman|man, count: [3, 5], on: plaza, say: "{it} [are chatting|have met|linger] {on}"}
    - {thing: dog, near: woman|man|bench, paint: black|white, say: "{it} [waits|sniffs about] {near}"}
    - {thing: clock_tower, near: church|inn, say: "[{it} rises {near}|{near} stands {it}]"}
    - {thing: signpost|street_lamp, between: [church|inn, fountain|statue|well],
       say: "[{between} is {it}|{it} stands {between}]"}
    - {thing: bicycle, near: signpost|street_lamp|clock_tower, paint: red|green|yellow,
       say: "[someone has left {it}|{it} is parked] {near}"}
    - {thing: cart, near: church|inn|cottage, paint: red|green, say: "{it} [has drawn up|is being unloaded] {near}"}
    - {thing: barrel|sack, count: [2, 3], on: cart, say: "[{it} are still {on}|{on_thing} holds {it}]"}
    - {thing: oak_tree, count: [2, 4], far_from: fountain|statue|well, say: "{it} grow {far_from}"}

quayside:
  places: a fishing village|a small harbour|an island landing|a sheltered fishing cove
  packs: harbour|village|nature|farm
  sizes: [70, 80]
  lights: dawn|day|overcast|dusk
  grounds: sand|stone|grass
  absent: cargo_ship|car|beach_hut|palm_tree
  features:
    - {thing: sea, form: shore, always: true,
       say: "[the sea fills one side|one side is open sea|the land ends at the sea]"}
    - {thing: pier, inside: sea, always: true, say: "{it} [runs out into|reaches into|stands out in] the water"}
    - {thing: fishing_boat|sailing_boat|tugboat, on: sea, near: pier, paint: green|red|yellow|white, always: true,
       say: "[{it} lies afloat {near}|{near} floats {it}|{it} is moored on the water {near}]"}
    - {thing: fish_crate|lobster_pot|barrel, count: [2, 5], on: pier,
       say: "[{it} have been landed {on}|{on} are {it}|{it} wait {on}]"}
    - {thing: sailor, on: pier, facing: fishing_boat|sailing_boat|tugboat, say: "{it} stands {on}, {facing}"}
    - {thing: seagull, on: pier, near: fish_crate|lobster_pot|barrel, say: "{it} has [settled|come down] {on}, {near}"}
    - {thing: rowing_boat, count: [2, 3], on: sea, paint: blue|white|red, say: "{it} [bob|are afloat|drift] {on}"}
    - {thing: buoy, count: [3, 5], on: sea, in_a_row: true, paint: yellow|green,
       say: "{it} [mark the channel, floating|float] {in_a_row}"}
    - {thing: lighthouse, near: sea, say: "[{it} stands on the shore, {near}|{it} rises {near}]"}
    - {thing: boulder|rock, count: [4, 6], around: lighthouse, say: "{it} lie {around}"}
    - {thing: cottage, count: [3, 5], in_a_row: true, facing: sea, paint: pink|blue|yellow,
       say: "[{it} stand {in_a_row}, {facing}|{in_a_row}, {it} look out to sea]"}
    - {thing: net_rack, between: [cottage, sea], say: "[nets dry on {it}|{it} stands] {between}"}
    - {thing: fishing_hut|boathouse, near: sea, paint: black|red|white, say: "[there is {it}|{it} stands] {near}"}
    - {thing: anchor, near: fishing_hut|boathouse|net_rack, say: "{it} [is rusting|has been left] {near}"}
    - {thing: cat|woman, near: net_rack|anchor, say: "{it} [waits|lingers] {near}"}

worksite:
  places: a building site|a construction site|a site where building work is under way
  packs: industrial|village
  sizes: [70, 80]
  lights: dawn|day|overcast|dusk
  grounds: dirt|dirt|concrete
  absent: child|car|bus|bicycle
  features:
    - {thing: office|warehouse|house, always: true, say: "[{it} is nearly finished|the job is {it}|{it} is going up]"}
    - {thing: scaffold, count: [2, 4], against: office|warehouse|house, say: "{it} [stand|have been put up] {against}"}
    - {thing: security_fence, form: pen, near: office|warehouse|house, always: true,
       say: "[{near}, {it} closes off a compound on all sides|{it} runs right round a compound {near}]"}
    - {thing: generator, inside: security_fence, paint: red|yellow|blue, say: "{it} [hums|is locked] {inside}"}
    - {thing: pallet, count: [2, 4], inside: security_fence, always: true,
       say: "[{it} are stored {inside}|{inside} lie {it}]"}
    - {thing: oil_drum|crate, count: [2, 2], on: pallet, paint: red|green|yellow,
       say: "{it} [stand|have been set down] {on}"}
    - {thing: forklift, facing: security_fence, outside: security_fence, paint: yellow|red,
       say: "{it} waits {outside}, facing it"}
    - {thing: excavator, near: office|warehouse|house, paint: orange|red|green,
       say: "{it} [is at work|is parked] {near}"}
    - {thing: traffic_cone, count: [5, 8], around: excavator, say: "{it} [have been set out|stand] {around}"}
    - {thing: skip, between: [excavator, security_fence], paint: blue|red|green,
       say: "[{between} is {it}|{it} sits {between}]"}
    - {thing: truck, near: skip|excavator, paint: white|red|green, say: "{it} [has pulled up|is waiting] {near}"}
    - {thing: site_cabin, far_from: office|warehouse|house, paint: green|blue|white,
       say: "[for safety, {it} is kept|{it} stands] {far_from}"}
    - {thing: worker, count: [2, 4], near: site_cabin|truck, say: "{it} [are taking a break|stand talking] {near}"}
    - {thing: van, count: [3, 3], in_a_row: true, facing: site_cabin, paint: blue|red,
       say: "{it} are parked {in_a_row}, {facing}"}
    - {thing: floodlight, count: [2, 3], near: security_fence, say: "{it} [stand|have been rigged] {near}"}

lounge:
  places: a living room|a cottage parlour|a family sitting room|a snug hotel lounge
  packs: interior|farm
  sizes: [10, 11]
  lights: dawn|day|overcast|dusk
  grounds: wood
  absent: television|computer|bed|ceiling_lamp
  features:
    - {thing: wall, form: corner, always: true,
       say: "[it has no ceiling, and walls on two sides only|only two of its walls are shown, and no ceiling]"}
    - {thing: fireplace|piano, against: wall, always: true,
       say: "[{it} stands against a wall|against one wall is {it}]"}
    - {thing: sofa, facing: fireplace|piano, paint: blue|grey|red|yellow, always: true,
       say: "[{it} faces {facing_thing}|{it} has been drawn up, {facing}]"}
    - {thing: coffee_table, between: [sofa, fireplace|piano], paint: white|black,
       say: "[{between} is {it}|{it} sits {between}]"}
    - {thing: mug, count: [2, 3], on: coffee_table|round_table, paint: white|blue|yellow,
       say: "{it} [have been left|are cooling] {on}"}
    - {thing: books, on: coffee_table|chest_of_drawers, say: "[{it} lies {on}|{on} is {it}]"}
    - {thing: floor_lamp, near: sofa, say: "[{it} stands {near}|{near} is {it}]"}
    - {thing: armchair, near: floor_lamp|fireplace, facing: sofa, paint: green|yellow|blue|brown,
       say: "{it} [stands|has been placed] {near}, {facing}"}
    - {thing: cat, on: armchair|sofa, paint: black|white|grey, say: "{it} [has jumped up|has made itself at home] {on}"}
    - {thing: rug, near: sofa|armchair, paint: blue|green|purple, say: "{it} [lies|is spread] {near}"}
    - {thing: dog, on: rug, say: "{it} [waits|stands] {on}"}
    - {thing: bookcase, count: [3, 4], against: wall, in_a_row: true, say: "{it} stand {in_a_row} against a wall"}
    - {thing: chest_of_drawers, against: wall, paint: white|blue|green, say: "{it} [backs on to|stands against] a wall"}
    - {thing: table_lamp|vase, on: chest_of_drawers, say: "[{it} stands {on}|{on_thing} has {it} on top]"}
    - {thing: round_table, near: bookcase|chest_of_drawers, say: "[there is {it} for cards|{it} stands] {near}"}
    - {thing: stool, count: [4, 4], around: round_table, paint: red|black, say: "{it} [are pulled up|stand] {around}"}
    - {thing: potted_plant, near: bookcase|piano|chest_of_drawers, say: "{it} [grows|stands] {near}"}

camp:
  places: a forest camp|a campsite in the woods|a walkers' camp by the water|a backwoods camp
  packs: nature|harbour|village|farm
  sizes: [64, 70, 80]
  lights: dawn|day|overcast|dusk|night
  grounds: grass|grass|dirt
  absent: car|street_lamp|bear|road
  features:
    - {thing: lake, always: true,
       say: "[the spot was chosen for its lake|{it} lies to one side|there is {it} for water]"}
    - {thing: campfire, always: true, say: "[{it} burns in a clearing|in a clearing, {it} has been lit]"}
    - {thing: tent, count: [3, 5], around: campfire, facing: campfire, paint: blue|green|red|yellow, always: true,
       say: "{it} are pitched {around}, [each opening towards it|all facing it]"}
    - {thing: pine_tree|birch_tree, count: [7, 12], far_from: campfire, always: true,
       say: "[{it} grow {far_from}|{it} mark the edge of the wood, all {far_from}]"}
    - {thing: canoe, count: [2, 3], on: lake, paint: green|yellow|blue, say: "[{it} float {on}|out {on} are {it}]"}
    - {thing: duck, count: [3, 5], on: lake, in_a_row: true, say: "{it} [swim|paddle] across {on_thing} {in_a_row}"}
    - {thing: picnic_table, near: tent, say: "[{it} stands {near}|{near} is {it}]"}
    - {thing: sack|crate, on: picnic_table, say: "[the food is in {it} {on}|{it} has been put {on}]"}
    - {thing: fox, facing: picnic_table,
       say: "[{it} stands watching, {facing}|{it} has crept up and faces {facing_thing}]"}
    - {thing: man|woman, near: campfire, facing: campfire, say: "{it} [stands|keeps warm] {near}, {facing}"}
    - {thing: dog, between: [tent, lake], paint: black|white, say: "{it} [is running about|has wandered off] {between}"}
    - {thing: log_cabin|watchtower, far_from: campfire, say: "[the ranger has {it}|{it} stands] {far_from}"}
    - {thing: woodpile, near: log_cabin|watchtower, say: "{it} [is stacked|is drying] {near}"}
    - {thing: stump, near: pine_tree|birch_tree|woodpile, say: "{it} [is rotting|has been left] {near}"}
    - {thing: mushroom, count: [4, 7], around: stump, paint: brown|white, say: "{it} [have come up|grow] {around}"}
    - {thing: deer, count: [2, 4], near: pine_tree|birch_tree, say: "{it} [browse|are grazing] {near}"}

street:
  places: a village high street|a quiet suburban street|a small town's main street|a roadside village
  packs: village|nature|industrial|interior|farm
  sizes: [70, 80]
  lights: dawn|day|overcast|dusk|night
  grounds: grass|grass|snow
  absent: truck|traffic_cone|church|flagpole
  features:
    - {thing: road, form: strip, always: true,
       say: "[{it} runs straight through|{it} crosses from one side to the other]"}
    - {thing: townhouse|cottage, count: [4, 6], in_a_row: true, facing: road, paint: yellow|blue|pink, always: true,
       say: "[{it} stand {in_a_row}, {facing}|{in_a_row} along one side are {it}, their fronts to the road]"}
    - {thing: shop|inn, near: road, facing: road, paint: green|red|white, always: true,
       say: "[{it} stands {near} and faces it|{it} fronts directly on to the road]"}
    - {thing: bus|van, on: road, near: shop|inn, paint: red|green|blue,
       say: "{it} [has stopped|has pulled up] {on}, {near}"}
    - {thing: car, count: [3, 4], on: road, in_a_row: true, paint: black|white|blue|yellow,
       say: "{it} [queue|are waiting] {on}, {in_a_row}"}
    - {thing: street_lamp, count: [4, 6], in_a_row: true, near: road, say: "{it} stand {in_a_row} {near}"}
    - {thing: bench, near: street_lamp, facing: road, paint: green|black,
       say: "{it} [stands|has been put] {near}, {facing}"}
    - {thing: woman|man, near: bench|bus|van, say: "{it} [is waiting|stands] {near}"}
    - {thing: dog|child, near: woman|man, say: "{it} [stands|stays] {near}"}
    - {thing: round_table, near: shop|inn, say: "{it} has been [set out|carried outside and put] {near}"}
    - {thing: chair, count: [4, 4], around: round_table, facing: round_table, paint: red|white|green,
       say: "{it} stand {around}, [facing it|all turned to it]"}
    - {thing: mug|plate, count: [2, 3], on: round_table,
       say: "{it} [have not been cleared from|are still on] {on_thing}"}
    - {thing: picket_fence|hedge, form: pen, near: townhouse|cottage,
       say: "{it} [encloses|goes all round] a garden {near}"}
    - {thing: swing|cherry_tree, inside: picket_fence|hedge, always: true,
       say: "[{inside} is {it}|{it} stands {inside}]"}
    - {thing: bicycle, count: [2, 3], near: shop|inn, paint: red|green|black,
       say: "{it} [are parked|have been left] {near}"}

beach:
  places: a holiday beach|a quiet bathing beach|a seaside resort's beach|a sandy bay
  packs: harbour|village|nature|farm
  sizes: [56, 60, 70]
  lights: day|day|overcast|dusk
  grounds: sand
  absent: car|cargo_ship|tugboat|tent
  features:
    - {thing: sea, form: shore, always: true, say: "[the sea lies along one side|on one side is the sea]"}
    - {thing: beach_hut, count: [4, 7], in_a_row: true, facing: sea, paint: pink|yellow|green|red, always: true,
       say: "[{it} stand {in_a_row}, {facing}|{in_a_row}, {it} look out to sea]"}
    - {thing: parasol, between: [beach_hut, sea], paint: red|blue|white,
       say: "{it} [has been put up|is open] {between}"}
    - {thing: deckchair, count: [2, 3], near: parasol, facing: sea, paint: blue|green|yellow,
       say: "{it} [are set out|stand] {near}, {facing}"}
    - {thing: child, count: [2, 3], near: deckchair, say: "{it} [play|are digging] {near}"}
    - {thing: sailing_boat, on: sea, paint: red|white|yellow, say: "{it} [is out|lies at anchor] {on}"}
    - {thing: seagull, count: [4, 6], on: sea, around: sailing_boat, say: "{it} float on the water {around}"}
    - {thing: buoy, count: [3, 6], on: sea, in_a_row: true, paint: yellow|orange,
       say: "{it} float {in_a_row} to mark [the bathing area|the deep water]"}
    - {thing: canoe|rowing_boat, on: sea, near: buoy|sailing_boat, paint: yellow|green|blue,
       say: "{it} [drifts|is afloat] {near}"}
    - {thing: watchtower, near: sea, paint: red|white, say: "[the lifeguards have {it}|{it} stands] {near}"}
    - {thing: flagpole, near: watchtower, paint: yellow|green, say: "[{near} is {it}|{it} stands {near}]"}
    - {thing: market_stall, near: beach_hut, paint: blue|pink|white, say: "{it} sells [ices|drinks] {near}"}
    - {thing: picnic_table, near: market_stall, say: "[there is {it}|{it} stands] {near}"}
    - {thing: dog, near: picnic_table|child, paint: black|white, say: "{it} [waits hopefully|noses about] {near}"}
    - {thing: campfire, far_from: beach_hut, say: "[someone has lit {it}|{it} burns] {far_from}"}
    - {thing: log, count: [4, 4], around: campfire, say: "{it} [lie as seats|have been dragged] {around}"}

railhead:
  places: a railway goods yard|a freight depot on a branch line|a rail freight terminal
  packs: industrial|village|farm
  sizes: [90, 100]
  lights: dawn|day|overcast|dusk|night
  grounds: concrete|dirt|snow
  absent: bus|car|chimney|excavator
  features:
    - {thing: railway_track, form: strip, always: true, say: "{it} [runs straight across|crosses from end to end]"}
    - {thing: freight_wagon, count: [3, 5], inside: railway_track, in_a_row: true, paint: blue|green|grey, always: true,
       say: "{it} [stand|wait] on the track, {in_a_row}"}
    - {thing: locomotive, inside: railway_track, near: freight_wagon, paint: black|red|blue,
       say: "{it} [is on the rails|has come up the line and stopped] {near}"}
    - {thing: warehouse|factory, facing: railway_track, always: true,
       say: "[{it} faces the line|{it} has been built facing {facing_thing}]"}
    - {thing: forklift, between: [warehouse|factory, railway_track], paint: yellow|red|green,
       say: "{it} [is working|has paused] {between}"}
    - {thing: pallet, count: [3, 4], near: forklift, say: "{it} [lie|have been put down] {near}"}
    - {thing: crate|sack|oil_drum, count: [2, 3], on: pallet, say: "{it} [are waiting|stand ready] {on}"}
    - {thing: shipping_container, count: [3, 6], in_a_row: true, paint: blue|green|red|white,
       say: "{it} [are lined up|have been set down] {in_a_row}"}
    - {thing: truck, near: shipping_container|warehouse|factory, paint: white|red|yellow,
       say: "{it} [is parked|waits] {near}"}
    - {thing: worker, count: [2, 3], near: truck|locomotive, say: "{it} [are talking|check their lists] {near}"}
    - {thing: water_tower, near: railway_track, say: "[{it} stands {near}|{near} rises {it}]"}
    - {thing: storage_tank, far_from: railway_track, paint: green|grey|blue, say: "fuel is kept in {it}, {far_from}"}
    - {thing: concrete_barrier|traffic_cone, count: [6, 8], around: storage_tank,
       say: "{it} [stand|have been placed] {around}"}
    - {thing: security_fence, form: pen, near: warehouse|factory, say: "{it} [encloses|shuts in] a small yard {near}"}
    - {thing: generator|van, inside: security_fence, paint: red|yellow|blue, always: true,
       say: "{it} [is kept|is locked] {inside}"}

kitchen:
  places: a family kitchen|a farmhouse kitchen|a kitchen with room to dine|a holiday cottage's kitchen
  packs: interior|farm
  sizes: [10, 11]
  lights: dawn|day|overcast|dusk
  grounds: wood|stone
  absent: television|sofa|computer|rug
  features:
    - {thing: wall, form: corner, always: true,
       say: "[the ceiling and two of the walls are left off|it has two walls and no ceiling, so that we can see in]"}
    - {thing: kitchen_counter, count: [3, 4], against: wall, in_a_row: true, paint: white|green|blue|grey, always: true,
       say: "[{it} run along a wall {in_a_row}|against one wall, {it} stand {in_a_row}]"}
    - {thing: stove, near: kitchen_counter, paint: black|red, always: true, say: "[{it} stands {near}|{near} is {it}]"}
    - {thing: dining_table|round_table, always: true,
       say: "[meals are eaten at {it}|{it} stands out in the room|there is {it}]"}
    - {thing: chair|stool, count: [4, 6], around: dining_table|round_table, paint: red|yellow|white|blue, always: true,
       say: "[{it} are drawn up {around}|{around_thing} has {it} round it]"}
    - {thing: plate, count: [2, 4], on: dining_table|round_table, paint: white|yellow,
       say: "[{on_thing} is laid with {it}|{it} are set {on}]"}
    - {thing: vase, on: dining_table|round_table, paint: white|green|red,
       say: "{it} [brightens the top of|stands on] {on_thing}"}
    - {thing: sink, against: wall, say: "{it} [is fitted against|backs on to] a wall"}
    - {thing: fridge, near: stove|sink, paint: red|blue|grey, say: "[{near} hums {it}|{it} stands {near}]"}
    - {thing: mug, count: [2, 4], on: kitchen_counter, paint: blue|white|green,
       say: "{it} [are drying|have been left] {on}"}
    - {thing: pumpkin|books, on: kitchen_counter, say: "[{it} sits {on}|{on} is {it}]"}
    - {thing: cat, near: fridge|stove, facing: fridge|stove, paint: black|white|grey,
       say: "{it} waits {near}, {facing}"}
    - {thing: dog, between: [dining_table|round_table, stove], say: "{it} [is in the way|hopes for scraps] {between}"}
    - {thing: sack|milk_churn, count: [2, 2], near: fridge|sink,
       say: "{it} [have been brought in and left|stand] {near}"}
    - {thing: potted_plant, near: sink, say: "{it} [thrives|stands] {near}"}

riverside:
  places: a riverside hamlet|a mill by a river|a river crossing in farming country
  packs: village|farm|nature|harbour
  sizes: [70, 80]
  lights: dawn|day|overcast|dusk
  grounds: grass
  absent: car|tractor|street_lamp|bus
  features:
    - {thing: river, form: strip, always: true,
       say: "[the river runs from one side to the other|the river flows straight through]"}
    - {thing: bridge, inside: river, always: true,
       say: "[{it} crosses the river|{it} spans the water|the way over is {it}]"}
    - {thing: windmill|inn, near: river, always: true, say: "[{it} stands on the bank, {near}|{near} stands {it}]"}
    - {thing: cottage, count: [3, 4], in_a_row: true, facing: river, paint: pink|yellow|blue,
       say: "{it} [stand|sit] {in_a_row}, {facing}"}
    - {thing: cart, between: [bridge, windmill|inn], paint: red|blue|green,
       say: "{it} [has halted|is on its way] {between}"}
    - {thing: sack|barrel, count: [2, 4], on: cart, say: "[{on_thing} is carrying {it}|{it} ride {on}]"}
    - {thing: horse, near: cart, paint: white|black|grey, say: "{it} [rests|has been unhitched] {near}"}
    - {thing: duck, count: [3, 6], on: river, near: bridge, paint: white|brown, say: "{it} [swim|dabble] {on}, {near}"}
    - {thing: rowing_boat|canoe, on: river, paint: green|blue|white, say: "{it} [drifts|floats] {on}"}
    - {thing: child|man, near: river, facing: rowing_boat|canoe, say: "{it} stands {near}, {facing}"}
    - {thing: birch_tree, count: [4, 7], in_a_row: true, near: river, say: "{it} grow {in_a_row} {near}"}
    - {thing: well, near: cottage, say: "[water is drawn from {it}|there is {it}] {near}"}
    - {thing: flowers, count: [4, 6], around: well, paint: yellow|white|purple,
       say: "{it} [bloom|have been planted] {around}"}
    - {thing: hedge|fence, form: pen, near: cottage|windmill|inn,
       say: "{it} [encloses|goes right round] a small pasture {near}"}
    - {thing: cow|sheep|goat, count: [2, 5], inside: hedge|fence, always: true,
       say: "{it} [graze|are feeding] {inside}"}

park:
  places: a town park|a public garden|a village recreation ground|the gardens of a country hotel
  packs: village|nature|interior|farm
  sizes: [50, 56, 60]
  lights: day|day|overcast|dusk
  grounds: grass
  absent: car|bicycle|market_stall|tent
  features:
    - {thing: pond, always: true, say: "[its pride is {it}|it is laid out round {it}|{it} lies in the open]"}
    - {thing: gazebo, near: pond, paint: green|blue|red, always: true, say: "[{it} stands {near}|{near} is {it}]"}
    - {thing: duck|lily_pad, count: [3, 6], on: pond, say: "{it} [float|drift] {on}"}
    - {thing: bench, count: [4, 5], around: pond, facing: pond, paint: green|white|black,
       say: "{it} are [spaced|set] {around}, [facing the water|each facing it]"}
    - {thing: piano, inside: gazebo, paint: white|brown,
       say: "[for a concert, {it} has been carried into {inside_thing}|{it} waits {inside}]"}
    - {thing: chair, count: [4, 6], in_a_row: true, facing: gazebo, paint: white|red,
       say: "{it} [have been put out|stand] {in_a_row}, {facing}"}
    - {thing: hedge|picket_fence, form: pen, far_from: pond,
       say: "{far_from}, {it} [encloses|runs all round] a playground"}
    - {thing: swing, inside: hedge|picket_fence, paint: blue|yellow|green, always: true,
       say: "[{inside} is {it}|{it} stands {inside}]"}
    - {thing: child, count: [2, 4], inside: hedge|picket_fence, near: swing,
       say: "{it} [play|wait their turn] {inside}, {near}"}
    - {thing: dog, near: hedge|picket_fence, outside: hedge|picket_fence, paint: black|white,
       say: "{it} has to wait {near}, on the outside"}
    - {thing: oak_tree|cherry_tree, near: gazebo, say: "{it} [spreads its branches|grows] {near}"}
    - {thing: picnic_table, near: oak_tree|cherry_tree, say: "{it} [has been placed|stands] {near}"}
    - {thing: plate|mug, count: [2, 4], on: picnic_table, paint: white|yellow,
       say: "{it} [are laid out|have been left] {on}"}
    - {thing: statue, facing: pond, say: "[further on is {it}, {facing}|{it} faces {facing_thing}]"}
    - {thing: planter|flowers, count: [4, 8], around: statue, paint: yellow|purple|white,
       say: "{it} [are arranged|make a display] {around}"}

oasis:
  places: a desert oasis|a watering place in the desert|a travellers' halt in the desert
  packs: nature|farm|village
  sizes: [56, 60, 70]
  lights: dawn|day|dusk|night
  grounds: sand
  absent: car|oak_tree|cottage|road
  features:
    - {thing: pond, always: true, say: "[the only open water is {it}|a spring feeds {it}|life here depends on {it}]"}
    - {thing: palm_tree, count: [4, 6], around: pond, always: true,
       say: "[{it} grow {around}|{around_thing} is ringed by {it}]"}
    - {thing: campfire, far_from: pond, always: true, say: "[the travellers have lit {it}|{it} burns] {far_from}"}
    - {thing: tent, count: [3, 5], around: campfire, facing: campfire, paint: white|black|red|beige,
       say: "{it} stand {around} and [open towards it|face it]"}
    - {thing: cart, between: [pond, campfire], paint: blue|red, say: "{it} [has been left|stands] {between}"}
    - {thing: barrel|sack|crate, count: [2, 4], on: cart,
       say: "[{it} of stores are {on}|{on_thing} is laden with {it}]"}
    - {thing: horse, count: [2, 3], near: pond, facing: pond, paint: white|black|grey,
       say: "{it} [stand|have come to drink] {near}, facing the water"}
    - {thing: man|woman, near: horse|cart, say: "{it} [keeps watch|is busy] {near}"}
    - {thing: fence, form: pen, near: tent, say: "{it} has been put up as a closed pen {near}"}
    - {thing: goat|sheep, count: [3, 6], inside: fence, paint: black|brown, always: true,
       say: "{it} [are penned|huddle] {inside}"}
    - {thing: dog, near: fence, outside: fence, say: "{it} [stands guard|prowls] {near}, on the outside"}
    - {thing: cactus, count: [5, 9], far_from: pond, say: "{it} [survive|grow in the dry land] {far_from}"}
    - {thing: boulder, near: cactus, paint: orange|red|brown, say: "{it} lies {near}"}
    - {thing: fox|rabbit, near: boulder, say: "{it} [shelters|hides] {near}"}

study:
  places: a small office|a study|a shared workroom|a writer's workroom
  packs: interior|village|farm
  sizes: [10, 11]
  lights: dawn|day|overcast|dusk
  grounds: wood|concrete
  absent: television|piano|bed|fireplace
  features:
    - {thing: wall, form: corner, always: true,
       say: "[it is cut away to two walls, with no ceiling|we see it without its ceiling, and with two walls only]"}
    - {thing: desk, against: wall, paint: white|black|grey, always: true,
       say: "[{it} stands against a wall|{it} has been pushed up against a wall]"}
    - {thing: office_chair, near: desk, facing: desk, paint: black|red|green, always: true,
       say: "{it} [is drawn up to|stands right by] {near_thing}, facing it"}
    - {thing: computer, on: desk, say: "[{it} is open {on}|{on} sits {it}]"}
    - {thing: table_lamp|mug, on: desk, paint: green|yellow|blue, say: "[{on_thing} has {it} on it|{it} stands {on}]"}
    - {thing: bookcase, count: [3, 5], against: wall, in_a_row: true, paint: white|black,
       say: "{it} stand against a wall, {in_a_row}"}
    - {thing: sofa, facing: bookcase|desk, paint: blue|brown|grey,
       say: "[visitors have {it}, {facing}|{it} faces {facing_thing}]"}
    - {thing: coffee_table, near: sofa, say: "[{it} stands {near}|{near} is {it}]"}
    - {thing: books, count: [2, 3], on: coffee_table|round_table, say: "{it} [lie|wait to be read] {on}"}
    - {thing: floor_lamp, near: sofa, say: "{it} [has been put|stands] {near}"}
    - {thing: round_table, say: "[meetings are held at {it}|{it} is kept for meetings]"}
    - {thing: stool, count: [4, 5], around: round_table, paint: red|yellow|black, always: true,
       say: "{it} [stand|are set] {around}"}
    - {thing: man|woman, between: [desk, round_table|sofa], say: "{it} [has paused|stands thinking] {between}"}
    - {thing: rug, near: office_chair, paint: blue|green|grey, say: "{it} lies {near}"}
    - {thing: dog|cat, on: rug, say: "{it} [has settled|waits] {on}"}
    - {thing: potted_plant, count: [2, 3], near: bookcase, say: "{it} [stand|grow] {near}"}
