// The grid of students and files.
const printedColumns = 36; // as many as fit upright on A4 or Letter
const grid = byId("grid");
let shownPage = 1;

const reachable = element => Object.assign(element, { tabIndex: -1 });

function gridCell(student, input) {
  const letter = letterOf(student, input);
  const grade = gradeOf(student, input);
  const noted = isGuessed(grade) || grade.note || grade.attempt || grade.late || grade.unused || copiedNotes(student, input).length > 0;
  const text = `${input.path}: ${verdicts[letter].name}`;
  return reachable(make("td", {
    className: noted ? letter + " noted" : letter,
    title: text,
    ariaLabel: text,
    onclick: () => go({ student: student.name, file: input.path }),
  }, verdicts[letter].mark));
}

function gridRow(student, columns) {
  const guesses = guessesAbout(student);
  const name = reachable(studentLink(student.name));
  const result = resultOf(student);
  const score = formatScore(pointsOf(result)) + (result.max_score === scope.max ? "" : `/${result.max_score}`);
  const markCell = (className, ...parts) => make("th", { className }, parts);
  return make("tr", {},
    make("th", { scope: "row", className: guesses.length > 0 ? "noted" : "", title: [student.label, ...guesses].join("\n") }, name),
    make("th", {}, scope.hasScores ? [doubtOf(student) && make("small", { className: "quiet" }, "not final "), score] : "–"),
    columns.map(input => gridCell(student, input)),
    scope.hasMarks && [
      markCell("mark", result.mark?.value ?? "–"),
      markCell("mark", result.mark?.existing ?? "–"),
      markCell("place", result.mark ? describePlace(result.mark) : [tag("slight", "no file"), " the export does not list them"]),
    ]);
}

function gridParts(rows, columns) {
  const heading = input => make("th", { scope: "col", title: input.path }, reachable(link({ file: input.path }, headings.get(input.path))));
  return [
    make("thead", {}, make("tr", {}, reachable(make("th", {}, "Student")), make("th", {}, "Score"), columns.map(heading),
      scope.hasMarks && [["mark", "Our mark"], ["mark", "Gradebook"], ["place", "File"]].map(([className, text]) => make("th", { scope: "col", className }, text)))),
    make("tbody", {}, rows.map(student => gridRow(student, columns))),
  ];
}

function describeFound(found, place) {
  const query = place.q?.trim();
  const group = groupOf(place) && [`: ${groups[groupOf(place)].words}. `, link({}, "Show everyone")];
  return [describeMatches(found, query), group];
}

function describeMatches(found, query) {
  if (!query) {
    return count(found, "student");
  }
  if (found === 0) {
    return `Nobody matches “${query}”. Names, ids, logins and addresses are searched, whatever their accents and letter case.`;
  }
  return `${count(found, "student matches", "students match")} “${query}”`;
}

function drawGrid(place) {
  const found = findStudents(place);
  const pageSize = Math.max(10, Math.min(50, Math.floor(6000 / (scope.inputs.length + 1))));
  const pages = Math.ceil(found.length / pageSize);
  shownPage = Math.max(1, Math.min(parseInt(place.page) || 1, pages));
  const first = (shownPage - 1) * pageSize;
  const rows = found.slice(first, first + pageSize);
  fill(grid, rows.length > 0 && gridParts(rows, scope.inputs));
  grid.parentNode.scrollTop = 0;
  grid.querySelector("tbody a")?.setAttribute("tabindex", 0);
  fill(byId("range"), pages > 1 && `${first + 1}–${first + rows.length} of `, describeFound(found.length, place));
  byId("legend").hidden = rows.length === 0;
  byId("pager").hidden = pages <= 1;
  // A button that is really disabled would lose the focus.
  byId("back").ariaDisabled = shownPage === 1;
  byId("forward").ariaDisabled = shownPage === pages;
}

// drawPrintedGrid has no pager and cannot scroll, so it has every row, and a table for each pageful of columns.
function drawPrintedGrid(place) {
  const found = findStudents(place);
  fill(byId("printed"), quiet(describeFound(found.length, place)));
  for (let first = 0; first < scope.inputs.length; first += printedColumns) {
    add(byId("printed"), make("table", { className: "grid" }, gridParts(found, scope.inputs.slice(first, first + printedColumns))));
  }
}

// The grid has one tab stop, which follows the focus.
grid.addEventListener("focusin", event => {
  grid.querySelector("[tabindex='0']").tabIndex = -1;
  event.target.tabIndex = 0;
});

grid.addEventListener("keydown", event => {
  if (event.altKey || event.metaKey || event.ctrlKey) {
    return;
  }
  if (event.target.matches("td") && (event.key === "Enter" || event.key === " ")) {
    event.preventDefault();
    event.target.click();
    return;
  }
  const stopsIn = row => [...grid.rows[row]?.querySelectorAll("[tabindex]") ?? []];
  const row = event.target.closest("tr").rowIndex;
  const col = stopsIn(row).indexOf(event.target);
  const next = {
    ArrowLeft: [row, col - 1],
    ArrowRight: [row, col + 1],
    ArrowUp: [row - 1, col],
    ArrowDown: [row + 1, col],
    Home: [row, 0],
    End: [row, scope.inputs.length],
  }[event.key];
  if (next) {
    event.preventDefault();
    const stop = stopsIn(next[0])[next[1]];
    grid.parentNode.style.scrollPaddingTop = grid.tHead.offsetHeight + 4 + "px";
    stop?.focus({ preventScroll: true });
    stop?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }
});
