// One file, across the class.
const countedCases = 1000; // those over which the report counts misses

// firstMistakes ranks the cases for a report that has not counted the misses.
function firstMistakes(input, wrong) {
  const byCase = Map.groupBy(wrong, student => firstMiss(gradeOf(student, input), input)?.case);
  const explained = new Map(input.wrong?.map(one => [one.case, one]));
  byCase.delete(undefined);
  return [...byCase]
    .map(([number, some]) => ({ ...explained.get(number), case: number, misses: some.length }))
    .sort((a, b) => b.misses - a.misses || a.case - b.case)
    .slice(0, 10);
}

function drawRanking(input, wrong) {
  const ranked = input.missed ?? firstMistakes(input, wrong);
  const basis = input.missed ? "Every mistake counts here, not only each student's first." : "Only each student's first mistake counts here.";
  return ranked.length > 0 && section("ranking", "Cases that most got wrong",
    quiet(basis, input.missed && input.cases > countedCases && ` The first ${countedCases.toLocaleString()} cases were counted.`),
    box("cards", ranked.map(missed => make("article", {},
      make("h3", {}, `Case ${missed.case}: missed by ${missed.misses.toLocaleString()}`),
      bar("width", missed.misses / ranked[0].misses),
      missed.maze && [paragraph("The right answer is ", bold(missed.answer), "."), drawCase(missed)],
      !missed.maze && missed.case > input.cases && paragraph("One answer too many: the input has no such case.")))));
}

function describeGrade(grade, input) {
  const source = grade.own ?? input;
  if (!grade.case && !grade.format) {
    return grade.own?.problem ?? grade.note ?? grade.unused?.map(file => `${file.name}: ${file.reason}`).join(" ");
  }
  const mistake = describeFormat(grade, source) ?? `Case ${grade.case}: the student has ${grade.found}, where ${grade.expected} is right.`;
  return [mistake, " ", describeRight(grade, source)];
}

function drawFile(input) {
  const [wrong, missing] = [..."WM"].map(letter => studentsWith(letter, input));
  const faulty = input.verdict ? [] : [..."JU"].flatMap(letter => studentsWith(letter, input));
  const tally = Object.entries(verdicts).map(([letter, { name }]) => {
    const n = studentsWith(letter, input).length;
    return n > 0 && [tag(letter, `${name} ${n.toLocaleString()}`), " "];
  });
  const nameOf = student => cellLink(student.name, input.path, student.label);
  const listGrades = some => list(some, student => [nameOf(student), describeGrade(gradeOf(student, input), input)], input.personal ? 50 : 10);
  const hasNote = student => gradeOf(student, input).note || gradeOf(student, input).unused;
  return [
    make("header", {}, box("",
      title(input.path),
      quiet(input.personal ? "Each student has a file of their own · " : input.cases > 0 && `${count(input.cases, "case")} · `, aboutRun()),
      paragraph(tally))),
    input.verdict && section("problem", "Counts for nobody", drawProblem(input)),
    !input.personal && drawRanking(input, wrong),
    !input.verdict && section("missing", `Not handed in (${missing.length.toLocaleString()})`,
      missing.length === 0 && quiet("Nobody."),
      make("ul", { className: "names" }, missing.filter(student => !hasNote(student)).map(student => make("li", {}, nameOf(student)))),
      listGrades(missing.filter(hasNote))),
    wrong.length > 0 && section("mistakes", `Each student's first mistake (${wrong.length.toLocaleString()})`, listGrades(wrong)),
    faulty.length > 0 && section("faulty", "Not graded", listGrades(faulty)),
  ];
}
