// A maze is drawn in SVG, because printers leave backgrounds out.
const side = 34; // of a square, in pixels
const widestInACard = 8; // squares, beyond which the numbers would shrink too far
const middleOf = index => (index + .5) * side;

function shape(name, attributes, ...parts) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [attribute, value] of Object.entries(attributes)) {
    element.setAttribute(attribute, value);
  }
  return add(element, parts);
}

function drawMaze({ maze, path = [] }) {
  const [width, height] = [maze[0].length, maze.length];
  const moves = new Map(path.map(([row, col], move) => [row * width + col, move]));
  const squares = [];
  const labels = [];
  for (const [at, cell] of [...maze.join("")].entries()) {
    const [x, y] = [middleOf(at % width), middleOf(Math.floor(at / width))];
    const kind = { X: "wall", ".": "floor" }[cell] ?? "end";
    squares.push(shape("rect", { class: kind, x: x - side / 2 + 1, y: y - side / 2 + 1, width: side - 2, height: side - 2, rx: 4 }));
    if (kind === "end") {
      labels.push(shape("circle", { cx: x, cy: y, r: 13 }), shape("text", { class: "letter", x, y }, cell));
    } else if (moves.has(at)) {
      labels.push(shape("text", { x, y }, String(moves.get(at))));
    }
  }
  const line = path.length > 0 && shape("polyline", { points: path.map(([row, col]) => `${middleOf(col)},${middleOf(row)}`).join(" ") });
  return shape("svg", {
    class: width > widestInACard ? "maze wide" : "maze",
    role: "img",
    "aria-label": "The maze, row by row: " + maze.join(" "),
    viewBox: `0 0 ${side * width} ${side * height}`,
    width: side * width,
  }, squares, line, labels);
}

// drawCase shows why a case has its answer.
function drawCase(explained) {
  const proof = explained.path ? "this path wins" : explained.why;
  const caption = make("figcaption", {}, `Line ${explained.line}, T = ${explained.t}: ${proof}.`);
  return make("figure", {}, drawMaze(explained), caption);
}
