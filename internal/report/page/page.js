"use strict";
// Names come from users. They enter the page only as text nodes and properties.
const report = JSON.parse(document.getElementById("data").textContent);
const { inputs, students, totals } = report;
const verdicts = { A: "AC", W: "WA", M: "MISSING", J: "JE", U: "UNGRADED" };
const marks = { A: "✓", W: "✗", M: "–", J: "!", U: "?" };
const byId = id => document.getElementById(id);

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}
const tag = (letter, text = verdicts[letter]) => make("span", { className: "tag " + letter }, text);
const quiet = text => make("p", { className: "quiet" }, text);

// list shows a few rows, and more on request.
function list(id, items, cells, ifEmpty) {
  const table = make("table", { className: "list" });
  const more = make("button", { onclick: () => extend(200) });
  function extend(by) {
    for (const item of items.slice(table.rows.length, table.rows.length + by)) {
      table.append(make("tr", {}, ...cells(item).map(cell => make("td", {}, cell))));
    }
    more.textContent = `Show more (${items.length - table.rows.length} left)`;
    more.hidden = table.rows.length === items.length;
  }
  extend(id === "hardest" ? 7 : 25);
  byId(id).append(items.length ? table : quiet(ifEmpty), more);
}

function bar(style) {
  const element = make("div", { className: "bar" });
  Object.assign(element.style, style);
  return element;
}

function drawSummary() {
  byId("about").textContent = `${new Date(report.time).toLocaleString()} · run ${report.run}` +
    (report.prefix ? ` · only ${report.prefix}` : "");
  for (const note of report.attention.filter(note => note.kind === "class").slice(0, 3)) {
    byId("incomplete").after(make("p", { className: "banner" }, (note.student ? note.student + ": " : "") + note.message));
  }
  byId("incomplete").hidden = report.complete;
  const scores = students.map(s => s.score).sort((a, b) => a - b);
  const median = (scores[(scores.length - 1) >> 1] + scores[scores.length >> 1]) / 2;
  for (const [label, value] of [
    ["Students", totals.students],
    ["Files", totals.inputs],
    ["Median score", scores.length && report.complete ? `${median} / ${totals.max_score}` : "–"],
    ["Wrong", totals.verdicts.WA],
    ["Missing", totals.verdicts.MISSING],
    ["Need attention", totals.attention ?? 0],
  ]) {
    byId("totals").append(make("div", {}, make("dt", {}, label), make("dd", {}, value.toLocaleString())));
  }
}

function drawAttention() {
  const letters = { incomplete: "U", "judge-error": "J", warning: "M" };
  list("attention", report.attention, note => {
    const column = note.kind === "judge-error" ? inputs.findIndex(input => input.path === note.path) : -1;
    const subject = note.student ?? note.path ?? "";
    return [
      tag(letters[note.kind] ?? "W", note.kind.replace("-", " ")),
      column < 0 ? subject : make("a", { href: `#file=${column}` }, subject),
      (note.student && note.path ? note.path + ": " : "") + note.message,
    ];
  }, "Nothing.");
}

function drawSpread() {
  if (!students.length || !report.complete) return byId("spread").append(quiet("There are no scores."));
  const step = Math.ceil((totals.max_score + 1) / (totals.max_score < 16 ? 16 : 9));
  const counts = Array(Math.floor(totals.max_score / step) + 1).fill(0);
  for (const student of students) counts[Math.floor(student.score / step)]++;
  const columns = counts.map((count, i) => {
    const low = i * step, high = Math.min(low + step - 1, totals.max_score);
    return make("div", {}, count || "", bar({ height: 170 * count / Math.max(...counts) + "px" }), quiet(low === high ? low : `${low}–${high}`));
  });
  byId("spread").append(make("div", { className: "columns" }, ...columns));
}

function drawHardest() {
  const files = inputs
    .map((input, column) => ({ input, right: students.filter(s => s.verdicts[column] === "A").length }))
    .filter(file => !file.input.verdict && file.right < students.length)
    .sort((a, b) => a.right - b.right);
  list("hardest", files, file => [
    file.input.path,
    bar({ width: 100 * file.right / students.length + "%" }),
    `${file.right} of ${students.length} right`,
  ], "No file tripped anyone.");
}

const pageSize = Math.max(10, Math.min(50, Math.floor(6000 / (inputs.length + 1))));
let first = 0;

