// Draws the Markdown that the rules' pages use: headings, paragraphs, lists, tables, code and emphasis.

/**
 * Links keep only their text, since the page stands alone.
 * @param {string} text
 * @returns {Child[]}
 */
function drawInline(text) {
  return text.split(/(`[^`]+`|\*\*[^*]+\*\*|\*\w[^*`]*\*|\[[^\]]+\]\([^)]+\))/).flatMap((piece, index) => {
    if (index % 2 === 0) return piece;
    if (piece.startsWith("`")) return element("code", piece.slice(1, -1));
    if (piece.startsWith("**")) return element("strong", drawInline(piece.slice(2, -2)));
    if (piece.startsWith("*")) return element("em", piece.slice(1, -1));
    return drawInline(piece.slice(1, piece.indexOf("](")));
  });
}

/**
 * Messages quote code in backticks, and are no Markdown otherwise.
 * @param {string} text
 * @returns {Child[]}
 */
function drawQuoting(text) {
  return text.split(/`([^`]+)`/).map((piece, index) => (index % 2 ? element("code", piece) : piece));
}

/** @param {string[]} lines */
function drawCodeBlock(lines) {
  return element("pre", lines.flatMap((line) => [...colourLine(line), "\n"]));
}

/** @param {string} block lines with no blank one among them */
function drawBlock(block) {
  const lines = block.split("\n");
  if (/^#+ /.test(block)) return element("h4", drawInline(block.replace(/^#+ /, "")));
  if (lines.every((line) => line.startsWith("    "))) return drawCodeBlock(lines.map((line) => line.slice(4)));
  if (block.startsWith("|")) {
    const [headings, , ...rows] = lines.map((line) => line.split("|").slice(1, -1).map((cell) => cell.trim()));
    return table(headings, rows.map((row) => row.map(drawInline)));
  }
  const [beforeItems, ...items] = block.split(/^(?:[-*]|\d+\.) /m);
  const list = element(/^\d/.test(block.slice(beforeItems.length)) ? "ol" : "ul",
    items.map((item) => element("li", drawInline(item))));
  return element("div", beforeItems && element("p", drawInline(beforeItems)), items.length > 0 && list);
}

/** @param {string} page whose title is left out */
function drawMarkdown(page) {
  const parts = page.replace(/^# .*\n/, "").split(/^```.*\n?/m);
  return element("div.prose", parts.flatMap((part, index) => index % 2
    ? drawCodeBlock(part.trimEnd().split("\n"))
    : part.replace(/^#+ .*$/gm, "\n$&\n").split(/\n{2,}/).map((block) => block.replace(/^\n+|\s+$/g, ""))
      .filter(Boolean).map(drawBlock)));
}

/** @param {Rule} rule */
function drawRulePage(rule) {
  return rule.page ? drawMarkdown(rule.page) : element("p", drawQuoting(rule.summary));
}
