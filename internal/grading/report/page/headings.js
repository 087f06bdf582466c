// The columns' headings: short, but never two alike.
const headingLength = 24;

const tailOf = (path, length) => [...path].slice(-length).join("");

// telling returns, for paths that end alike, the part where they first differ.
function telling(path, alike) {
  const parts = path.split(/(?<=[-/_ .])/);
  let shared = "";
  while (parts.length > 1 && alike.every(other => other.startsWith(shared + parts[0]))) {
    shared += parts.shift();
  }
  return (shared && "…") + parts[0].replace(/[-/_ .]$/, "");
}

function shortenPaths(paths) {
  const short = new Map(paths.map(path => [path, [...path].length > headingLength ? "…" + tailOf(path, headingLength - 1) : path]));
  const clashes = () => [...Map.groupBy(paths, path => short.get(path)).values()].filter(alike => alike.length > 1);
  for (const alike of clashes()) {
    for (const path of alike) {
      short.set(path, telling(path, alike) + "…" + tailOf(path, headingLength / 2));
    }
  }
  for (const path of clashes().flat()) {
    short.set(path, path);
  }
  return short;
}

const headings = shortenPaths(inputs.map(input => input.path));
