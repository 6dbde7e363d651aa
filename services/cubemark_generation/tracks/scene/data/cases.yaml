# scene-research. A change to a case makes it a new task, which earlier samples do not answer.
# Agents see only the description, so every requirement must follow from it.

- id: market-square
  description: >-
    Market day in a small town. A fountain stands on a paved square, with four benches around it that face the water.
    Four market stalls make a row along one side, two of them blue, with crates and barrels close by. A church, an inn,
    a clock tower and at least four houses look on to the square. Street lamps and cherry trees line its edges, and a
    dozen or more people have come out in the daylight.
  packs: [village, nature]
  size_m: 64
  requirements:
    - {light: day}
    - {judge: The place reads as the busy market square of a small town., family: identity}
    - {thing: market_stall, count: 4}
    - {thing: bench, count: 4}
    - {thing: church}
    - {thing: inn}
    - {thing: clock_tower}
    - {thing: house, count: 4+}
    - {thing: street_lamp, count: 2+}
    - {thing: cherry_tree, count: 2+}
    - {thing: person, count: 12+}
    - {thing: market_stall, colour: blue, count: 2}
    - {thing: fountain, on: plaza}
    - {thing: bench, around: fountain, facing: fountain, count: 4}
    - {thing: market_stall, in_a_row: true, count: 4}
    - {thing: [crate, barrel], near: market_stall, count: 4+}
    - {thing: house, facing: plaza, count: 4+}

- id: harvest-farm
  description: >-
    A family farm at dusk, at the end of the harvest. A red barn with a silo beside it and a farmhouse share a yard,
    where a blue tractor has been left near a cart that carries at least two hay bales. Six sheep are shut in a fenced
    pen. A scarecrow stands in a wheat field, five apple trees grow in a row, and a few chickens scratch about near
    their coop.
  packs: [farm, village, nature]
  size_m: 60
  requirements:
    - {light: dusk}
    - {judge: The place reads as a working family farm., family: identity}
    - {thing: farmhouse}
    - {thing: sheep, count: 6}
    - {thing: apple_tree, count: 5}
    - {thing: chicken, count: 2-5}
    - {thing: hay_bale, count: 2+}
    - {thing: barn, colour: red}
    - {thing: tractor, colour: blue}
    - {thing: silo, near: barn}
    - {thing: tractor, near: cart}
    - {thing: hay_bale, on: cart, count: 2+}
    - {thing: sheep, inside: fence, count: all}
    - {thing: scarecrow, inside: wheat_field}
    - {thing: apple_tree, in_a_row: true, count: 5}
    - {thing: chicken, near: chicken_coop, count: 2+}

- id: fishing-harbour
  description: >-
    A fishing harbour at dawn. A wooden pier reaches into the sea between two fishing boats, one of them green, and
    three rowing boats are afloat nearby. A sailor and at least four fish crates are on the pier. A lighthouse watches
    from among boulders. On the shore, five cottages stand in a row and face the water, with nets hung out to dry and
    lobster pots beside them.
  packs: [harbour, village, nature]
  size_m: 70
  requirements:
    - {light: dawn}
    - {judge: 'The place reads as a small fishing harbour, with a clear shoreline.', family: identity}
    - {thing: fishing_boat, count: 2}
    - {thing: rowing_boat, count: 3}
    - {thing: cottage, count: 5}
    - {thing: lighthouse}
    - {thing: net_rack}
    - {thing: fish_crate, count: 4+}
    - {thing: fishing_boat, colour: green, count: 1}
    - {thing: boat, on: sea, count: 5+}
    - {thing: pier, between: [fishing_boat, fishing_boat]}
    - {thing: sailor, on: pier}
    - {thing: fish_crate, on: pier, count: 4+}
    - {thing: boulder, near: lighthouse, count: 2+}
    - {thing: cottage, in_a_row: true, facing: sea, count: 5}
    - {thing: lobster_pot, near: [net_rack, cottage], count: 2+}

