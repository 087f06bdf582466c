// The class as a whole.
function explainMaximum() {
  const faulty = scope.inputs.filter(input => input.verdict === "JE");
  const named = faulty.slice(0, 5).map(input => fileLink(input.path));
  const lowered = scope.students.filter(student => resultOf(student).max < scope.max).length;
  return [
    faulty.length === 0 ? `Each file is worth a point, so the maximum is ${scope.max}.` : [
      `The maximum is ${scope.max}, not ${scope.inputs.length}, because a file with a judge error counts for nobody: `,
      withCommas(named),
      faulty.length > named.length && ` and ${faulty.length - named.length} more`,
      ".",
    ],
    lowered > 0 && ` It is lower for ${count(lowered, "student")} whose own file is missing or has a judge error.`,
    report.partial && " A WA earns the share of its point that it has right.",
  ];
}

const withMark = (assignment, state) => students.filter(student => resultIn(assignment, student).mark?.state === state);
const importsByAssignment = !report.imports_whole && assignments.some(assignment => assignment.files.includes("import.csv"));

function drawFiles() {
  const { assignment } = scope;
  if (assignment) {
    return assignment.files.map(name => reportFile(assignment, name, `${assignment.name}/${name}`));
  }
  const names = ["grades.csv", !importsByAssignment && markFilesOfRun(), report.complete && "feedback.zip"];
  return names.flat().filter(Boolean).map(name => reportFile(undefined, name));
}

function markFilesOfRun() {
  return [report.complete && report.roster && "import.csv", withMark(undefined, "regrade").length > 0 && "regrade.csv"].filter(Boolean);
}

function drawStatus() {
  const note = scope.assignment?.note && paragraph(tag("doubtful", "note"), " ", scope.assignment.note);
  if (!scope.hasScores) {
    const isPartial = !scope.assignment && assignments.some(hasScores);
    return [paragraph(isPartial ? "Only the assignments that have files below are complete." : "There is no feedback and nothing to import until a run is complete."), note];
  }
  if (students.length === 0) {
    return [paragraph(tag("doubtful", "Nobody was graded."), " This run found no students."), note];
  }
  const state = report.complete ? "✓ This run is complete." : "✓ This assignment is complete.";
  return [
    paragraph(tag("A", state), " ", explainMaximum()),
    note,
    !scope.assignment && importsByAssignment ? paragraph("Each assignment has its own files to upload, below.") : drawAdvice(),
  ];
}

// drawAdvice says where the marks are, and what to know before uploading them.
function drawAdvice() {
  const marks = state => withMark(scope.assignment, state).length;
  return [
    scope.roster?.advice && paragraph(bold("Before uploading import.csv: "), scope.roster.advice),
    students.some(student => resultOf(student).mark) && paragraph(
      `Marks to import: ${marks("import")}. To regrade: ${marks("regrade")}. `,
      `Withheld: ${marks("withheld")}. Left as they are: ${marks("kept")}.`),
  ];
}

function listStudents(id, heading, some, cellsOf) {
  return some.length > 0 && make("div", { id },
    make("h3", {}, `${heading} (${some.length.toLocaleString()})`),
    list(some, student => [studentLink(student.name), ...cellsOf(resultOf(student))]));
}

function drawMarks() {
  return [
    listStudents("withheld", "Withheld, and in no import file", withMark(scope.assignment, "withheld"), ({ mark }) => [mark.reason]),
    listStudents("regrades", "These scores differ from the roster's marks, and are only in regrade.csv", withMark(scope.assignment, "regrade"),
      result => [[bold(`${result.mark.existing} → ${result.mark.value}`), `; ${result.work_change}`]]),
  ];
}

