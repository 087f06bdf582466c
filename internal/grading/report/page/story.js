// The story of one grade.
const endOfFile = "the end of the file";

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
  return [
    drawProblem(source),
    grade.case && drawMistake(grade, source),
    // A note on wrong answers may say whose they are.
    grade.note && make("p", { className: grade.case ? "others" : "" }, grade.note),
    grade.own?.file && quiet(`Their own input: ${grade.own.file}`),
    grade.file && quiet(`Handed in: ${grade.file}`),
    isGuessed(grade) && paragraph(tag("guess", "guess"), " ", guessOf(grade)),
    grade.attempt && quiet(`Counted: ${grade.attempt}.`),
    grade.late && paragraph(tag("doubtful", "late"), " Handed in late."),
  ].filter(Boolean);
}

const drawGuesses = student => guessesAbout(student).map(guess => paragraph(tag("guess", "identity"), " ", guess));

function drawCell(student, input) {
  const letter = letterOf(student, input);
  return [
    make("h2", { id: "cell-title" }, studentLink(student.name), " · ", fileLink(input.path)),
    quiet(tag(letter), " ", verdicts[letter].meaning),
    drawStory(student, input),
    drawGuesses(student),
  ];
}
