// One student alone. What may name anyone else has the class "others", which is not printed.
function drawScore(student) {
  if (!report.complete) {
    return paragraph("No score: the run is incomplete.");
  }
  const uncounted = inputs.length - student.max;
  return [
    make("p", { id: "score" }, bold(String(student.score)), ` out of ${student.max}`, student.in_doubt && ", not final"),
    uncounted > 0 && quiet(`Not counted, for a judge error: ${uncounted} of ${count(inputs.length, "file")}.`),
  ];
}

function drawStudent(student) {
  const verdictLine = (input, text) => [tag(letterOf(student, input)), " ", link({ file: input.path }, text)];
  const stories = inputs.map(input => ({ input, story: drawStory(student, input) })).filter(({ story }) => story.length > 0);
  const theirNotes = notes.filter(note => note.student === student.name);
  const names = [student.id && `id ${student.id}`, student.name !== student.label && `${student.name} in grades.csv`];
  return [
    make("header", {},
      box("", title(student.label), quiet(names.filter(Boolean).join(" · ")), quiet(aboutRun()), drawGuesses(student)),
      box("", drawScore(student))),
    theirNotes.length > 0 && box("others", section("their-notes", "Needs attention", listNotes(theirNotes))),
    section("verdicts", "Verdicts",
      box("legend", legend()),
      make("ul", { className: "names" }, inputs.map(input => make("li", { title: input.path }, verdictLine(input, headings.get(input.path)))))),
    box("cards", stories.map(({ input, story }) => make("article", {}, make("h3", {}, verdictLine(input, input.path)), story))),
  ];
}
