// The report, put in the order that people expect.
const report = JSON.parse(document.getElementById("data").textContent);
const totals = report.totals;
const notes = report.attention ?? [];
const naturally = new Intl.Collator(undefined, { numeric: true }).compare;

const inputs = (report.inputs ?? []).map((input, column) => ({ ...input, column }));
inputs.sort((a, b) => naturally(a.path, b.path));
const inputAt = new Map(inputs.map(input => [input.path, input]));

const students = report.students;
const studentNamed = new Map(students.map(student => [student.name, student]));
for (const [name, namesakes] of Map.groupBy(students, student => student.full_name ?? student.name)) {
  for (const student of namesakes) {
    student.label = namesakes.length > 1 ? `${name} (${student.id ?? student.name})` : name;
  }
}
students.sort((a, b) => naturally(a.label, b.label));

// A verdict is held as its first letter.
const verdicts = {
  A: { name: "AC", mark: "✓", meaning: "accepted: every answer is right" },
  W: { name: "WA", mark: "✗", meaning: "wrong answer: only the first mistake is shown" },
  M: { name: "MISSING", mark: "–", meaning: "no file that can be read" },
  J: { name: "JE", mark: "!", meaning: "judge error: the course's file is at fault, and does not count" },
  U: { name: "UNGRADED", mark: "?", meaning: "the run could not grade it" },
};

const letterOf = (student, input) => student.verdicts[input.column];
const gradeOf = (student, input) => student.details[input.column] ?? {};
const studentsWith = (letter, input) => students.filter(student => letterOf(student, input) === letter);
const isGuessed = grade => Boolean(grade.guess || grade.matched_by_name);
const guessOf = grade => grade.guess ?? "matched by its name";

// guessesAbout lists what was assumed in deciding who a student is.
function guessesAbout(student) {
  return [
    student.off_roster && "Not on the roster.",
    student.found_by_name && "Matched to the roster by name, not by id.",
    student.in_doubt && `The score is not final: ${student.mark?.reason ?? "other work may be theirs"}.`,
    student.aliases && `Also taken to be ${student.aliases.join(", ")}.`,
  ].filter(Boolean);
}
