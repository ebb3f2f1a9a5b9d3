// Draws CUDA source: coloured tokens, and a finding's excerpts with its places marked and labelled.

const TOKEN_KINDS = ["comment", "literal", "sync", "cuda", "keyword"];
const TOKEN = new RegExp([
  /(\/\/.*|\/\*.*?(?:\*\/|$))/,
  /("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])'|\b\d[\w.]*)/,
  /\b(__(?:sync|threadfence|shfl|ballot|any_|all_)\w*|atomic[A-Z]\w*|volatile|cuda\w*Synchronize)\b/,
  /\b(__\w+__|threadIdx|blockIdx|blockDim|gridDim|warpSize)\b/,
  new RegExp("(^\\s*#\\s*\\w+|\\b(?:asm|auto|bool|break|case|char|class|const|constexpr|continue|do|double|else|enum|" +
    "extern|false|float|for|goto|if|inline|int|long|namespace|nullptr|return|short|size_t|sizeof|static|struct|" +
    "switch|template|this|true|typedef|typename|union|unsigned|using|void|while)\\b)"),
].map((part) => part.source).join("|"), "g");

/** @typedef {[number, number, string]} Mark - A range of a line to underline, and the class of its colour. */

/**
 * @param {string} line
 * @param {Mark[]} [marks]
 * @returns {Child[]}
 */
function colourLine(line, marks = []) {
  const classes = new Array(line.length).fill("");
  for (const match of line.matchAll(TOKEN)) {
    const start = match.index ?? 0;
    classes.fill(`.${TOKEN_KINDS[match.slice(1).findIndex(Boolean)]}`, start, start + match[0].length);
  }
  // Of two marks that overlap, the shorter gives the colour.
  const marking = new Array(line.length).fill("");
  for (const [start, end, colour] of [...marks].sort(([from, to], [start, end]) => end - start - (to - from)))
    marking.fill(`.marked${colour}`, start, end);
  marking.forEach((marked, at) => (classes[at] += marked));
  const pieces = [];
  for (let start = 0, end = 1; start < line.length; end++) {
    if (classes[end] === classes[start]) continue;
    pieces.push(classes[start] ? element(`span${classes[start]}`, line.slice(start, end)) : line.slice(start, end));
    start = end;
  }
  return pieces;
}

/**
 * Columns count UTF-8 bytes from 1; strings count UTF-16 units from 0.
 * @param {string} line
 * @param {number} column
 */
function indexOfColumn(line, column) {
  return new TextDecoder().decode(new TextEncoder().encode(line).subarray(0, Math.max(column - 1, 0))).length;
}

/**
 * The part of a place's first line that the place covers.
 * @param {string} line
 * @param {Place} place
 * @returns {[number, number]}
 */
function rangeOfPlace(line, place) {
  const start = indexOfColumn(line, place.column);
  const end = place.end_line > place.line ? line.length : indexOfColumn(line, place.end_column);
  return [start, Math.min(Math.max(end, start + 1), line.length)];
}

/**
 * @param {Finding} finding
 * @param {Line} place
 * @returns {string | undefined} the line as it was stored
 */
function sourceAt(finding, { path, line }) {
  return finding.excerpts.filter((excerpt) => excerpt.path === path)
    .map((excerpt) => excerpt.lines[line - excerpt.first_line]).find((text) => text !== undefined);
}

/**
 * The label is pushed to its column by an unseen copy of the text before it, so tabs and wide characters count alike.
 * @param {string} line
 * @param {Place} place
 * @param {Finding} finding
 */
function drawLabel(line, place, finding) {
  const before = visibleText(line.slice(0, indexOfColumn(line, place.column)));
  return fill(element(`div.label${classOfActor(finding, place)}`), { "data-before": before },
    [element("span.note", place.note)]);
}

/**
 * @param {number} number
 * @param {string} line
 * @param {Place[]} places those that start on this line
 * @param {Finding} finding
 */
function drawLine(number, line, places, finding) {
  const role = places.includes(finding) ? ".primary" : places.length ? ".related" : "";
  const owner = places.length ? classOfActor(finding, places[0]) : "";
  const labels = places.filter((place) => place.note).map((place) => drawLabel(line, place, finding));
  /** @type {Mark[]} */
  const marks = places.map((place) => [...rangeOfPlace(line, place), classOfActor(finding, place)]);
  return element(`div.line${role}${owner}`, element("span.number", String(number)),
    element("div.code", element("div", colourLine(line, marks)), labels));
}

/**
 * @param {string} path
 * @param {{line: number, row: Element}[]} rows in order; an added line has line 0
 */
function drawListing(path, rows) {
  let above = 0;
  const drawn = rows.flatMap(({ line, row }) => {
    const isAfterGap = above > 0 && line > above + 1;
    above = line || above;
    return [isAfterGap && element("div.line.gap", element("span.number", "⋮")), row];
  });
  return element("figure.source", element("figcaption", drawPath({ path, line: 0 })),
    element("div.lines", element("div", drawn)));
}

/**
 * One listing for each file that the finding points at, with the excerpts that overlap joined.
 * @param {Finding} finding
 */
function drawSource(finding) {
  const places = [finding, ...finding.related];
  return [...new Set(places.map((place) => place.path))].map((path) => {
    const here = places.filter((place) => place.path === path);
    const lines = new Map(here.map((place) => [place.line, ""]));
    // The later excerpts hold what the steps and the fix name, and are quoted with those.
    for (const excerpt of finding.excerpts.slice(0, places.length).filter((each) => each.path === path))
      excerpt.lines.forEach((text, offset) => lines.set(excerpt.first_line + offset, text));
    return drawListing(path, [...lines].sort(([left], [right]) => left - right).map(([line, text]) =>
      ({ line, row: drawLine(line, text, here.filter((place) => place.line === line), finding) })));
  });
}

/**
 * One line with its file. Without a path, only the number is known.
 * @param {Finding} finding
 * @param {Line} place
 */
function drawQuote(finding, place) {
  return element("div.quote", place.path ? drawPath(place) : element("span.path", `line ${place.line}`),
    element("code", colourLine(sourceAt(finding, place)?.trim() ?? "")));
}

/** @param {DiffLine[]} diff */
function drawDiff(diff) {
  return [...new Set(diff.map(({ path }) => path))].map((path) =>
    drawListing(path, diff.filter((each) => each.path === path).map(({ mark, line, text }) => ({
      line,
      row: element(`div.line${mark === "+" ? ".added" : mark === "-" ? ".removed" : ""}`,
        element("span.number", line ? String(line) : ""), element("span.sign", mark),
        element("div.code", colourLine(text))),
    }))));
}

/**
 * Brings a mark that lies beyond the right edge of its listing into sight.
 * @param {Element} container
 */
function scrollToMarks(container) {
  for (const lines of container.querySelectorAll(".lines")) {
    const mark = lines.querySelector(".primary .marked") ?? lines.querySelector(".marked");
    const offset = mark ? mark.getBoundingClientRect().left - lines.getBoundingClientRect().left : 0;
    if (offset > lines.clientWidth * 0.7) lines.scrollLeft = offset - lines.clientWidth * 0.3;
  }
}
