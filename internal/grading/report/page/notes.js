// What needs attention. The report lists the gravest first.
const gravity = {
  incomplete: "gravest",
  class: "gravest",
  "judge-error": "grave",
  unreadable: "serious",
  copied: "serious",
  conflict: "doubtful",
  unmatched: "doubtful",
  withheld: "serious",
  check: "doubtful",
};

function subjectOf(note) {
  if (!note.student) {
    return fileLink(note.input ?? note.path);
  }
  return [studentLink(note.student), note.input && [" · ", cellLink(note.student, note.input)]];
}

function describeCopy(note) {
  return [studentLink(note.student), " handed in exactly the right answers to the file of ", studentLink(note.other_student),
    ". If it is in the wrong folder, move it. Otherwise decide, and enter the mark by hand."];
}

function messageOf(note) {
  const pathIsSubject = !note.student && !note.input;
  return [
    note.path && !pathIsSubject && `${note.path}: `,
    note.kind === "copied" && note.other_student ? describeCopy(note) : note.message,
  ];
}

function listNotes(some) {
  const kindOf = note => tag(gravity[note.kind] ?? "slight", note.kind.replace("-", " "));
  return box("notes", list(some, note => [kindOf(note), subjectOf(note), messageOf(note)]));
}

function drawAttention() {
  const total = scope.notes.length;
  const nothing = students.length > 0 ? "Nothing." : "No student was found. Check the submissions and the roster.";
  fill(byId("attention"),
    make("h2", {}, "Needs attention", total > 0 && ` (${total.toLocaleString()})`),
    total > 0 ? listNotes(scope.notes) : quiet(nothing));
}

// drawAlerts says, above all else, why the grades may not be what they seem.
function drawAlerts() {
  const shown = 3;
  function banner(kind, headline) {
    const some = notes.filter(note => note.kind === kind);
    const lines = some.slice(0, shown).map(note => paragraph((note.student || note.path) && [subjectOf(note), ": "], messageOf(note)));
    const more = some.length > shown && paragraph(`And ${(some.length - shown).toLocaleString()} more, under “Needs attention”.`);
    return box("banner", bold(headline), box("others", lines, more));
  }
  const outcome = assignments.some(hasScores) ? "it gives scores only for the assignments that were graded in full" : "it gives no scores";
  fill(byId("alerts"),
    !report.complete && banner("incomplete", `INCOMPLETE: this run did not finish, so ${outcome}.`),
    notes.some(note => note.kind === "class") && banner("class", "Deal with this before you upload any marks."));
}
