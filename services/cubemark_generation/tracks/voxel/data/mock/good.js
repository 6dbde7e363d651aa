// A striped lighthouse on an islet, sized to the grid.
const C = Math.floor(GRID_SIZE / 2);
const SEA = Math.max(7, Math.ceil(GRID_SIZE * 0.075));
const TOP = Math.round(SEA * 1.4);

function ring(y, outer, inner, type) {
  for (let dx = -SEA; dx <= SEA; dx++) {
    for (let dz = -SEA; dz <= SEA; dz++) {
      const distance = Math.hypot(dx, dz);
      if (distance <= outer && distance >= inner) block(C + dx, y, C + dz, type);
    }
  }
}

// Small seeds start with small numbers.
for (let i = 0; i < 8; i++) rng();
const paint = ["red_wool", "blue_wool", "green_wool", "orange_wool", "purple_wool"][Math.floor(rng() * 5)];
const stripe = Math.ceil(TOP / (5 + rng() * 3));

ring(0, SEA + 0.4, SEA * 0.65, "water");
ring(0, SEA * 0.7, SEA * 0.45, "sand");
ring(1, SEA * 0.55, 0, "grass_block");
for (let i = 0; i < SEA; i++) {
  const angle = rng() * 2 * Math.PI, reach = SEA * (0.35 + rng() * 0.15);
  block(C + Math.round(Math.cos(angle) * reach), 2, C + Math.round(Math.sin(angle) * reach), "oak_leaves");
}

for (let y = 2; y < TOP; y++) {
  const radius = SEA * (0.27 - (0.1 * y) / TOP);
  ring(y, radius, radius - 1.5, Math.floor(y / stripe) % 2 ? paint : "white_wool");
}
const lamp = SEA * 0.16, eaves = TOP + 1 + Math.round(lamp * 1.3);
ring(TOP, lamp * 1.7, 0, "gray_wool");
for (let y = TOP + 1; y < eaves; y++) ring(y, lamp, lamp - 1.5, "glowstone");
for (let i = 0; i < lamp + 1; i++) ring(eaves + i, lamp + 1 - i, lamp - 1 - i, paint);
