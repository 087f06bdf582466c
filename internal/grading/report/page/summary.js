// The class as a whole.
function explainMaximum() {
  const faulty = scope.inputs.filter(input => input.verdict === "JE");
  const named = faulty.slice(0, 5).map(input => fileLink(input.path));
  const lowered = scope.students.filter(student => resultOf(student).max_score < scope.max).length;
  return [
    faulty.length === 0 ? `Each file is worth a point, so the maximum is ${scope.max}.` : [
      `The maximum is ${scope.max}, not ${scope.inputs.length}, while these files have a judge error: `,
      withCommas(named),
      faulty.length > named.length && ` and ${faulty.length - named.length} more`,
      ".",
    ],
    lowered > 0 && ` It is lower for ${count(lowered, "student")} whose own file is missing or has a judge error.`,
    (scope.sheet ?? report).partial && " A WA earns the share of its point that it has right.",
  ];
}

const withMark = state => scope.students.filter(student => resultOf(student).mark?.state === state);

function drawFiles() {
  const { assignment, sheet } = scope;
  const prefix = assignment ? assignment.name + "/" : "";
  return [!assignment && reportFile(undefined, "grades.csv"), sheet?.files.map(name => reportFile(assignment, name, prefix + name))];
}

// drawCounts gives each count of an assignment, or of the whole run, as a link to its students.
function drawCounts(assignment) {
  const taking = students.filter(student => takesPart(assignment, student));
  return make("p", { className: "counts" }, Object.entries(groups).map(([name, { words, colour }]) => {
    const n = taking.filter(student => isInGroup(name, resultIn(assignment, student))).length;
    const text = `${n.toLocaleString()} ${name === "handed-in" ? `of ${taking.length.toLocaleString()} ` : ""}${words}`;
    return (n > 0 || !colour) && [link({ assignment: assignment?.name, show: name }, colour ? tag(colour, text) : text), " "];
  }));
}

function describeSheet({ column, points, roster, note, files }) {
  const saved = roster?.saved && `, saved ${formatTime(roster.saved)}`;
  return [
    roster && files.length > 0 && quiet(column && `The column “${column}”, out of ${points}, in `, roster.file, saved, "."),
    note && quiet(note[0].toUpperCase(), note.slice(1), "."),
  ];
}

function drawStatus() {
  const { assignment, sheet } = scope;
  const about = sheet && [isStarted(assignment) && drawCounts(assignment), describeSheet(sheet)];
  if (!scope.hasScores) {
    return [paragraph("There are no scores until all can be graded. A mark that could depend on what is ungraded is withheld."), about];
  }
  if (students.length === 0) {
    return paragraph(tag("doubtful", "Nobody was graded."), " This run found no students.");
  }
  return [
    paragraph(tag("A", report.complete ? "✓ This run is complete." : "✓ This assignment is complete."), " ", explainMaximum()),
    about,
    assignment && sheet.roster?.advice && paragraph(bold("When you upload: "), sheet.roster.advice),
  ];
}

function listStudents(id, heading, some, cellsOf) {
  return some.length > 0 && make("div", { id },
    make("h3", {}, `${heading} (${some.length.toLocaleString()})`),
    list(some, student => [studentLink(student.name), cellsOf(resultOf(student))], 5));
}

// drawLists lists the students whom staff should look over before an upload.
function drawLists() {
  if (!scope.sheet || scope.sheet.closed) {
    return [];
  }
  if (!isStarted(scope.assignment)) {
    return [paragraph("No work has been graded for this assignment.")];
  }
  const those = test => scope.students.filter(student => test(resultOf(student)));
  return [
    listStudents("withheld", "Withheld, and in no file", withMark("withheld"), ({ mark }) => mark.reason),
    listStudents("regrades", "Higher than the gradebook's mark", withMark("regrade"), ({ mark }) => bold(`${mark.existing} → ${mark.value}`)),
    listStudents("by-hand", "Work that staff placed by hand", those(result => result.by_hand), describeMark),
    listStudents("no-answers", "Handed in no answers, only files such as source code", those(result => result.no_answers), describeMark),
    listStudents("nothing", "Handed in nothing", those(result => !result.handed_in), describeMark),
    listStudents("outsiders", "Take no part in this assignment, having joined later or left", students.filter(student => !takesPart(scope.assignment, student)), () => ""),
  ].filter(Boolean);
}

function summarizeAssignment(assignment) {
  return [
    assignmentLink(assignment),
    [isStarted(assignment) && !assignment.closed && drawCounts(assignment), describeSheet(assignment)],
    assignment.files.map(name => [reportFile(assignment, name), " "]),
  ];
}

