// Step 1: the yard and its buildings.
setLight("dusk");
spawn("dirt_path", [-1, 4], { scale: [3, 4, 1] });
spawn("dirt_path", [-1, -14], { rotation: 90, scale: [3, 1.2, 1] });
spawn("barn", [2, 17.5], { tint: "red" });
spawn("silo", [10.5, 19]);
spawn("farmhouse", [-18.5, 5], { rotation: 90 });
spawn("windpump", [-9, 18], { rotation: 30 });
spawn("chicken_coop", [-9, -6], { rotation: 90 });

// Step 2: the field, the pen and the orchard.
for (const x of [9, 19]) spawn("wheat_field", [x, -17]);
spawn("scarecrow", [13, -17], { rotation: 30 });
for (const along of [-4.5, -1.5, 1.5, 4.5]) {
  for (const side of [-6, 6]) {
    spawn("fence", [19 + along, 1 + side]);
    spawn("fence", [19 + side, 1 + along], { rotation: 90 });
  }
}
for (let i = 0; i < 5; i++) spawn("apple_tree", [-25 + 4.8 * i, -21], { rotation: 70 * i });
for (const x of [-22, -17.5]) for (const y of [-9, -12.5]) spawn("vegetable_patch", [x, y]);
for (let i = 0; i < 7; i++) spawn("sunflower", [-24 + 1.4 * i, -15.3]);

// Step 3: the harvest.
spawn("tractor", [2, 1], { tint: "blue" });
spawn("cart", [2, 5.2]);
for (const y of [5.2, 5.9, 6.6]) spawn("hay_bale", [2, y, 0.76]);
for (const [x, y] of [[16, 13], [20, 15], [17, 18]]) spawn("haystack", [x, y], { rotation: x * y % 360 });
for (const [x, z] of [[7, 0], [8.15, 0], [7.6, 0.45]]) spawn("hay_bale", [x, 8.5, z]);
for (const [x, y] of [[-12, -1], [-11.3, -0.6], [-11.5, 0.2]]) spawn("pumpkin", [x, y]);
for (const x of [-4.5, -3.9]) spawn("milk_churn", [x, 9]);
spawn("woodpile", [-15, 12]);
spawn("wheelbarrow", [-14, -10], { rotation: 40 });

// Step 4: the animals, and the trees behind.
[[16, -2], [18, 3], [21, -1], [22, 4], [19, -3], [15.5, 4.5]].forEach((place, i) =>
  spawn("sheep", place, { rotation: 57 * i })
);
spawn("trough", [19, 6]);
[[-6.3, -5], [-6, -6.8], [-7.5, -3.8], [-8, -8.3]].forEach((place, i) => spawn("chicken", place, { rotation: 80 * i }));
spawn("farmer", [-1.5, 2], { rotation: 40 });
spawn("dog", [-2.8, 1], { rotation: 70 });
for (const [x, y] of [[-23, 19], [-16, 25], [24, 24]]) spawn("oak_tree", [x, y], { rotation: x * y % 360 });
for (const [x, y] of [[-26, 12], [-25, -3], [26, 11], [-7, 26], [13, 25], [26, -9]]) spawn("bush", [x, y]);
