setLight("night");
spawn("campfire", [0, 0]);
ring("standing_stone", 12, [0, 0], 8, (i) => ({ tint: i ? "grey" : "white" }));
ring("dead_tree", 3, [0, 0], 19);
spawn("fox", [19, 3]);
ring("rock", 5, [1, 0], 13);
ring("tall_grass", 11, [0, 1], 15);
