// Wrong: a double is exact only up to 2^53.
const [rows, columns] = require("fs").readFileSync(0, "utf8").split(",").map(Number);
const row = Array(columns).fill(1);
for (let left = rows; left > 1; left--)
  for (let column = 1; column < columns; column++) row[column] += row[column - 1];
console.log(BigInt(row[columns - 1]).toString());
