// The report, put in the order that people expect.
const report = JSON.parse(document.getElementById("data").textContent);
const totals = report.totals;
const notes = report.attention ?? [];
const naturally = new Intl.Collator(undefined, { numeric: true }).compare;

const assignments = (report.assignments ?? []).map((assignment, index) => ({ files: [], ...assignment, index }));
assignments.sort((a, b) => naturally(a.name, b.name));
const assignmentNamed = new Map(assignments.map(assignment => [assignment.name, assignment]));
const hasWorksheets = [report, ...assignments].some(({ roster }) => roster?.platform === "Moodle");
const assignmentOf = path => path?.includes("/") ? assignmentNamed.get(path.split("/")[0]) : undefined;

const inputs = (report.inputs ?? []).map((input, column) => ({ ...input, column }));
inputs.sort((a, b) => naturally(a.path, b.path));
const inputAt = new Map(inputs.map(input => [input.path, input]));

const students = report.students ?? [];
for (const student of students) {
  const handedIn = /[AW]/.test(student.verdicts) || student.assignments?.some(result => result.handed_in);
  const sum = { ...student, max_score: totals.max_score - (student.uncounted ?? 0), handed_in: handedIn };
  student.whole ??= report.whole ? student.assignments[0] : sum;
}
const studentNamed = new Map(students.map(student => [student.name, student]));
for (const [name, namesakes] of Map.groupBy(students, student => student.full_name ?? student.name)) {
  for (const student of namesakes) {
    student.label = namesakes.length > 1 ? `${name} (${student.id ?? student.name})` : name;
  }
}
students.sort((a, b) => naturally(a.label, b.label));

// indexStudents returns a function that finds the one student who has a key, in any letter case.
function indexStudents(keysOf) {
  const index = new Map();
  for (const student of students) {
    for (const key of new Set(keysOf(student).filter(Boolean).map(key => key.toLowerCase()))) {
      index.set(key, index.has(key) ? undefined : student);
    }
  }
  return key => index.get(key.toLowerCase());
}

const studentWithId = indexStudents(student => [student.id, ...student.other_ids ?? []]);
// Someone who is off the roster has only the name and the id that their work came under.
const strangerCalled = indexStudents(student => student.off_roster ? student.name.match(/^(.*)_([^_]*)$/)?.slice(1) ?? [] : []);
const studentOnceNamed = indexStudents(student => [
  ...student.aliases ?? [],
  student.full_name,
  ...[student.id, ...student.other_ids ?? []].map(id => student.full_name && `${student.full_name}_${id}`),
]);

// lastingId returns the id that is the likeliest to be the student's in every run. A
// row's name changes when they first hand in, and Moodle's id with each worksheet.
function lastingId(student) {
  const others = student.other_ids ?? [];
  const addresses = others.filter(id => id.includes("@"));
  const logins = others.filter(id => /\D/.test(id));
  return [...addresses, ...logins, ...others, student.id].find(id => id && studentWithId(id) === student);
}

const isNoteAbout = (assignment, note) => (note.assignment ?? assignment.name) === assignment.name;
const notesAbout = student => notes.filter(note => note.student === student.name || note.other_student === student.name);
const copiedNotesByInput = Map.groupBy(notes.filter(note => note.kind === "copied"), note => note.input);
const copiedNotes = (student, input) => (copiedNotesByInput.get(input.path) ?? [])
  .filter(note => note.student === student.name || note.other_student === student.name);

// Without an assignment, these are about the whole run.
const resultIn = (assignment, student) => (assignment ? student.assignments?.[assignment.index] : student.whole) ?? { score: 0, max_score: 0 };
const pointsOf = result => result.partial_score ?? result.score;
const hasScores = assignment => report.complete || Boolean(assignment) && !notes.some(note => note.kind === "incomplete" && isNoteAbout(assignment, note));
const takesPart = (assignment, student) => !assignment?.files.includes("feedback.zip") || Boolean(resultIn(assignment, student).feedback);

