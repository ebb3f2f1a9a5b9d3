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

/**
 * @param {string} line
 * @param {[number, number][]} [marks] ranges of the line to underline
 * @returns {Child[]}
 */
function colourLine(line, marks = []) {
  const classes = new Array(line.length).fill("");
  for (const match of line.matchAll(TOKEN)) {
    const start = match.index ?? 0;
    classes.fill(`.${TOKEN_KINDS[match.slice(1).findIndex(Boolean)]}`, start, start + match[0].length);
  }
  for (const [start, end] of marks) for (let at = start; at < end; at++) classes[at] += ".marked";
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
 * @returns {Map<string, Map<number, string>>} the stored lines by path and number
 */
function linesOf(finding) {
  const files = new Map();
  [finding, ...finding.related].forEach((place, index) => {
    if (!files.has(place.path)) files.set(place.path, new Map());
    const { first_line: first, lines } = finding.excerpts[index];
    lines.forEach((line, offset) => files.get(place.path).set(first + offset, line));
  });
  return files;
}

/**
 * @param {number} number
 * @param {string} line
 * @param {Place[]} places those that start on this line
 * @param {Finding} finding
 */
function drawLine(number, line, places, finding) {
  const role = places.includes(finding) ? ".primary" : places.length ? ".related" : "";
  const labels = places.filter((place) => place.note).map((place) => {
    const indent = line.slice(0, indexOfColumn(line, place.column)).replace(/[^\t]/g, " ");
    return element("div.label", element("span.indent", indent), element("span.note", place.note));
  });
  const code = element("div", colourLine(line, places.map((place) => rangeOfPlace(line, place))));
  return element(`div.line${role}`, element("span.number", String(number)), element("div.code", code, labels));
}

/**
 * One listing for each file, with the excerpts that overlap joined.
 * @param {Finding} finding
 */
function drawSource(finding) {
  return [...linesOf(finding)].map(([path, lines]) => {
    const places = [finding, ...finding.related].filter((place) => place.path === path);
    const numbers = [...lines.keys()].sort((left, right) => left - right);
    const rows = numbers.flatMap((number, index) => [
      index > 0 && number > numbers[index - 1] + 1 && element("div.line.gap", element("span.number", "⋮")),
      drawLine(number, lines.get(number) ?? "", places.filter((place) => place.line === number), finding),
    ]);
    const unquoted = places.filter((place) => !lines.has(place.line)).map((place) =>
      drawLine(place.line, "", [place], finding));
    return element("figure.source", element("figcaption", path), element("div.lines", element("div", rows, unquoted)));
  });
}
