// The class as a whole.
function explainMaximum() {
  const faulty = inputs.filter(input => input.verdict === "JE");
  const named = faulty.slice(0, 5).map(input => fileLink(input.path));
  const lowered = students.filter(student => student.max < totals.max_score).length;
  return [
    faulty.length === 0 ? `Each file is worth a point, so the maximum is ${totals.max_score}.` : [
      `The maximum is ${totals.max_score}, not ${totals.inputs}, because a file with a judge error counts for nobody: `,
      withCommas(named),
      faulty.length > named.length && ` and ${faulty.length - named.length} more`,
      ".",
    ],
    lowered > 0 && ` It is lower for ${count(lowered, "student")} whose own file has a judge error.`,
  ];
}

function drawStatus() {
  const files = [
    "grades.csv",
    report.complete && report.roster && "import.csv",
    withMark("regrade").length > 0 && "regrade.csv",
    report.complete && "feedback.zip",
  ].filter(Boolean);
  fill(byId("about"), aboutRun());
  fill(byId("files"), files.map(name => make("a", { href: name }, name)));
  if (!report.complete) {
    fill(byId("status"), paragraph("There is no feedback and nothing to import until a run is complete."));
    return;
  }
  fill(byId("status"),
    paragraph(tag("A", "✓ This run is complete."), " ", explainMaximum()),
    report.roster?.advice && paragraph(bold("Before uploading import.csv: "), report.roster.advice),
    drawMarks());
}

const withMark = state => students.filter(student => student.mark?.state === state);

// drawMarks says where the marks are, and lists those that staff should look over.
function drawMarks() {
  const regraded = withMark("regrade");
  const withoutAnswers = students.filter(student => student.no_answers);
  return [
    students.some(student => student.mark) && paragraph(
      `Marks to import: ${withMark("import").length}. To regrade: ${regraded.length}. `,
      `Withheld: ${withMark("withheld").length}. Left as they are: ${withMark("kept").length}.`),
    regraded.length > 0 && make("div", { id: "regrades" },
      make("h3", {}, "The roster has other marks, which only regrade.csv would replace"),
      list(regraded, student => [studentLink(student.name), `${student.mark.existing} → ${student.mark.value}`, student.work_change])),
    withoutAnswers.length > 0 && make("div", { id: "no-answers" },
      make("h3", {}, "Handed in no answers, only such files as sources or programs"),
      list(withoutAnswers, student => [studentLink(student.name), `0 out of ${student.max}`])),
  ];
}

function drawTotals() {
  const scores = students.map(student => student.score).sort((a, b) => a - b);
  const median = (scores[(scores.length - 1) >> 1] + scores[scores.length >> 1]) / 2;
  fill(byId("totals"), [
    ["Students", totals.students],
    ["Files", totals.inputs],
    ["Median score", scores.length > 0 && report.complete ? `${median} / ${totals.max_score}` : "–"],
    ["Wrong", totals.verdicts?.WA ?? 0],
    ["Missing", totals.verdicts?.MISSING ?? 0],
    ["Need attention", attentionCount],
  ].map(([label, value]) => box("", make("dt", {}, label), make("dd", {}, value.toLocaleString()))));
}

function drawSpread() {
  if (students.length === 0 || !report.complete) {
    return quiet("There are no scores.");
  }
  const step = Math.ceil((totals.max_score + 1) / (totals.max_score < 13 ? 13 : 8));
  const counts = Array(Math.floor(totals.max_score / step) + 1).fill(0);
  for (const student of students) {
    counts[Math.floor(student.score / step)]++;
  }
  return box("columns", counts.map((n, i) => {
    const [low, high] = [i * step, Math.min((i + 1) * step - 1, totals.max_score)];
    const column = bar("height", n / Math.max(...counts));
    column.prepend(box("", n > 0 && n.toLocaleString()));
    return box("", column, quiet(low === high ? String(low) : `${low}–${high}`));
  }));
}

function drawHardest() {
  const files = inputs.map(input => {
    const [right, wrong, missing] = [..."AWM"].map(letter => studentsWith(letter, input).length);
    return { path: input.path, right, graded: right + wrong + missing };
  }).filter(file => file.right < file.graded);
  if (files.length === 0) {
    return quiet("No file tripped anyone.");
  }
  files.sort((a, b) => a.right / a.graded - b.right / b.graded);
  return list(files, file => [fileLink(file.path), bar("width", file.right / file.graded), `${file.right} of ${file.graded} right`], 6);
}

// drawReading shows where the rows came from, and every guess made on the way.
function drawReading() {
  const guesses = students.flatMap(student => [
    ...guessesAbout(student).map(text => ({ student, text })),
    ...inputs.filter(input => isGuessed(gradeOf(student, input))).map(input => ({ student, input, text: guessOf(gradeOf(student, input)) })),
  ]);
  const roster = report.roster;
  return [
    roster ? paragraph(`The roster (${roster.platform}) has ${count(roster.students, "student")}.`) :
      paragraph("There is no roster, so only those who handed something in have a row."),
    report.downloads?.map(download => paragraph(
      `Read ${download.path} as ${download.platform}'s download, with ${count(download.students, "student")}`,
      download.answers && `, for ${download.answers}`,
      ".")),
    guesses.length === 0 ? quiet("No name of a student or a file was guessed.") : [
      make("h3", {}, count(guesses.length, "guess", "guesses")),
      list(guesses, ({ student, input, text }) => [studentLink(student.name), [input && [cellLink(student.name, input.path), ": "], text]]),
    ],
  ];
}

function drawSummary() {
  drawStatus();
  drawTotals();
  add(byId("spread"), drawSpread());
  add(byId("hardest"), drawHardest());
  add(byId("reading"), drawReading());
}