// drawLists lists the students whom staff should look over before an upload.
function drawLists() {
  if (!scope.hasScores) {
    return [];
  }
  const absent = scope.students.filter(student => !resultOf(student).handed_in);
  const isUnstarted = !isStarted(scope.assignment);
  const withoutAnswers = scope.students.filter(student => resultOf(student).no_answers);
  const outsiders = students.filter(student => !takesPart(scope.assignment, student));
  return [
    (scope.assignment || !importsByAssignment) && drawMarks(),
    isUnstarted ? paragraph("Nobody has handed in anything for this assignment.") :
      listStudents("nothing", "Handed in nothing", absent, result => [result.mark?.state === "withheld" ? "Withheld" : (scope.assignment || !importsByAssignment) && describeMark(result)]),
    listStudents("no-answers", "Handed in no answers, only files such as source code", withoutAnswers, ({ max }) => [`0 out of ${max}`]),
    listStudents("outsiders", "Take no part in this assignment, having joined later or left", outsiders, () => []),
  ].flat().filter(Boolean);
}

function summarizeAssignment(assignment) {
  const taking = students.filter(student => takesPart(assignment, student));
  const handedIn = taking.filter(student => resultIn(assignment, student).handed_in);
  const tally = (state, className, words) => {
    const n = withMark(assignment, state).length;
    return n > 0 && [" ", tag(className, `${n.toLocaleString()} ${words}`)];
  };
  if (!isStarted(assignment) && assignment.note) {
    return [assignmentLink(assignment), make("span", { className: "quiet" }, assignment.note)];
  }
  return [
    assignmentLink(assignment),
    [
      `${handedIn.length.toLocaleString()} of ${taking.length.toLocaleString()} handed in `,
      tally("import", "A", "to import"),
      tally("regrade", "doubtful", "to regrade"),
      tally("withheld", "serious", "withheld"),
      assignment.note && quiet(assignment.note),
    ],
    assignment.files.map(name => [reportFile(assignment, name), " "]),
  ];
}

// drawAssignments folds the whole run's marks away, since they are seldom the ones to upload.
function drawAssignments() {
  const files = markFilesOfRun();
  return section("assignments", "Assignments",
    list(assignments, summarizeAssignment, assignments.length),
    importsByAssignment && files.length > 0 && make("details", { id: "total-marks" },
      make("summary", {}, "One mark for all the assignments together"),
      paragraph("These add up every assignment: ", withCommas(files.map(name => reportFile(undefined, name))), "."),
      drawAdvice(),
      drawMarks()));
}

function drawTotals() {
  const scores = scope.students.map(student => resultOf(student).score).sort((a, b) => a - b);
  const median = (scores[(scores.length - 1) >> 1] + scores[scores.length >> 1]) / 2;
  const cellsWith = letter => scope.inputs.reduce((sum, input) => sum + studentsWith(letter, input).length, 0);
  fill(byId("totals"), [
    ["Students", scope.students.length],
    ["Files", scope.inputs.length],
    ["Median score", scores.length > 0 && scope.hasScores ? `${formatScore(median)} / ${scope.max}` : "–"],
    ["Wrong", cellsWith("W")],
    ["Missing", cellsWith("M")],
    ["Need attention", attentionCount()],
  ].map(([label, value]) => box("", make("dt", {}, label), make("dd", {}, value.toLocaleString()))));
}

function drawSpread() {
  if (scope.students.length === 0 || !scope.hasScores) {
    return quiet("There are no scores.");
  }
  const step = Math.ceil((scope.max + 1) / (scope.max < 13 ? 13 : 8));
  const counts = Array(Math.floor(scope.max / step) + 1).fill(0);
  for (const student of scope.students) {
    counts[Math.floor(resultOf(student).score / step)]++;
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
  const roster = scope.roster ?? report.roster;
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
  fill(byId("term"), !scope.assignment && assignments.length > 0 && drawAssignments());
  fill(byId("lists"), lists.length > 0 && section("students", "Students to look over", lists));
  drawTotals();
  fillSection("spread", drawSpread());
  fillSection("hardest", drawHardest());
  fillSection("changes", drawChanges());
  fillSection("reading", drawReading());
}
