// A post with a light on it, a cube for a house and a plank for a boat.
box(104, 0, 104, 152, 0, 152, "blue_wool");
box(112, 1, 112, 138, 3, 134, "stone");
box(116, 4, 118, 122, 32, 124, "white_wool");
box(116, 16, 118, 122, 21, 124, "red_wool");
box(117, 33, 119, 121, 36, 123, "yellow_wool");
box(127, 4, 120, 135, 10, 128, "bricks");
box(136, 1, 143, 146, 2, 146, "oak_planks");
box(140, 3, 144, 143, 9, 144, "white_wool");
