// Step 1: the square, and what looks on to it.
spawn("plaza", [0, 0], { scale: [2, 1.75, 1] });
spawn("road", [0, -17], { scale: [5, 1, 1] });
spawn("church", [-4, 23], { scale: 0.9 });
spawn("clock_tower", [5.5, 17]);
spawn("townhouse", [12, 19], { tint: "#d9a066" });
spawn("townhouse", [-12.5, 19], { tint: "#e8d9b5" });
spawn("inn", [-21.5, 6], { rotation: 90 });
spawn("shop", [-20.5, -6], { rotation: 90 });
["#c9705a", "#e8d9b5", "#8fb3c9", "#d9a066"].forEach((tint, i) => {
  spawn("townhouse", [21, 9 - 5.9 * i], { rotation: -90, tint });
});
spawn("cottage", [-22, 20], { rotation: 45 });

// Step 2: the fountain and the market.
spawn("fountain", [0, -2], { id: "fountain", scale: 1.3 });
for (const [x, y] of [[4, 2], [-4, 2], [4, -6], [-4, -6]]) face(spawn("bench", [x, y]), "fountain");
["red", "blue", "yellow", "blue"].forEach((tint, i) => {
  const x = -8.25 + 5.5 * i;
  spawn("market_stall", [x, 9], { tint });
  spawn("barrel", [x + 2.1, 9.8]);
  spawn("crate", [x + 2.1, 8.6]);
  if (i % 2) spawn("crate", [x + 2.1, 8.6, 0.8], { rotation: 20 });
});
for (const y of [-8, -3.5]) {
  spawn("picnic_table", [-13, y], { rotation: 90 });
  spawn("parasol", [-11, y + 1]);
}

// Step 3: trees, lamps and flowers.
for (const x of [-13, 13]) {
  for (const y of [-11.8, 11.5]) spawn("cherry_tree", [x, y], { rotation: 9 * x * y, scale: 0.85 });
}
for (const x of [-15.3, 15.3]) for (const y of [-6, 0, 6]) spawn("street_lamp", [x, y]);
for (const x of [-8, -3, 3, 8]) spawn(Math.abs(x) > 5 ? "planter" : "street_lamp", [x, -13.2]);
for (const [x, y] of [[22, 21], [14, 28], [-15, 28], [-27, -24], [26, -25]]) {
  spawn("oak_tree", [x, y], { rotation: x * y % 360 });
}
for (let x = -18; x <= 18; x += 3) if (x) spawn("hedge", [x, -21.5], { scale: [1, 1, 0.7] });

// Step 4: the crowd.
const clothes = ["red", "green", "purple", "orange", "blue", "white"];
[
  [-9, 6.5],
  [-7.6, 6.2],
  [-3, 6.6],
  [2, 6.4],
  [3.4, 6.1],
  [8, 6.6],
  [8, 0],
  [9, -0.6],
  [-7, -2],
  [0.5, -7],
  [-0.6, -7.4],
  [9, -8],
  [-6, -10],
  [12, 4],
  [-11, 2],
  [1, 2.6],
]
  .forEach((place, i) =>
    spawn(["woman", "man", "child"][i % 3], place, {
      rotation: i < 6 ? 180 : 67 * i % 360,
      tint: clothes[(i + (i >> 2)) % 6],
    })
  );
spawn("bicycle", [-15.4, -9]);
spawn("car", [9, -15.6, 0.05], { rotation: 90, tint: "cyan" });
spawn("bus", [-16, -18.4, 0.05], { rotation: -90 });