- id: lakeside-camp
  description: >-
    A camp in a forest clearing at dusk. Three tents, one yellow, one blue and one red, are pitched around a campfire
    and open towards it. Logs lie near the fire as seats, and two or more campers are up. Two canoes float on the lake,
    which has reeds at its edge. At least twenty pines close in the clearing, and a deer keeps ten metres or more away
    from the fire. There are no buildings.
  packs: [nature, harbour, village]
  size_m: 56
  requirements:
    - {light: dusk}
    - {judge: The place reads as a campsite in a forest clearing by a lake., family: identity}
    - {thing: tent, count: 3}
    - {thing: canoe, count: 2}
    - {thing: pine_tree, count: 20+}
    - {thing: person, count: 2+}
    - {thing: deer}
    - {thing: building, count: none}
    - {thing: tent, colour: yellow}
    - {thing: tent, colour: blue}
    - {thing: tent, colour: red}
    - {thing: tent, around: campfire, facing: campfire, distance: 10, count: 3}
    - {thing: log, near: campfire, count: 2+}
    - {thing: canoe, on: lake, count: 2}
    - {thing: reeds, near: lake}
    - {thing: deer, far_from: campfire, distance: 9}

- id: living-room
  description: >-
    A living room by day, with no ceiling and with walls on two sides only, so that we can look in. A blue sofa faces
    the fireplace across a coffee table, which stands on a rug and holds books and a mug. Two yellow armchairs face the
    table too. A painting hangs on a wall, and there are two bookcases and a floor lamp. At the other end, four dining
    chairs stand around a round table with a vase on it.
  packs: [interior]
  size_m: 12
  requirements:
    - {light: day}
    - {judge: The place reads as a comfortable living room with a dining corner., family: identity}
    - {thing: armchair, count: 2}
    - {thing: bookcase, count: 2}
    - {thing: dining_chair, count: 4}
    - {thing: floor_lamp}
    - {thing: wall, count: 2+}
    - {thing: painting}
    - {thing: sofa, colour: blue}
    - {thing: armchair, colour: yellow, count: 2}
    - {thing: sofa, facing: fireplace}
    - {thing: coffee_table, between: [sofa, fireplace]}
    - {thing: coffee_table, on: rug}
    - {thing: books, on: coffee_table}
    - {thing: mug, on: coffee_table}
    - {thing: armchair, facing: coffee_table, count: 2}
    - {thing: dining_chair, around: round_table, count: 4}
    - {thing: vase, on: round_table}

- id: container-port
  description: >-
    A container port under a grey sky, on concrete. A cargo ship lies in the sea alongside a quay, with a red tugboat
    near it. Three harbour cranes stand in a row on the quay, facing the ship. Behind them are at least twenty shipping
    containers, of which four or more are blue and four or more green, and at least six are stacked on others. Two
    trucks wait near a warehouse, and floodlights stand over the yard.
  packs: [harbour, industrial]
  size_m: 140
  requirements:
    - {light: overcast}
    - {ground: concrete}
    - {judge: The place reads as a working container port., family: identity}
    - {thing: harbour_crane, count: 3}
    - {thing: shipping_container, count: 20+}
    - {thing: truck, count: 2}
    - {thing: warehouse}
    - {thing: floodlight, count: 2+}
    - {thing: tugboat, colour: red}
    - {thing: shipping_container, colour: blue, count: 4+}
    - {thing: shipping_container, colour: green, count: 4+}
    - {thing: cargo_ship, on: sea, near: quay}
    - {thing: tugboat, near: cargo_ship, distance: 15}
    - {thing: harbour_crane, on: quay, count: 3}
    - {thing: harbour_crane, in_a_row: true, facing: cargo_ship, count: 3}
    - {thing: shipping_container, on: shipping_container, count: 6+}
    - {thing: truck, near: warehouse, count: 2}

