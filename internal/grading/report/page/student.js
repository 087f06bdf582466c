// One student alone. What may name anyone else has the class "others", which is not printed.
function drawScore(student) {
  if (!scope.hasScores) {
    return paragraph("No score: the run is incomplete.");
  }
  if (!takesPart(scope.assignment, student)) {
    return paragraph(`They take no part in ${scope.assignment.name}.`);
  }
  const [score, max] = [pointsOf(resultOf(student)), resultOf(student).max_score];
  const uncounted = scope.inputs.length - max;
  return [
    make("p", { id: "score" }, bold(formatScore(score)), ` out of ${max}`, doubtOf(student) && ", not final"),
    uncounted > 0 && quiet(`Not counted, for a judge error: ${uncounted} of ${count(scope.inputs.length, "file")}.`),
  ];
}

function describeMark({ mark }) {
  return mark && [mark.value && `Our mark: ${mark.value}. `, `Gradebook: ${mark.existing ?? "empty"}. `, describePlace(mark)];
}

function drawTheirAssignments(student) {
  function cellsOf(assignment) {
    const result = resultIn(assignment, student);
    if (!takesPart(assignment, student)) {
      return [assignmentLink(assignment, student), "–", "They take no part."];
    }
    if (!isStarted(assignment)) {
      return [assignmentLink(assignment, student), "–", "Nobody has handed it in."];
    }
    const score = [`${formatScore(pointsOf(result))} out of ${result.max_score}`, doubtIn(assignment, student) && ", not final"];
    return [assignmentLink(assignment, student), hasScores(assignment) ? score : "–", [!result.handed_in && "Nothing handed in. ", describeMark(result)]];
  }
  return section("their-assignments", "Assignments", list(assignments, cellsOf, assignments.length));
}

function drawStudent(student) {
  const verdictLine = (input, text) => [tag(letterOf(student, input)), " ", link({ file: input.path }, text)];
  const verdictList = some => make("ul", { className: "names verdicts" },
    some.map(input => make("li", { title: input.path }, verdictLine(input, headings.get(input.path)))));
  const stories = new Map(scope.inputs.map(input => [input, drawStory(student, input)]));
  const hasStory = input => stories.get(input).length > 0;
  const cards = some => some.length > 0 &&
    box("cards", some.map(input => make("article", {}, make("h3", {}, verdictLine(input, input.path)), stories.get(input))));
  const withVerdict = letters => scope.inputs.filter(input => letters.includes(letterOf(student, input)));
  const isDue = assignment => isStarted(assignment) && takesPart(assignment, student);
  const absent = withVerdict("M").filter(input => !hasStory(input) && isDue(assignmentOf(input.path)));
  const results = scope.assignment || !student.assignments ? [resultOf(student)] : student.assignments;
  const unused = results.flatMap(result => result.unused ?? []);
  const theirNotes = notesAbout(student).filter(note => scope.notes.includes(note));
  const names = [student.id && `id ${student.id}`, ...student.other_ids ?? [], student.name !== student.label && `${student.name} in grades.csv`];
  return [
    make("header", {},
      box("",
        title(student.label, scope.assignment && ` · ${scope.assignment.name}`),
        quiet(names.filter(Boolean).join(" · ")),
        quiet(aboutRun()),
        resultOf(student).mark ? paragraph(describeMark(resultOf(student))) : drawDoubt(scope.assignment, student),
        drawGuesses(student)),
      box("", drawScore(student))),
    drawSharing(scope.assignment, student),
    cards([...withVerdict("W"), ...withVerdict("M")].filter(hasStory)),
    unused.length > 0 && section("unused", "Files that were not graded", list(unused, file => [file.name, file.reason])),
    absent.length > 0 && section("absent", "Not handed in", verdictList(absent)),
    theirNotes.length > 0 && box("others", section("their-notes", "Needs attention", listNotes(theirNotes))),
    !scope.assignment && assignments.length > 1 && drawTheirAssignments(student),
    section("verdicts", "Verdicts", box("legend", legend()), verdictList(scope.inputs)),
    cards(withVerdict("AJU").filter(hasStory)),
  ];
}
