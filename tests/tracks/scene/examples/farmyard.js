setLight("dusk");
spawn("barn", [0, 16], { tint: "red" });
spawn("cart", [0, 13]);
spawn("crate", [0, 13.6, 0.8]);
spawn("farmer", [0, 4]);
const well = spawn("well", [0, -4]);
for (let i = 0; i < 4; i++) {
  const angle = (i + 0.5) * Math.PI / 2;
  face(spawn("bench", [3 * Math.cos(angle), -4 + 3 * Math.sin(angle)]), well);
  spawn("apple_tree", [-12, 14 - 6 * i], { rotation: 360 * rng() });
}
for (const along of [-3, 0, 3]) {
  for (const side of [-4.5, 4.5]) {
    spawn("fence", [13 + along, 2 + side]);
    spawn("fence", [13 + side, 2 + along], { rotation: 90 });
  }
}
for (const [x, y] of [[11, 0], [14, -1], [13, 2], [15.5, 4], [11, 4.5]]) {
  spawn("sheep", [x, y], { rotation: 360 * rng() });
}