- id: classroom
  description: >-
    A village classroom with a wooden floor and no ceiling, on a grey day. Nine desks are set out in three rows of
    three, each with a green chair that faces the blackboard on the wall. The teacher, a woman, stands between the
    desks and the blackboard. At least five desks have books on them. There is a clock, a piano and a potted plant, and
    four children have arrived. The school has no computers.
  packs: [interior, village]
  size_m: 16
  requirements:
    - {light: overcast}
    - {judge: The place reads as a classroom with a wooden floor., family: identity}
    - {thing: desk, count: 9}
    - {thing: child, count: 4}
    - {thing: wall_clock}
    - {thing: piano}
    - {thing: potted_plant}
    - {thing: computer, count: none}
    - {thing: chair, colour: green, count: 9+}
    - {thing: desk, in_a_row: true, count: 3}
    - {thing: chair, near: desk, count: 9+}
    - {thing: chair, facing: blackboard, distance: 14, count: 9+}
    - {thing: woman, between: [desk, blackboard]}
    - {thing: books, on: desk, count: 5+}

- id: stone-circle
  description: >-
    An ancient circle on a grassy moor at night. Twelve standing stones, all grey but for a single white one, ring a
    campfire at no more than twelve metres from it. Three dead trees stand well away, fifteen metres or more from the
    fire, and a fox lurks near one of them. Rocks and tall grass are scattered over the moor. No other
    tree grows here.
  packs: [nature]
  size_m: 50
  requirements:
    - {light: night}
    - {ground: grass}
    - {judge: The place reads as an ancient stone circle on a lonely moor., family: identity}
    - {thing: standing_stone, count: 12}
    - {thing: dead_tree, count: 3}
    - {thing: tall_grass, count: 3+}
    - {thing: [deciduous_tree, conifer, palm], count: none}
    - {thing: standing_stone, colour: white, count: 1}
    - {thing: standing_stone, colour: grey, count: 11}
    - {thing: standing_stone, around: campfire, distance: 12, count: 12}
    - {thing: dead_tree, far_from: campfire, distance: 12, count: 3}
    - {thing: fox, near: dead_tree}

- id: building-site
  description: >-
    An office block is going up on a site of bare earth, by day. At least four sections of scaffolding stand against
    it, and a red tower crane rises beside it. A security fence runs all the way round the site, enclosing an
    excavator, a green site cabin and five workers. The excavator faces a skip. Three pallets each carry an oil drum,
    and six traffic cones make a line.
  packs: [industrial, village]
  size_m: 70
  requirements:
    - {light: day}
    - {ground: dirt}
    - {judge: The place reads as an active building site., family: identity}
    - {thing: office}
    - {thing: worker, count: 5}
    - {thing: pallet, count: 3}
    - {thing: traffic_cone, count: 6}
    - {thing: tower_crane, colour: red}
    - {thing: site_cabin, colour: green}
    - {thing: scaffold, near: office, distance: 2, count: 4+}
    - {thing: tower_crane, near: office}
    - {thing: worker, inside: security_fence, count: 5}
    - {thing: [excavator, site_cabin], inside: security_fence, count: 2+}
    - {thing: excavator, facing: skip}
    - {thing: oil_drum, on: pallet, count: 3}
    - {thing: traffic_cone, in_a_row: true, count: 6}

- id: seaside-afternoon
  description: >-
    A sunny afternoon on the sand. Six beach huts stand in a row and face the sea: two pink, two yellow and two blue.
    Between the huts and the water are eight deckchairs, all turned to the sea, and four parasols, each beside a
    deckchair. Two sailing boats and three buoys are out on the water. There are palm trees, and at least three
    children at play.
  packs: [harbour, village, nature]
  size_m: 70
  requirements:
    - {light: day}
    - {judge: The place reads as a sandy holiday beach., family: identity}
    - {thing: beach_hut, count: 6}
    - {thing: deckchair, count: 8}
    - {thing: parasol, count: 4}
    - {thing: palm_tree, count: 2+}
    - {thing: child, count: 3+}
    - {thing: beach_hut, colour: pink, count: 2}
    - {thing: beach_hut, colour: yellow, count: 2}
    - {thing: beach_hut, colour: blue, count: 2}
    - {thing: beach_hut, in_a_row: true, facing: sea, distance: 50, count: 6}
    - {thing: deckchair, between: [beach_hut, sea], count: 8}
    - {thing: deckchair, facing: sea, distance: 50, count: 8}
    - {thing: parasol, near: deckchair, count: 4}
    - {thing: sailing_boat, on: sea, count: 2}
    - {thing: buoy, on: sea, count: 3}

