# The prompts of the voxel suites. Votes belong to a prompt's text, so rewording one makes it a new task.

# The subject alone: the model decides what belongs to it.
- id: astronaut
  stratum: subject
  prompt: An astronaut in a spacesuit
- id: locomotive
  stratum: subject
  prompt: A railway engine from the age of steam
- id: skyscraper
  stratum: subject
  prompt: A city skyscraper
- id: cottage
  stratum: subject
  prompt: A country cottage
- id: fighter-jet
  stratum: subject
  prompt: A jet fighter aircraft
- id: knight
  stratum: subject
  prompt: A knight wearing full plate armour

# A subject with named parts, which have to make one whole.
- id: arcade-cabinet
  stratum: composition
  prompt: >-
    An upright arcade machine in mid-game. Give it a lit sign on top, a recessed screen, a sloping panel with a stick
    and coloured buttons, a coin door, and painted sides.
- id: airship
  stratum: composition
  prompt: >-
    A steampunk airship under way. A timber gondola hangs by ropes from a long ribbed gas bag, with tail fins,
    propellers on outriggers, brass pipework and a smoking funnel.
- id: flying-carrier
  stratum: composition
  prompt: >-
    An aircraft carrier that flies, held up by four great ducted rotors. Show its marked runway, a bridge tower to one
    side with radar, parked planes, and one plane taking off.
- id: treehouse-village
  stratum: composition
  prompt: >-
    A village high in a grove of tall trees. Huts stand on platforms at different levels, joined by sagging rope
    bridges and lit by lanterns, and a ladder reaches the forest floor.
- id: world-tree
  stratum: composition
  prompt: >-
    The tree that holds up the world. Its roots arch over hills and a river, its trunk twists as it climbs, and its
    boughs spread into a vast crown hung with lights. Tiny houses at its foot show the scale.
- id: floating-island
  stratum: composition
  prompt: >-
    An island adrift in the sky. Its rocky underside tapers to a point and trails roots. On top are woods, a ruin and a
    lake that spills over the edge, and smaller rocks float nearby.
- id: sunken-galleon
  stratum: composition
  prompt: >-
    The wreck of a galleon lying tilted on the seabed. Ribs show through a hole in the hull, one mast has snapped, and
    gold spills on to the sand among coral, weed and fish.
- id: phoenix
  stratum: composition
  prompt: >-
    A phoenix taking flight from a burning nest, with a hooked beak, a crest, outspread wings of separate feathers,
    and long tail plumes that curl into flame.
- id: castle
  stratum: composition
  prompt: >-
    A castle ringed by a moat. A lowered drawbridge leads to a gatehouse with a portcullis. Battlemented walls join
    round corner towers, and a tall keep flies a flag above the courtyard.

# Exact numbers, small enough to count by eye.
- id: viaduct
  stratum: counting
  prompt: >-
    A stone viaduct with exactly seven open arches. On it is a train of one engine and exactly four carriages, each
    carriage a different colour.
- id: octopus
  stratum: counting
  prompt: >-
    An octopus with exactly eight curling arms, none touching another beyond the body. Exactly three of the arms each
    hold one glowing lantern.
- id: pagoda
  stratum: counting
  prompt: >-
    A six-sided pagoda with exactly five roofs, each smaller than the one below. One gold bell hangs from each corner
    of the lowest roof, and from no other roof.
- id: ferris-wheel
  stratum: counting
  prompt: >-
    A Ferris wheel with exactly nine spokes and nine evenly spaced cabins, all hanging upright. The cabins go red,
    yellow, blue, in that order, three times round.

# Where things are, relative to each other.
- id: animal-tower
  stratum: position
  prompt: >-
    A bird stands on a cat, the cat on a pig, and the pig on an elephant. The elephant and the cat face one way. The pig
    and the bird face the opposite way.
- id: place-setting
  stratum: position
  prompt: >-
    A table laid for one, with a chair facing it. For someone in the chair, the fork is left of the plate, the knife
    is right of it, and a cup stands beyond the knife. A lit candle is beyond the plate, and a cat sits under the table.
- id: crossings
  stratum: position
  prompt: >-
    A road bridge crosses a river at right angles, and a railway bridge passes diagonally over both. A boat, a red car
    and a train are directly above one another, the boat lowest.
- id: robot-pose
  stratum: position
  prompt: >-
    A robot with a clear face and chest panel balances on its own left foot. Its right hand holds a red ball above its
    head, and its left hand holds a blue cube behind its back.

# Parts that pass through or around each other.
- id: chain
  stratum: interlocking
  prompt: >-
    A hanging chain of five large oval links, each a different colour. Every link passes through its neighbours
    without touching them, and the lowest also passes through the ring of an anchor.
- id: trefoil-knot
  stratum: interlocking
  prompt: >-
    A trefoil knot on a plinth: one thick, closed loop that goes over and under itself by turns at three crossings and
    never touches itself. Its colour changes along its length.
- id: double-stair
  stratum: interlocking
  prompt: >-
    Two spiral staircases, one red and one white, wind twice around the same slim column. They start on opposite sides
    and never meet until both reach the platform at the top.
- id: gears
  stratum: interlocking
  prompt: >-
    Three spoked gearwheels, small, medium and large, in different colours on axles in an open frame. Where two wheels
    meet, the teeth of one sit in the gaps of the other without overlapping them.

# Insides, which can be seen from outside.
- id: dolls-house
  stratum: interior
  prompt: >-
    A doll's house with its front wall removed. Downstairs are a kitchen and a sitting room, and upstairs a bedroom and
    a bathroom, all furnished. A staircase rises through an opening in the upper floor.
- id: ship-in-a-bottle
  stratum: interior
  prompt: >-
    A three-masted sailing ship inside a hollow, corked glass bottle that lies on its side on a wooden stand. No part of
    the ship pokes through the glass.
- id: submarine-cutaway
  stratum: interior
  prompt: >-
    A submarine with one side cut away. From bow to stern it shows a torpedo room, a control room with a periscope,
    bunks, and an engine whose shaft runs to the propeller. Walls with open hatches divide the four rooms.
