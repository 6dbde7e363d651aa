// A shed with a cross for a wheel.
box(104, 0, 106, 150, 0, 150, "green_wool");
box(136, 0, 106, 143, 0, 150, "blue_wool");
box(114, 1, 118, 134, 21, 138, "oak_planks");
box(113, 22, 117, 135, 25, 139, "brown_wool");
box(122, 1, 138, 126, 9, 138, "black_wool");
box(135, 1, 127, 138, 19, 129, "oak_log");
box(135, 9, 119, 138, 11, 137, "oak_log");