function drawTotals() {
  const scores = scope.students.map(student => pointsOf(resultOf(student))).sort((a, b) => a - b);
  const median = (scores[(scores.length - 1) >> 1] + scores[scores.length >> 1]) / 2;
  const cellsWith = letter => scope.inputs.reduce((sum, input) => sum + studentsWith(letter, input).length, 0);
  fill(byId("totals"), [
    ["Students", scope.students.length],
    ["Files", scope.inputs.length],
    ["Median score", scores.length > 0 && scope.hasScores ? `${formatScore(median)} / ${scope.max}` : "–"],
    ["Wrong", cellsWith("W")],
    ["Missing", cellsWith("M")],
    ["Need attention", scope.notes.length],
  ].map(([label, value]) => box("", make("dt", {}, label), make("dd", {}, value.toLocaleString()))));
}

function drawSpread() {
  if (scope.students.length === 0 || !scope.hasScores) {
    return quiet("There are no scores.");
  }
  const step = Math.ceil((scope.max + 1) / (scope.max < 13 ? 13 : 8));
  const counts = Array(Math.floor(scope.max / step) + 1).fill(0);
  for (const student of scope.students) {
    counts[Math.floor(pointsOf(resultOf(student)) / step)]++;
  }
  const columns = box("columns", counts.map((n, i) => {
    const [low, high] = [i * step, Math.min((i + 1) * step - 1, scope.max)];
    const column = bar("height", n / Math.max(...counts));
    column.prepend(box("", n > 0 && n.toLocaleString()));
    return box("", column, quiet(low === high ? String(low) : `${low}–${high}`));
  }));
  return [columns, report.partial && quiet("Scores are rounded down here.")];
}

function drawHardest() {
  const attempted = scope.inputs.map(input => {
    const [right, wrong] = [..."AW"].map(letter => studentsWith(letter, input).length);
    return { path: input.path, right, graded: right + wrong };
  }).filter(file => file.graded > 0);
  const files = attempted.filter(file => file.right < file.graded);
  if (files.length === 0) {
    return quiet(attempted.length > 0 ? "No file tripped anyone." : "No file has been attempted.");
  }
  files.sort((a, b) => a.right / a.graded - b.right / b.graded);
  return list(files, file => [fileLink(file.path), bar("width", file.right / file.graded), `${file.right} of ${file.graded} right`], 6);
}

// drawReading shows where the rows came from, and every guess made on the way.
function drawReading() {
  const guesses = scope.students.flatMap(student => [
    ...guessesAbout(student).map(text => ({ student, text })),
    ...scope.inputs.filter(input => isGuessed(gradeOf(student, input))).map(input => ({ student, input, text: guessOf(gradeOf(student, input)) })),
  ]);
  const roster = scope.sheet?.roster ?? report.roster;
  const downloads = report.downloads?.filter(download => !scope.assignment || (assignmentOf(download.answers) ?? scope.assignment) === scope.assignment);
  return [
    roster ? paragraph(`The roster${roster.file ? " " + roster.file : ""} (${roster.platform}) has ${count(roster.students, "student")}.`) :
      !assignments.some(assignment => assignment.roster) && paragraph("There is no roster, so only those who handed something in have a row."),
    downloads?.map(download => paragraph(
      `Read ${download.stored_at} as ${download.platform}'s download, with ${count(download.students, "student")}`,
      download.answers && `, for ${download.answers}`,
      ".")),
    guesses.length === 0 ? quiet("No name of a student or a file was guessed.") : [
      make("h3", {}, count(guesses.length, "guess", "guesses")),
      list(guesses, ({ student, input, text }) => [studentLink(student.name), [input && [cellLink(student.name, input.path), ": "], text]]),
    ],
  ];
}

function drawSummary() {
  const fillSection = (id, ...parts) => fill(byId(id), byId(id).firstChild, parts);
  const lists = drawLists();
  fill(byId("heading"), "Grading report", scope.assignment && ` · ${scope.assignment.name}`);
  fill(byId("about"), aboutRun());
  fill(byId("files"), drawFiles());
  fill(byId("status"), drawStatus());
  fill(byId("term"), !scope.assignment && [
    assignments.length > (report.whole ? 1 : 0) && section("assignments", "Assignments", list(assignments, summarizeAssignment, assignments.length)),
    report.steps && section("steps", "What to do next", make("ol", {}, report.steps.map(step => make("li", {}, step)))),
  ]);
  fill(byId("lists"), lists.length > 0 && section("students", "Students to look over", lists));
  drawTotals();
  fillSection("spread", drawSpread());
  fillSection("hardest", drawHardest());
  fillSection("changes", drawChanges());
  fillSection("reading", drawReading());
}
