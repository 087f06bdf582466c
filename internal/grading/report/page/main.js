// Draws what the address asks for. What is already drawn stays, and keeps its focus.
const drawn = { grid: null, view: null };
let focusInOverview = null;

function showScope(place) {
  const assignment = assignmentNamed.get(place.assignment);
  if (scope && scope.assignment === assignment) {
    return;
  }
  scope = scopeOf(assignment);
  drawn.grid = null;
  drawn.view = null;
  byId("assignment").value = assignment?.name ?? "";
  byId("order").hidden = !scope.hasScores;
  drawAlerts();
  drawAttention();
  drawSummary();
  fill(byId("legend"), legend(), make("span", {}, make("span", { className: "tag M noted" }, "corner"), " a guess, a note, a later attempt or late work"));
}

function showGrid(place) {
  const key = addressOf({ q: place.q, show: place.show, order: place.order, page: place.page });
  if (key === drawn.grid) {
    return;
  }
  drawn.grid = key;
  if (byId("search").value !== (place.q ?? "")) {
    byId("search").value = place.q ?? "";
  }
  byId("order").value = ["low", "high"].includes(place.order) ? place.order : "";
  byId("overview").classList.toggle("searching", Boolean(place.q?.trim() || groupOf(place)));
  drawGrid(place);
}

function drawView({ unknown, student, file }) {
  if (unknown) {
    return [title("No such assignment"), paragraph(`This run has no assignment “${unknown}”.`)];
  }
  if (student && !studentNamed.has(student)) {
    return [title("No such student"), paragraph(`This run has no student named “${student}”.`)];
  }
  if (file && !inputAt.has(file)) {
    return [title("No such file"), paragraph(`This run has no file “${file}”.`)];
  }
  return student ? drawStudent(studentNamed.get(student)) : drawFile(inputAt.get(file));
}

function showView({ assignment, student, file }) {
  const unknown = !scope.assignment && !student && !file && assignment;
  const key = addressOf({ unknown, student, file });
  if (key === drawn.view) {
    return;
  }
  drawn.view = key;
  const isOverview = !unknown && !student && !file;
  byId("overview").hidden = !isOverview;
  byId("view").hidden = isOverview;
  if (isOverview) {
    fill(byId("view"));
    document.title = byId("heading").textContent;
    // What had the focus is gone if the page now shows another assignment.
    const target = focusInOverview?.isConnected ? focusInOverview : byId("heading");
    target.focus({ preventScroll: true });
    return;
  }
  const controls = make("nav", { className: "screen" },
    link({ assignment: scope.assignment?.name }, "← The whole class"),
    student && scope.assignment && link({ assignment: "", student }, "All their assignments"),
    make("button", { onclick: () => print() }, "Print"));
  const heading = fill(byId("view"), controls, drawView({ unknown, student, file })).querySelector("h1");
  document.title = `${heading.textContent} · Grading report`;
  heading.focus({ preventScroll: true });
}

function show() {
  const place = currentPlace();
  const student = studentNamed.get(place.student);
  const input = inputAt.get(place.file);
  const opensCell = Boolean(student && input);
  if (!opensCell) {
    byId("cell").close();
  }
  // Before anything is drawn again, since that may remove it.
  if (!byId("overview").hidden && !byId("cell").open) {
    focusInOverview = document.activeElement;
  }
  showScope(place);
  const beneath = opensCell ? placeBeneath() : place;
  // The grid stays as it was behind a student or a file, for Back.
  if (!beneath.student && !beneath.file) {
    showGrid(beneath);
  }
  showView(beneath);
  document.body.classList.toggle("one-student", Boolean(student));
  if (opensCell) {
    fill(byId("story"), drawCell(student, input));
    byId("cell").showModal();
    byId("cell").scrollTop = 0;
  }
}

byId("search").oninput = event => amend({ q: event.target.value, page: "" });
byId("order").onchange = event => amend({ order: event.target.value, page: "" });
byId("assignment").onchange = event => go({ ...currentPlace(), assignment: event.target.value, page: "" });
byId("back").onclick = event => event.target.ariaDisabled === "false" && amend({ page: shownPage - 1 });
byId("forward").onclick = event => event.target.ariaDisabled === "false" && amend({ page: shownPage + 1 });
byId("close").onclick = () => byId("cell").close();
byId("cell").onclose = () => {
  // If the address has moved on, that is what closed it.
  if (!byId("cell").open && isCell(currentPlace())) {
    leaveCell();
  }
};
addEventListener("moved", show);
addEventListener("popstate", show);
addEventListener("beforeprint", () => {
  if (!byId("overview").hidden && !byId("cell").open) {
    drawPrintedGrid(currentPlace());
  }
});
addEventListener("afterprint", () => fill(byId("printed")));

add(byId("assignment"), assignments.map(({ name }) => make("option", { value: name }, name)));
byId("assignment").hidden = assignments.length === 0;
show();
