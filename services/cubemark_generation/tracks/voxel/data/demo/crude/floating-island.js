// A slab with two cubes for trees and a blue strip down one side.
box(116, 94, 116, 140, 99, 140, "stone");
box(108, 100, 108, 148, 105, 148, "dirt");
box(108, 106, 108, 148, 106, 148, "green_wool");
box(130, 86, 149, 134, 106, 149, "blue_wool");
for (const [x, z] of [[117, 130], [138, 118]]) {
  line(x, 107, z, x, 114, z, "oak_log");
  box(x - 3, 115, z - 3, x + 3, 121, z + 3, "oak_leaves");
}
