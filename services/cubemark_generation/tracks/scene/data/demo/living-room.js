// Step 1: the floor and two walls.
setGround("stone");
spawn("wooden_floor", [-2, 0], { scale: [1, 1.5, 1] });
spawn("wooden_floor", [2, 0], { scale: [1, 1.5, 1] });
spawn("wall", [-2, 3.08]);
spawn("window_wall", [2, 3.08]);
spawn("window_wall", [-4.08, 1.5], { rotation: 90, scale: [0.75, 1, 1] });
spawn("door_wall", [-4.08, -1.5], { rotation: 90, scale: [0.75, 1, 1] });

// Step 2: the seats by the fire.
spawn("fireplace", [-1.8, 2.72]);
spawn("rug", [-1.8, 0.7], { scale: [1.25, 1.3, 1] });
spawn("coffee_table", [-1.8, 0.7, 0.03], { id: "table" });
spawn("sofa", [-1.8, -0.8], { rotation: 180, tint: "blue" });
for (const x of [-3.3, -0.3]) face(spawn("armchair", [x, 1], { tint: "yellow" }), "table");
for (const x of [-3.3, -0.3]) spawn("bookcase", [x, 2.81]);
spawn("floor_lamp", [-0.3, -0.8]);

// Step 3: the dining corner.
spawn("round_table", [2.3, 0.6], { id: "dining" });
for (const [x, y] of [[0.75, 0], [-0.75, 0], [0, 0.75], [0, -0.75]]) {
  face(spawn("chair", [2.3 + x, 0.6 + y]), "dining");
  spawn("plate", [2.3 + 0.45 * x, 0.6 + 0.45 * y, 0.75]);
}
spawn("vase", [2.3, 0.6, 0.75]);
spawn("chest_of_drawers", [3.4, 2.7]);
spawn("table_lamp", [3.6, 2.7, 0.9]);

// Step 4: the small things.
spawn("books", [-2.05, 0.7, 0.45], { rotation: 20 });
spawn("mug", [-1.5, 0.6, 0.45]);
spawn("painting", [-1.8, 2.97, 1.5]);
spawn("wall_clock", [0.65, 2.95, 1.8]);
for (const place of [[0.75, 2.5], [3.5, -2.5], [-3.5, -2.6]]) spawn("potted_plant", place);
