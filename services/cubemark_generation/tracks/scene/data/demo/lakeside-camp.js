// Step 1: the lake.
setLight("dusk");
spawn("lake", [8, -11], { scale: [0.9, 0.85, 1] });
spawn("canoe", [3, -7], { rotation: 50 });
spawn("canoe", [10, -11], { rotation: 110, tint: "yellow" });
for (const degrees of [5, 15, 28, 42, 170, 182, 195, 250, 262, 310]) {
  const turn = degrees * Math.PI / 180;
  spawn("reeds", [8 + 12.6 * Math.cos(turn), -11 + 8.8 * Math.sin(turn)], { rotation: degrees });
}
for (const place of [[16, -9], [17.2, -10.5], [15, -7.5], [1, -14], [2.4, -15]]) spawn("lily_pad", place);
for (const place of [[8, -16], [9, -16.6]]) spawn("duck", place, { rotation: 70 });

// Step 2: the camp.
spawn("campfire", [-4, 6], { id: "fire" });
["yellow", "blue", "red"].forEach((tint, i) => {
  const turn = (100 + 120 * i) * Math.PI / 180, seat = turn + Math.PI / 3;
  face(spawn("tent", [-4 + 6 * Math.cos(turn), 6 + 6 * Math.sin(turn)], { tint, scale: 1.2 }), "fire");
  face(spawn("log", [-4 + 2.4 * Math.cos(seat), 6 + 2.4 * Math.sin(seat)], { scale: 0.8 }), "fire");
});
face(spawn("woman", [-4.4, 8.2]), "fire");
face(spawn("man", [-1.8, 5.2], { tint: "green" }), "fire");
spawn("child", [3, 0.5]);
spawn("picnic_table", [4, 9], { rotation: 30 });
spawn("crate", [-7.5, 11.5], { rotation: 15 });

// Step 3: the forest, thinner by the water so that the camp can be seen.
for (let i = 0; i < 36; i++) {
  const turn = (-5 + 7.2 * i) * Math.PI / 180, far = i % 2 ? 24.5 : 19.5;
  const tree = i % 7 === 3 ? "birch_tree" : "pine_tree";
  spawn(tree, [far * Math.cos(turn), 1 + far * Math.sin(turn)], {
    rotation: 37 * i % 360,
    scale: 0.6 + 0.07 * (i * 3 % 5),
  });
}

// Step 4: what lives there.
spawn("deer", [13, 5], { rotation: -60 });
spawn("rabbit", [9, 3], { rotation: 30 });
for (const place of [[23, -16], [-8, -12], [20, -20]]) spawn("boulder", place, { rotation: 9 * place[0] });
spawn("stump", [7, 13]);
[[-13, 9], [-12, -4], [1, 15], [11, 11], [-6, -6], [15, 1], [-15, 2], [6, 4], [4, -23], [13, -23]].forEach(
  ([x, y], i) => {
    spawn(i % 2 ? "bush" : "rock", [x, y], { rotation: 35 * i });
    spawn("flowers", [x + 1.4, y + 0.6]);
    spawn("tall_grass", [x - 1.2, y - 0.9]);
  },
);
