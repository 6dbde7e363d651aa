setLight("overcast");
room("wooden_floor", 3);
spawn("blackboard", [0, 5.99, 1]);
spawn("wall_clock", [2.5, 5.99, 2]);
spawn("woman", [0, 4.2]);
for (const y of [2, 0, -2]) {
  row("desk", 3, [-2.2, y], [2.2, 0]).forEach((desk) => {
    const [x] = bounds(desk).centre;
    spawn("books", [x, y, top(desk)]);
    spawn("chair", [x, y - 0.7], { rotation: 180, tint: "green" });
  });
}
spawn("piano", [-5.5, 3], { rotation: 90 });
spawn("potted_plant", [5, 5.3]);
row("child", 4, [4.2, -2], [0.2, 1.2]);