const isStarted = assignment => !assignment || students.some(student => resultIn(assignment, student).handed_in);

// doubtIn says why a score is not final, if it is not.
function doubtIn(assignment, student) {
  const { mark, in_doubt: inDoubt } = resultIn(assignment, student);
  if (!inDoubt) {
    return false;
  }
  const open = assignment || report.whole ? [] : assignments.filter(one => doubtIn(one, student));
  const reasons = open.map(one => `in ${one.name}, ${doubtIn(one, student)}`);
  return reasons.join("; ") || (mark?.reason ?? "something needs attention");
}

// The groups of students that a count opens to. Those after the first two are the states of a mark.
const groups = {
  "handed-in": { words: "handed in", has: result => result.handed_in },
  right: { words: "all right", has: result => result.handed_in && result.score === result.max_score && result.score > 0 },
  import: { words: "in import.csv", colour: "A" },
  regrade: { words: "in regrade.csv", colour: "guess" },
  check: { words: "in check.csv", colour: "doubtful" },
  missing: { words: "in missing.csv", colour: "slight" },
  withheld: { words: "withheld", colour: "serious" },
  kept: { words: "left as they are", colour: "slight" },
};
const isInGroup = (name, result) => groups[name].has?.(result) || result.mark?.state === name;
const groupOf = place => Object.hasOwn(groups, place.show) ? place.show : undefined;

// scopeOf returns the part of the report that is about an assignment, or else all of it.
function scopeOf(assignment) {
  const shown = inputs.filter(input => !assignment || assignmentOf(input.path) === assignment);
  return {
    assignment,
    inputs: shown,
    students: students.filter(student => takesPart(assignment, student)),
    notes: notes.filter(note => !assignment || isNoteAbout(assignment, note)),
    // sheet describes the files of marks. The whole run has none unless it is one assignment.
    sheet: assignment ?? (report.whole && { files: [], ...report.whole }),
    hasMarks: students.some(student => resultIn(assignment, student).mark),
    max: assignment ? shown.filter(input => input.verdict !== "JE").length : totals.max_score,
    hasScores: hasScores(assignment),
  };
}

// scope is what the page shows now.
let scope;
const resultOf = student => resultIn(scope.assignment, student);
const doubtOf = student => doubtIn(scope.assignment, student);

// A verdict is held as its first letter.
const verdicts = {
  A: { name: "AC", mark: "✓", meaning: "accepted: every answer is right" },
  W: { name: "WA", mark: "✗", meaning: "wrong answer: only the first mistake is shown" },
  M: { name: "MISSING", mark: "–", meaning: "no file that can be read" },
  J: { name: "JE", mark: "!", meaning: "judge error: the course's file is at fault" },
  U: { name: "UNGRADED", mark: "?", meaning: "the run could not grade it" },
};

const letterOf = (student, input) => student.verdicts[input.column];
const gradeOf = (student, input) => student.grades[input.column] ?? {};
const studentsWith = (letter, input) => scope.students.filter(student => letterOf(student, input) === letter);
const isGuessed = grade => Boolean(grade.guess || grade.matched_by_name);
const guessOf = grade => grade.guess ?? "matched by its name";

// guessesAbout lists what was assumed in deciding who a student is.
function guessesAbout(student) {
  // Worksheets tie a student's Moodle ids together, so those are no guess.
  const isByWorksheet = alias => hasWorksheets && !student.found_by_name && alias.replace(/_\d+$/, "") === student.full_name;
  const aliases = student.aliases?.filter(alias => !isByWorksheet(alias)) ?? [];
  return [
    student.off_roster && "Not on the roster.",
    student.found_by_name && "Matched to the roster by name, not by id.",
    aliases.length > 0 && `Also taken to be ${aliases.join(", ")}.`,
  ].filter(Boolean);
}