function drawGrid() {
  const wanted = byId("filter").value.toLowerCase();
  const sign = { name: 0, low: 1, high: -1 }[byId("order").value];
  const rows = [...students.keys()]
    .filter(row => students[row].name.toLowerCase().includes(wanted))
    .sort((a, b) => sign * (students[a].score - students[b].score));
  const headings = inputs.map(input => make("th", { title: input.path, scope: "col" }, make("span", {}, input.path)));
  byId("grid").replaceChildren(
    make("thead", {}, make("tr", {}, make("th", {}, "Student"), make("th", {}, "Score"), ...headings)),
    make("tbody", {}, ...rows.slice(first, first + pageSize).map(gridRow)));
  byId("range").textContent = `${first + 1}–${Math.min(first + pageSize, rows.length)} of ${rows.length}`;
  byId("pager").hidden = rows.length <= pageSize;
  byId("back").disabled = first === 0;
  byId("forward").disabled = first + pageSize >= rows.length;
}

function gridRow(row) {
  const student = students[row];
  const cells = [...student.verdicts].map((letter, column) => {
    const detail = student.details[column];
    const open = () => { location.hash = `student=${row}&file=${column}`; };
    return make("td", {
      className: letter + (detail?.matched_by_name || detail?.note ? " noted" : ""),
      title: `${inputs[column].path}: ${verdicts[letter]}`,
      tabIndex: detail ? 0 : -1,
      onclick: open,
      onkeydown: event => { if (event.key === "Enter") open(); },
    }, marks[letter]);
  });
  return make("tr", {}, make("th", { title: student.name, scope: "row" }, student.name), make("th", {}, report.complete ? student.score : "–"), ...cells);
}

function drawMaze({ maze, path = [] }) {
  const board = make("div", { className: "maze" });
  board.style.gridTemplateColumns = `repeat(${maze[0].length}, auto)`;
  maze.forEach((cells, row) => [...cells].forEach((cell, col) => {
    const move = path.findIndex(([r, c]) => r === row && c === col);
    const [className, text] = cell === "X" ? ["wall", ""] : cell !== "." ? ["end", cell] : move < 0 ? ["M", ""] : ["A", move];
    board.append(make("div", { className }, text));
  }));
  const [svg, line] = ["svg", "polyline"].map(name => document.createElementNS("http://www.w3.org/2000/svg", name));
  svg.setAttribute("viewBox", `-.5 -.5 ${maze[0].length} ${maze.length}`);
  line.setAttribute("points", path.map(([row, col]) => `${col},${row}`).join(" "));
  svg.append(line);
  board.append(svg);
  return board;
}

// drawDetail follows the address, so that a cell can be linked to.
function drawDetail() {
  const place = new URLSearchParams(location.hash.slice(1));
  const column = place.get("file"), input = inputs[column], student = students[place.get("student")];
  if (!input) return byId("detail").close();
  const grade = student?.details[column] ?? {};
  const wrong = input.verdict === "JE" ? input.wrong?.[0] : input.wrong?.find(c => c.case === grade.case);
  const paragraph = (...parts) => make("p", {}, ...parts);
  byId("story").replaceChildren(...[
    make("h2", {}, student ? student.name + " · " : "", input.path, " ", tag(student?.verdicts[column] ?? input.verdict?.[0] ?? "M")),
    grade.file && quiet(grade.file + (grade.guess ? ", " + grade.guess : "")),
    grade.attempt && quiet("Counted: " + grade.attempt + "."),
    grade.late && quiet("Handed in late."),
    student?.aliases && quiet("Also taken to be " + student.aliases.join(", ") + "."),
    input.problem && paragraph(input.problem),
    grade.note && paragraph(grade.note),
    grade.case && paragraph(`Case ${grade.case}: expected `, make("b", {}, grade.expected), ", found ", make("b", {}, grade.found), "."),
    wrong && paragraph(`Line ${wrong.line}, T = ${wrong.t}: ` + (wrong.path ? "this path wins." : wrong.why + ".")),
    wrong && drawMaze(wrong),
  ].filter(Boolean));
  if (!byId("detail").open) byId("detail").showModal();
}

drawSummary();
drawAttention();
drawSpread();
drawHardest();
drawGrid();
list("changes", report.changes, change => [
  change.student,
  change.input,
  make("span", {}, change.before ? tag(change.before[0]) : "new", " → ", change.after ? tag(change.after[0]) : "gone"),
], report.previous ? `None since run ${report.previous}.` : "There is no earlier run.");
byId("legend").append(...[..."AWMJ"].map(letter => tag(letter, `${marks[letter]} ${verdicts[letter]}`)), " Click a cell for its story.");
byId("filter").oninput = byId("order").onchange = () => { first = 0; drawGrid(); };
byId("back").onclick = () => { first -= pageSize; drawGrid(); };
byId("forward").onclick = () => { first += pageSize; drawGrid(); };
byId("detail").onclose = () => history.replaceState(null, "", "#closed");
addEventListener("hashchange", drawDetail);
drawDetail();
