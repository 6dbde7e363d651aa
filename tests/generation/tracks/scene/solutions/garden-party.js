enclose("hedge", [0, 0], 10, 10);
spawn("gazebo", [0, 9], { tint: "white" });
spawn("piano", [0, 9]);
for (const y of [3.5, 2]) row("chair", 5, [-2, y], [1, 0], () => ({ rotation: 180 }));
row("picnic_table", 3, [-8, -7], [6, 0]).forEach((table) => {
  const [x] = bounds(table).centre;
  spawn("plate", [x, -7, top(table)]);
  spawn("parasol", [x + 1.8, -7], { tint: "red" });
});
times(10, (i) => spawn(i % 2 ? "man" : "woman", [-9 + 1.7 * i, -2 - i % 3]));
spawn("swing", [10, 5]);
spawn("child", [10, 3]);
row("planter", 4, [-11, 0], [0, 3]);