- id: winter-churchyard
  description: >-
    A country churchyard in the snow, under a heavy sky. A stone wall encloses the church and fifteen gravestones, five
    of which make one straight row. One gravestone is black, and has flowers beside it. A cobbled path leads to the
    church between two street lamps. A woman waits near a bench, and two bare trees stand within the wall.
  packs: [village, nature]
  size_m: 60
  requirements:
    - {ground: snow}
    - {light: overcast}
    - {judge: The place reads as a quiet country churchyard in winter., family: identity}
    - {thing: church, count: 1}
    - {thing: gravestone, count: 15}
    - {thing: street_lamp, count: 2}
    - {thing: dead_tree, count: 2+}
    - {thing: gravestone, colour: black, count: 1}
    - {thing: gravestone, inside: stone_wall, count: 15}
    - {thing: church, inside: stone_wall}
    - {thing: gravestone, in_a_row: true, count: 5+}
    - {thing: gravestone, colour: black, near: flower}
    - {thing: cobbled_path, near: church}
    - {thing: woman, near: bench}
    - {thing: dead_tree, inside: stone_wall, count: 2}

- id: farmhouse-kitchen
  description: >-
    A farmhouse kitchen at dawn, with a tiled floor and no ceiling. Three white counters run along a wall, with a sink
    and a stove next to them and a red fridge at the end. Six chairs stand around the dining table and face it. The
    table is laid with six plates and at least two mugs, and a pumpkin sits on a counter. A cat waits near the stove.
  packs: [interior, farm]
  size_m: 12
  requirements:
    - {light: dawn}
    - {judge: The place reads as a homely kitchen laid for a meal., family: identity}
    - {thing: tiled_floor}
    - {thing: kitchen_counter, count: 3}
    - {thing: chair, count: 6}
    - {thing: plate, count: 6}
    - {thing: kitchen_counter, colour: white, count: 3}
    - {thing: fridge, colour: red}
    - {thing: kitchen_counter, near: wall, distance: 0.5, count: 3}
    - {thing: [sink, stove], near: kitchen_counter, count: 2}
    - {thing: chair, around: dining_table, facing: dining_table, count: 6}
    - {thing: plate, on: dining_table, count: 6}
    - {thing: mug, on: dining_table, count: 2+}
    - {thing: pumpkin, on: kitchen_counter}
    - {thing: cat, near: stove}

- id: goods-yard
  description: >-
    A railway goods yard at dusk. A black locomotive and four freight wagons stand on the track, the wagons in one
    line, and two of them blue. A warehouse faces the track, with a forklift between the two. Eight pallets lie about,
    and at least four crates are on pallets. A water tower stands near the line, and three workers are on shift.
  packs: [industrial, village]
  size_m: 90
  requirements:
    - {light: dusk}
    - {judge: 'The place reads as a railway goods yard, with one unbroken line of track.', family: identity}
    - {thing: freight_wagon, count: 4}
    - {thing: pallet, count: 8}
    - {thing: worker, count: 3}
    - {thing: warehouse}
    - {thing: locomotive, colour: black}
    - {thing: freight_wagon, colour: blue, count: 2}
    - {thing: train, inside: railway_track, count: 5}
    - {thing: freight_wagon, in_a_row: true, count: 4}
    - {thing: warehouse, facing: railway_track}
    - {thing: forklift, between: [warehouse, railway_track]}
    - {thing: crate, on: pallet, count: 4+}
    - {thing: water_tower, near: railway_track}

