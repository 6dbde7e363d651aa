// Step 1: the sea, the shore and the pier.
setLight("dawn");
spawn("sea", [0, -16], { scale: [1.75, 0.95, 1] });
spawn("beach", [0, 6], { scale: [3.5, 0.8, 1] });
spawn("cobbled_path", [0, 11], { scale: [11, 1, 1] });
for (const y of [0, -10, -20]) spawn("pier", [0, y]);
spawn("lighthouse", [24, -6]);
for (let i = 0; i < 8; i++) {
  spawn("boulder", [24 + 4.6 * Math.cos(i * Math.PI / 4), -6 + 4.6 * Math.sin(i * Math.PI / 4)], {
    rotation: 45 * i + 90,
  });
}
for (const [x, y] of [[25, 1.8], [29, 3], [-29, 2]]) spawn("boulder", [x, y], { rotation: x * 11 });

// Step 2: the village.
["white", "#f0d9a0", "#a9c8dd", "white", "#e8b4a8"].forEach((tint, i) => {
  spawn("cottage", [-20 + 10 * i, 16], { tint });
  spawn("planter", [-22.3 + 10 * i, 12.7]);
  if (i < 4) spawn("street_lamp", [-15 + 10 * i, 12.5]);
});
spawn("boathouse", [-21, 1]);
[[-28, 21], [-16, 25], [-6, 27], [5, 24], [15, 27], [27, 21]].forEach((place, i) => {
  spawn(i % 2 ? "pine_tree" : "oak_tree", place, { rotation: 50 * i, scale: 0.85 });
});

// Step 3: the boats.
spawn("fishing_boat", [-4.2, -16], { tint: "green" });
spawn("fishing_boat", [4.2, -16], { rotation: 180 });
[[-10, -5], [-14, -11], [9, -4]].forEach((place, i) => spawn("rowing_boat", place, { rotation: 50 * i - 20 }));
spawn("sailing_boat", [-21, -23], { rotation: 60 });
for (const place of [[13, -25], [-10, -29], [22, -18]]) spawn("buoy", place);

// Step 4: the morning's catch.
spawn("sailor", [-0.5, -14, 1.2], { rotation: 90 });
for (const [y, z] of [[-12, 0], [-12, 0.25], [-11.3, 0], [-17, 0], [-17.7, 0]]) spawn("fish_crate", [0.8, y, 1.2 + z]);
for (const y of [-6, -22]) spawn("barrel", [-0.9, y, 1.2]);
spawn("seagull", [0.8, -24.3, 1.2], { rotation: 40 });
for (const x of [-10, 7, 13]) {
  spawn("net_rack", [x, 8]);
  for (const dx of [-0.5, 0.5]) spawn("lobster_pot", [x + dx, 7]);
}
spawn("anchor", [3, 8.5]);
spawn("woman", [-4, 7], { rotation: 20 });
spawn("child", [-5, 6.5]);
