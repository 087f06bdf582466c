// What changed since the run before. A cause that touches many grades takes one row.
const causes = [
  { cause: "submission", heading: "New submissions", by: "student" },
  { cause: "submission-removed", heading: "Work that is gone", by: "student" },
  { cause: "input", heading: "Changed inputs or official answers", by: "input" },
  { cause: "input-added", heading: "New inputs", by: "input" },
  { cause: "input-removed", heading: "Inputs that are gone", by: "input" },
  { cause: "student-added", heading: "New students", by: "student" },
  { cause: "student-removed", heading: "Students who are gone", by: "student" },
  { cause: "unknown", heading: "Cause not recorded", by: "input" },
];

function drawPoints(changes) {
  const points = changes.reduce((sum, change) => sum + (change.after === "AC") - (change.before === "AC"), 0);
  const [className, sign] = [["loss", "−"], ["quiet", ""], ["gain", "+"]][Math.sign(points) + 1];
  // A change does not record what a WA earned.
  const amount = report.partial ? count(Math.abs(points), "AC", "AC") : count(Math.abs(points), "point");
  return scope.hasScores && make("b", { className }, sign + amount);
}

function drawMove({ before, after }) {
  return make("span", { className: "move" }, before ? tag(before[0]) : "new", " → ", after ? tag(after[0]) : "gone");
}

// drawGroup shows the changes of one student or of one input, folded if they are many.
function drawGroup(changes, by) {
  const otherOf = change => by === "student" ? change.input : studentNamed.get(change.student)?.label ?? change.student;
  const linkTo = change => cellLink(change.student, change.input, otherOf(change));
  changes.sort((a, b) => naturally(otherOf(a), otherOf(b)));
  if (changes.length <= 3) {
    return changes.map(change => box("", linkTo(change), " ", drawMove(change)));
  }
  const moves = [...Map.groupBy(changes, change => `${change.before} ${change.after}`).values()];
  moves.sort((a, b) => b.length - a.length);
  const tally = withCommas(moves.map(same => [drawMove(same[0]), `\u00a0×${same.length}`]));
  return make("details", {},
    make("summary", {}, `${count(changes.length, "grade")}: `, tally),
    list(changes, change => [linkTo(change), drawMove(change), drawPoints([change])]));
}

function drawCause({ cause, heading, by }, changes) {
  const labelOf = key => by === "student" ? studentNamed.get(key)?.label ?? key : key;
  const sets = [...Map.groupBy(changes, change => change[by])];
  sets.sort(([a], [b]) => naturally(labelOf(a), labelOf(b)));
  const linkTo = by === "student" ? studentLink : fileLink;
  return make("div", { id: "cause-" + cause },
    make("h3", {}, heading),
    list(sets, ([key, group]) => [linkTo(key), drawGroup(group, by), drawPoints(group)]));
}

function drawChanges() {
  if (!report.previous) {
    return quiet("There is no earlier run to compare with.");
  }
  const known = new Set(causes.map(({ cause }) => cause));
  const changes = (report.changes ?? []).filter(change => !scope.assignment || assignmentOf(change.input) === scope.assignment);
  const byCause = Map.groupBy(changes, change => known.has(change.cause) ? change.cause : "unknown");
  const earlier = make("a", { href: `../${encodeURIComponent(report.previous)}/report.html` }, report.previous);
  const time = report.previous.match(/^(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)/)?.slice(1).map(Number);
  return [
    quiet("Compared with run ", earlier, time && `, of ${formatTime(Date.UTC(time[0], time[1] - 1, ...time.slice(2)))}`, "."),
    byCause.size === 0 && paragraph("No grade has changed."),
    causes.filter(({ cause }) => byCause.has(cause)).map(kind => drawCause(kind, byCause.get(kind.cause))),
  ];
}