- id: desert-oasis
  description: >-
    Travellers have stopped at an oasis in a sandy desert, at first light. Seven palms grow around a pond. Two white
    tents face a campfire, and three horses stand by the water. A cart holds two sacks. Out in the dry land, ten metres
    or more from the pond, are at least eight cacti, and boulders of orange stone.
  packs: [nature, farm]
  size_m: 60
  requirements:
    - {ground: sand}
    - {light: dawn}
    - {judge: The place reads as an oasis in a desert., family: identity}
    - {thing: palm_tree, count: 7}
    - {thing: horse, count: 3}
    - {thing: tent, count: 2}
    - {thing: cactus, count: 8+}
    - {thing: tent, colour: white, count: 2}
    - {thing: boulder, colour: orange, count: 2+}
    - {thing: palm_tree, around: pond, count: 7}
    - {thing: tent, facing: campfire, count: 2}
    - {thing: horse, near: pond, count: 3}
    - {thing: sack, on: cart, count: 2}
    - {thing: cactus, far_from: pond, distance: 9, count: 8+}

- id: high-street
  description: >-
    A high street at night. Six townhouses stand in a row on one side of the road and face it; two of them are white.
    Across from them are two shops and an inn, also facing the road. A red bus and three cars are on the road, and
    exactly one of the cars is yellow. Eight street lamps light the way, each close to the kerb, and two bicycles have
    been left near a shop.
  packs: [village]
  size_m: 80
  requirements:
    - {light: night}
    - {judge: 'The place reads as a town''s high street, built up on both sides.', family: identity}
    - {thing: townhouse, count: 6}
    - {thing: shop, count: 2}
    - {thing: car, count: 3}
    - {thing: street_lamp, count: 8}
    - {thing: townhouse, colour: white, count: 2}
    - {thing: bus, colour: red}
    - {thing: car, colour: yellow, count: 1}
    - {thing: townhouse, in_a_row: true, facing: road, count: 6}
    - {thing: [shop, inn], facing: road, count: 3}
    - {thing: road, between: [townhouse, shop]}
    - {thing: [bus, car], on: road, count: 4}
    - {thing: street_lamp, near: road, distance: 3, count: 8}
    - {thing: bicycle, near: shop, count: 2}

- id: twin-bedroom
  description: >-
    Two children share this bedroom, seen at dusk with its ceiling off. Two single beds, one purple and one green, have
    a bedside table between them, with a lamp on it. A chair faces a desk, which has a computer and books on it. There
    is a wardrobe against a wall, a rug, and a wall with a window. There is no television.
  packs: [interior]
  size_m: 10
  requirements:
    - {light: dusk}
    - {judge: The place reads as a bedroom for two children., family: identity}
    - {thing: single_bed, count: 2}
    - {thing: rug}
    - {thing: window_wall}
    - {thing: television, count: none}
    - {thing: single_bed, colour: purple, count: 1}
    - {thing: single_bed, colour: green, count: 1}
    - {thing: bedside_table, between: [single_bed, single_bed]}
    - {thing: table_lamp, on: bedside_table}
    - {thing: chair, facing: desk}
    - {thing: computer, on: desk}
    - {thing: books, on: desk}
    - {thing: wardrobe, near: wall, distance: 0.3}

- id: energy-park
  description: >-
    Clean power on open grassland, on a bright day. Four wind turbines stand in a row. Twelve solar panels are fenced
    in, together with a red generator. Three pylons march off in a line of their own. A blue van is parked by a site
    cabin. Ten sheep graze near the turbines, and not one has got inside the fence. Nothing here has a chimney.
  packs: [industrial, farm, nature]
  size_m: 180
  requirements:
    - {ground: grass}
    - {light: day}
    - {judge: The place reads as a wind and solar farm in open country., family: identity}
    - {thing: wind_turbine, count: 4}
    - {thing: solar_panel, count: 12}
    - {thing: sheep, count: 10}
    - {thing: pylon, count: 3}
    - {thing: [chimney, factory], count: none}
    - {thing: generator, colour: red}
    - {thing: van, colour: blue}
    - {thing: wind_turbine, in_a_row: true, count: 4}
    - {thing: pylon, in_a_row: true, count: 3}
    - {thing: [solar_panel, generator], inside: fence, count: 13}
    - {thing: van, near: site_cabin}
    - {thing: sheep, near: wind_turbine, distance: 20, count: 10}
    - {thing: sheep, inside: fence, count: none}

