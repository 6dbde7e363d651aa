# What the generator draws on. `landmarks` are large and come singly, `groups` come in numbers, `movers` can be
# penned in, and each of `loads` is a small thing and what can carry it. No asset has two roles in one setting.

village:
  places: [a village green, a market town, a hamlet at a crossroads, an old town square, a village fair]
  packs: [village, nature, farm]
  sizes: [60, 70, 80]
  grounds: [grass, snow, stone]
  landmarks: [church, inn, clock_tower, windmill, fountain, statue, well, gazebo, shop]
  groups: [cottage, townhouse, market_stall, bench, street_lamp, cherry_tree, oak_tree, planter, bicycle, flagpole]
  movers: [child, dog, goat, horse]
  barriers: [picket_fence, hedge, stone_wall]
  loads: [[barrel, cart], [pumpkin, picnic_table], [cat, crate]]
  absent: [car, bus, tractor]

farm:
  places: [a dairy farm, a smallholding, a hill farm, a country estate's home farm, a show farm]
  packs: [farm, village, nature]
  sizes: [60, 70, 90]
  grounds: [grass, dirt, snow]
  landmarks: [barn, farmhouse, stable, windpump, windmill, greenhouse, well, shed]
  groups: [silo, apple_tree, haystack, beehive, tractor, scarecrow, sunflower, wheelbarrow, trough, chicken_coop]
  movers: [cow, sheep, pig, goat, horse, chicken]
  barriers: [wooden_fence, stone_wall, hedge]
  loads: [[sack, cart], [milk_churn, cart], [pumpkin, hay_bale], [cat, woodpile]]
  absent: [car, street_lamp, bus]

harbour:
  places: [a fishing village, a small marina, a seaside resort, a boatyard, an island landing]
  packs: [harbour, village, nature]
  sizes: [80, 100]
  grounds: [sand, stone, grass]
  landmarks: [lighthouse, boathouse, inn, fishing_hut, harbour_crane, statue, shop]
  groups: [beach_hut, cottage, deckchair, parasol, net_rack, palm_tree, flagpole, bollard, bench]
  movers: [sailor, child, seagull]
  barriers: [picket_fence, stone_wall]
  loads: [[lobster_pot, pier], [barrel, quay], [fish_crate, pier]]
  water: sea
  afloat: [rowing_boat, sailing_boat, fishing_boat, tugboat, buoy, canoe]
  absent: [cargo_ship, car, bus]

industrial:
  places: [a freight depot, a chemical works, a power station, a builders' yard, an industrial estate]
  packs: [industrial, village]
  sizes: [100, 120, 140]
  grounds: [concrete, dirt, snow]
  landmarks: [warehouse, factory, office, water_tower, chimney, site_cabin]
  groups: [storage_tank, truck, van, floodlight, solar_panel, skip, traffic_cone, pylon, excavator]
  movers: [worker, forklift, generator]
  barriers: [security_fence, concrete_barrier]
  loads: [[oil_drum, pallet], [crate, conveyor], [barrel, shipping_container]]
  absent: [cottage, church, child]

interior:
  places: [a studio flat, a reading room, a small cafe, a shared office, a hotel lounge]
  frame: ', shown without its ceiling'
  packs: [interior, farm]
  sizes: [12, 14, 16]
  grounds: [wood, stone, concrete]
  landmarks: [fireplace, piano, sofa, dining_table, television]
  groups: [armchair, stool, bookcase, potted_plant, floor_lamp, office_chair]
  movers: [cat, dog]
  loads: [[mug, coffee_table], [computer, desk], [vase, round_table], [books, desk], [table_lamp, chest_of_drawers]]
  absent: [bathtub, toilet, stove]

wilderness:
  places: [a forest camp, a nature reserve, a ranger's outpost, a hunters' retreat, a remote valley]
  packs: [nature, harbour, farm, village]
  sizes: [70, 80, 100]
  grounds: [grass, snow, dirt]
  landmarks: [log_cabin, watchtower, campfire, dead_tree, shed, signpost]
  groups: [pine_tree, birch_tree, oak_tree, tent, boulder, standing_stone, bush, beehive]
  movers: [deer, rabbit, fox, horse]
  barriers: [wooden_fence, stone_wall]
  loads: [[mushroom, stump], [sack, cart], [crate, picnic_table]]
  water: lake
  afloat: [canoe, duck, rowing_boat, lily_pad]
  absent: [car, street_lamp, road]
