// The address holds all that is shown, so that links, Back and reload keep it:
// assignment, id and student (a name), file (a path), q (the search), show (a group), order and page.
// A place always has the student's name in this run.
function currentPlace() {
  const { id, student, ...place } = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  if (!id && !student) {
    return place;
  }
  // Moodle's number at the end of a name may be that of a worksheet that has been replaced.
  const find = key => key && (studentNamed.get(key) || studentWithId(key) || studentOnceNamed(key) || strangerCalled(key) ||
    (hasWorksheets ? studentOnceNamed(key.replace(/_\d+$/, "")) : undefined));
  const found = (id && studentWithId(id)) || find(student) || find(id);
  return { ...place, student: found?.name ?? (student || id) };
}

// addressOf gives the name too, which is all that is left of a student who leaves the roster.
function addressOf({ assignment, student, ...rest }) {
  const id = studentNamed.has(student) && lastingId(studentNamed.get(student));
  const parts = { assignment, id, student, ...rest };
  return "#" + new URLSearchParams(Object.entries(parts).filter(([, value]) => value));
}

const isCell = place => Boolean(place.student && place.file);

// placeBeneath returns the view to draw. A cell opens over the view that led to it,
// or, from a link, over its student alone.
function placeBeneath() {
  const place = currentPlace();
  return isCell(place) ? history.state?.beneath ?? { assignment: place.assignment, student: place.student } : place;
}

// go opens a student, a file, a cell or the overview. It keeps the assignment, unless it is
// given one. The search stays behind in the history, so that a shared link does not carry it.
function go(change) {
  const place = { assignment: currentPlace().assignment, ...change };
  history.pushState(isCell(place) ? { beneath: placeBeneath() } : null, "", addressOf(place));
  dispatchEvent(new Event("moved"));
  if (!isCell(place)) {
    scrollTo(0, 0);
  }
}

// amend changes the address without adding a step for Back.
function amend(change) {
  history.replaceState(null, "", addressOf({ ...currentPlace(), ...change }));
  dispatchEvent(new Event("moved"));
}

function leaveCell() {
  if (history.state?.beneath) {
    history.back();
  } else {
    amend({ file: "" });
  }
}