- id: river-mill
  description: >-
    A river runs through a green valley in the morning's first light, with a windmill on one bank and a hamlet of three
    cottages on the other. A bridge crosses it. One cottage is pink. Five ducks swim on the river. Near the mill stands
    a cart with three sacks on it, and a horse close by. Four cows graze, and at least six birches grow along the
    water.
  packs: [village, farm, nature]
  size_m: 80
  requirements:
    - {light: dawn}
    - {ground: grass}
    - {judge: The place reads as a rural hamlet with a mill by a river., family: identity}
    - {thing: windmill, count: 1}
    - {thing: cottage, count: 3}
    - {thing: duck, count: 5}
    - {thing: cow, count: 4}
    - {thing: cottage, colour: pink, count: 1}
    - {thing: river, between: [windmill, cottage]}
    - {thing: bridge, inside: river}
    - {judge: The bridge spans the river from one bank to the other., family: spatial}
    - {thing: duck, on: river, count: 5}
    - {thing: cart, near: windmill}
    - {thing: sack, on: cart, count: 3}
    - {thing: horse, near: cart}
    - {thing: birch_tree, near: river, count: 6+}

- id: garden-party
  description: >-
    A party in a park on a fine day. A piano has been carried into a white gazebo, and ten chairs face it from outside,
    five of them in one straight row. Three picnic tables each have a red parasol beside them and a plate or more on
    top. A hedge encloses the whole party. At least ten guests have come, a child is near the swing, and there are
    four planters.
  packs: [village, interior, nature]
  size_m: 44
  requirements:
    - {light: day}
    - {judge: The place reads as an outdoor party with music., family: identity}
    - {thing: chair, count: 10}
    - {thing: picnic_table, count: 3}
    - {thing: person, count: 10+}
    - {thing: planter, count: 4}
    - {thing: gazebo, colour: white}
    - {thing: parasol, colour: red, count: 3}
    - {thing: piano, inside: gazebo}
    - {thing: chair, facing: gazebo, count: 10}
    - {thing: chair, in_a_row: true, count: 5+}
    - {thing: picnic_table, near: parasol, count: 3}
    - {thing: plate, on: picnic_table, count: 3+}
    - {thing: [gazebo, picnic_table], inside: hedge, count: 4}
    - {thing: child, near: swing}

- id: factory-town
  description: >-
    A whole mill town on an overcast day. Two factories and three tall chimneys make up the works, with three green
    storage tanks in a row and a pipeline close to them. A river divides the works from the town, and a bridge joins
    them. The town has at least twelve townhouses that face its roads, six or more in a single terrace, as well as a
    church and a shop. No home is within twenty metres of a factory. Two blue trucks are near the works, and oaks
    surround a statue in a little park.
  packs: [industrial, village, nature]
  size_m: 160
  requirements:
    - {light: overcast}
    - {judge: 'The place reads as an industrial town, with distinct works and housing.', family: identity}
    - {thing: factory, count: 2}
    - {thing: chimney, count: 3}
    - {thing: townhouse, count: 12+}
    - {thing: church}
    - {thing: shop}
    - {thing: storage_tank, colour: green, count: 3}
    - {thing: truck, colour: blue, count: 2}
    - {thing: storage_tank, in_a_row: true, count: 3}
    - {thing: pipeline, near: storage_tank}
    - {thing: river, between: [factory, townhouse]}
    - {thing: bridge, inside: river}
    - {thing: townhouse, facing: road, count: 12+}
    - {thing: townhouse, in_a_row: true, count: 6+}
    - {thing: home, far_from: factory, distance: 20, count: all}
    - {thing: truck, near: [factory, chimney, storage_tank], distance: 15, count: 2}
    - {thing: oak_tree, around: statue}
