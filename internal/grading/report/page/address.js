// The address holds all that is shown, so that links, Back and reload keep it:
// student (a name), file (a path), q (the search), order and page.
const currentPlace = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
const addressOf = place => "#" + new URLSearchParams(Object.entries(place).filter(([, value]) => value));
const isCell = place => Boolean(place.student && place.file);

// placeBeneath returns the view to draw. A cell opens over the view that led to it.
function placeBeneath() {
  const place = currentPlace();
  return isCell(place) ? history.state?.beneath ?? {} : place;
}

// go opens a student, a file, a cell or the overview, and keeps the search.
function go({ student, file }) {
  const place = { ...currentPlace(), student, file };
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
    amend({ student: "", file: "" });
  }
}
