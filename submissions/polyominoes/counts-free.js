// Wrong: it lets shapes be flipped, so S and Z count as one.
const key = (shape) => {
  const keys = [];
  for (let side = 0; side < 8; side++) {
    shape = shape.map(([x, y]) => (side == 4 ? [y, x] : [y, -x])).sort((a, b) => a[0] - b[0] || a[1] - b[1]);
    keys.push(String.fromCharCode(...shape.map(([x, y]) => (x - shape[0][0]) * 64 + y - shape[0][1] + 32)));
  }
  return keys.sort()[0];
};
let shapes = [[[0, 0]]];
for (let n = +require("fs").readFileSync(0, "utf8"); n > 1; n--) {
  const grown = new Map();
  for (const shape of shapes)
    for (const [x, y] of shape)
      for (const cell of [[x + 1, y], [x - 1, y], [x, y + 1], [x, y - 1]])
        if (!shape.some(([u, v]) => u == cell[0] && v == cell[1])) grown.set(key([...shape, cell]), [...shape, cell]);
  shapes = [...grown.values()];
}
console.log(shapes.length);
