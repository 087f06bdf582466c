// The story of one grade.
const endOfFile = "the end of the file";

// describeFormat says what is wrong with the form of a file, if anything is.
function describeFormat(grade, source) {
  const tally = `The file has ${count(grade.answers ?? 0, "answer")} for ${count(source.cases ?? 0, "case")}.`;
  return {
    empty: "The file is empty.",
    "too-few": tally,
    "too-many": tally,
    "not-an-answer": `The file has “${grade.token}”, which is not YES or NO.`,
    "too-long": "The file is far too long, and was not read to its end.",
  }[grade.format];
}

// firstMiss returns the first wrong YES or NO. A format mistake is not one.
function firstMiss(grade, source) {
  if (!grade.format) {
    return grade.case && grade;
  }
  const expected = source.wrong?.find(wrong => wrong.case === grade.first_miss)?.answer;
  return expected && { case: grade.first_miss, expected, found: expected === "YES" ? "NO" : "YES" };
}

const describeRight = (grade, source) => grade.right !== undefined && `${grade.right.toLocaleString()} of ${count(source.cases, "case")} right.`;

function drawMistake(grade, source) {
  const answer = (word, ifNone) => word === endOfFile ? ifNone : bold(word);
  const explained = source.wrong?.find(wrong => wrong.case === grade.case);
  return [
    paragraph(bold(`First mistake: case ${grade.case}.`), " There may be others after it."),
    make("dl", { className: "answers" },
      make("dt", {}, "The student's answer"),
      make("dd", {}, answer(grade.found, "none: their file ends here")),
      make("dt", {}, "The right answer"),
      make("dd", {}, answer(grade.expected, "none: the input has no more cases"))),
    explained && drawCase(explained),
  ];
}

// drawProblem says why an input could not be used.
function drawProblem(source) {
  const disputed = source.wrong?.[0];
  return source.problem && [
    paragraph(source.problem),
    disputed && [paragraph(`The solver's answer to case ${disputed.case} is `, bold(disputed.answer), "."), drawCase(disputed)],
  ];
}

function drawStory(student, input) {
  const grade = gradeOf(student, input);
  const source = grade.own ?? input;
  const miss = firstMiss(grade, source);
  return [
    drawProblem(source),
    describeRight(grade, source) && paragraph(describeRight(grade, source)),
    grade.format && paragraph(tag("doubtful", "format"), " ", describeFormat(grade, source)),
    miss && drawMistake(miss, source),
    ...copiedNotes(student, input).map(note => make("p", { className: "others" }, tag("serious", "copied"), " ", note.other_student ? describeCopy(note) : note.message)),
    ...(grade.unused ?? []).map(file => paragraph(tag("serious", "not graded"), " ", bold(file.name), ": ", file.reason)),
    // A note on wrong answers may say whose they are.
    grade.note && !grade.unused?.some(file => file.reason === grade.note) && make("p", { className: grade.case ? "others" : "" }, grade.note),
    grade.own?.file && quiet(`Their own input: ${grade.own.file}`),
    grade.file && quiet(`Handed in: ${grade.file}`),
    isGuessed(grade) && paragraph(tag("guess", "guess"), " ", guessOf(grade)),
    grade.attempt && quiet(`Counted: ${grade.attempt}.`),
    grade.late && paragraph(tag("doubtful", "late"), " Handed in late."),
  ].filter(Boolean);
}

const drawGuesses = student => guessesAbout(student).map(guess => paragraph(tag("guess", "identity"), " ", guess));

// feedbackFile says where a student's own page is, for an assignment or for the whole run.
function feedbackFile(assignment, student) {
  const { feedback } = resultIn(assignment, student);
  return feedback && [bold(feedback), " in ", reportFile(assignment, "feedback.zip", (assignment ? assignment.name + "/" : "") + "feedback.zip")];
}

// drawSharing warns that a link to one student is still the page of the whole class.
function drawSharing(assignment, student) {
  const file = feedbackFile(assignment, student);
  const narrower = assignment || assignments.length < 2 ? [] : assignments.filter(one => resultIn(one, student).feedback);
  return make("p", { className: "sharing screen" },
    "This page holds the whole class's grades, so do not share it or its link with a student. ",
    file ? ["Share their feedback file: ", file, "."] : narrower.length === 0 && "This run has no feedback file for them.",
    narrower.length > 0 && [" They have a feedback file for each of these: ", withCommas(narrower.map(one => assignmentLink(one, student))), "."]);
}

function drawDoubt(assignment, student) {
  const doubt = hasScores(assignment) && doubtIn(assignment, student);
  return doubt && make("p", { className: "others" }, tag("serious", "not final"), ` The score is not final: ${doubt}.`);
}

function drawCell(student, input) {
  const letter = letterOf(student, input);
  return [
    make("h2", { id: "cell-title" }, studentLink(student.name), " · ", fileLink(input.path)),
    quiet(tag(letter), " ", verdicts[letter].meaning),
    drawStory(student, input),
    drawDoubt(assignmentOf(input.path), student),
    drawGuesses(student),
    drawSharing(assignmentOf(input.path), student),
  ];
}
