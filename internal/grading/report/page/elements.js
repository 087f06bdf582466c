// Names come from users. They enter the page only as text nodes and properties.
const byId = id => document.getElementById(id);

// add leaves out the parts that a condition has turned off.
function add(element, ...parts) {
  for (const part of parts.flat(Infinity).filter(Boolean)) {
    element.append(part);
  }
  return element;
}

function fill(element, ...parts) {
  element.replaceChildren();
  return add(element, parts);
}

const make = (name, properties, ...parts) => add(Object.assign(document.createElement(name), properties), parts);
const box = (className, ...parts) => make("div", { className }, parts);
const paragraph = (...parts) => make("p", {}, parts);
const quiet = (...parts) => make("p", { className: "quiet" }, parts);
const bold = text => make("b", {}, text);
const section = (id, title, ...parts) => make("section", { id }, make("h2", {}, title), parts);
const title = (...parts) => make("h1", { tabIndex: -1 }, parts);
const tag = (letter, text = verdicts[letter].name) => make("span", { className: "tag " + letter }, text);
const count = (n, one, many = one + "s") => `${n.toLocaleString()} ${n === 1 ? one : many}`;
const withCommas = parts => parts.map((part, i) => [i > 0 && ", ", part]);
const formatTime = time => new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
// As on the student's page, a score is never rounded up to a whole point that was not earned.
const formatScore = score => Math.min(score, Math.floor(score + 1e-9) + .99).toLocaleString(undefined, { maximumFractionDigits: 2 });
const aboutRun = () => `${formatTime(report.time)} · run ${report.run}` + (report.prefix ? ` · only ${report.prefix}` : "");

function link(place, ...parts) {
  function onclick(event) {
    // With one of these keys, the browser opens a tab or a window.
    if (!event.ctrlKey && !event.metaKey && !event.shiftKey) {
      event.preventDefault();
      go(place);
    }
  }
  return make("a", { href: addressOf({ assignment: scope.assignment?.name, ...place }), onclick }, parts);
}

// These give plain text for a student or a file that is not in this run.
const studentLink = name => studentNamed.has(name) ? link({ student: name }, studentNamed.get(name).label) : name;
const fileLink = path => inputAt.has(path) ? link({ file: path }, path) : path;
const cellLink = (name, path, text = path) => studentNamed.has(name) && inputAt.has(path) ? link({ student: name, file: path }, text) : text;

const assignmentLink = ({ name }, student) => link({ assignment: name, student: student?.name }, name);

// reportFile links to one of the files of an assignment, or of the whole run.
function reportFile(assignment, name, text = name) {
  return make("a", { href: (assignment ? encodeURIComponent(assignment.name) + "/" : "") + encodeURIComponent(name) }, text);
}

// describePlace says which file has a mark, or why none does.
function describePlace({ state, reason }) {
  const isInFile = state !== "withheld" && state !== "kept";
  const label = isInFile ? state + ".csv" : { withheld: "withheld", kept: "no file" }[state];
  return [tag(groups[state].colour, label), reason && [" ", make("span", { className: "others" }, reason)]];
}

function bar(side, share) {
  const element = box("bar");
  element.style[side] = 100 * share + "%";
  return box("track", element);
}

function legend() {
  const letters = report.complete ? "AWMJ" : "AWMJU";
  return [...letters].map(letter => {
    const { mark, name, meaning } = verdicts[letter];
    return make("span", {}, tag(letter, `${mark} ${name}`), " ", meaning);
  });
}

// list shows a few rows, and more on request.
function list(items, cellsOf, atFirst = 10) {
  const rows = make("ul", { className: "list" });
  const more = make("button", { className: "more", onclick: showMore });
  // The button moves far down or goes, so the focus moves to the first new row.
  function showMore() {
    const shown = rows.children.length;
    extend(200);
    rows.children[shown].tabIndex = -1;
    rows.children[shown].focus();
  }
  function extend(by) {
    const shown = rows.children.length;
    add(rows, items.slice(shown, shown + by).map(item => make("li", {}, cellsOf(item).map(cell => box("", cell)))));
    const left = items.length - rows.children.length;
    more.textContent = `${left.toLocaleString()} more…`;
    more.hidden = left === 0;
  }
  extend(atFirst);
  return [rows, more];
}
