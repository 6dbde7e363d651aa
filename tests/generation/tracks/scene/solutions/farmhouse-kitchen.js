setLight("dawn");
room("tiled_floor", 2);
spawn("sink", [-3, 3.65]);
const [, counter] = row("kitchen_counter", 3, [-1.8, 3.65], [1.2, 0], () => ({ tint: "white" }));
spawn("pumpkin", [-0.6, 3.65, top(counter)]);
spawn("stove", [1.55, 3.65]);
spawn("fridge", [2.3, 3.6], { tint: "red" });
spawn("cat", [1.5, 2.7]);
const table = spawn("dining_table", [0, 0]);
for (
  const [x, y, rotation] of [[-0.45, 0.8, 0], [0.45, 0.8, 0], [-0.45, -0.8, 180], [0.45, -0.8, 180], [-1.3, 0, 90], [
    1.3,
    0,
    270,
  ]]
) {
  spawn("chair", [x, y], { rotation });
  spawn("plate", [x * (y ? 0.8 : 0.55), y * 0.35, top(table)]);
}
row("mug", 2, [-0.1, 0, top(table)], [0.2, 0]);
