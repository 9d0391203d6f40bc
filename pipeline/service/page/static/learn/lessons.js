// The tutorial's positions. Each has the `way` to take, and all `moves` of that frog. A test holds them to the rules.

export const IN_GOAL = [0, 1, 2, 3, 8];

export const LESSONS = [
  {
    name: "step",
    sleepers: [],
    way: [112, 104],
    moves: [
      [112, 103],
      [112, 104],
      [112, 111],
      [112, 113],
      [112, 115],
      [112, 116],
    ],
    hops: [0, 0, 0, 0, 0, 0],
  },
  {
    name: "jump",
    sleepers: [92],
    way: [104, 81],
    moves: [
      [104, 81],
      [104, 91],
      [104, 103],
      [104, 105],
      [104, 112],
      [104, 113],
    ],
    hops: [1, 0, 0, 0, 0, 0],
  },
  {
    name: "chain",
    sleepers: [49, 59, 70],
    way: [81, 60, 58, 39],
    moves: [
      [81, 60, 58, 39],
      [81, 60, 58],
      [81, 60],
      [81, 71],
      [81, 80],
      [81, 82],
      [81, 92],
      [81, 93],
    ],
    hops: [3, 2, 1, 0, 0, 0, 0, 0],
  },
  {
    name: "goal",
    sleepers: [28],
    way: [39, 16, 5],
    moves: [
      [39, 16, 5],
      [39, 16],
      [39, 27],
      [39, 38],
      [39, 40],
      [39, 49],
      [39, 50],
    ],
    hops: [2, 1, 0, 0, 0, 0, 0],
  },
];
