// Builds elements. Strings become text nodes here and nowhere become markup, which is what keeps users' text inert.

/** @typedef {Node | string | false | null | undefined} Child */

// Control characters and direction overrides could make code read differently from how it compiles.
const INVISIBLE = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]/g;

/** @param {string} text */
function visibleText(text) {
  return text.replace(INVISIBLE, (character) => `\\u{${character.charCodeAt(0).toString(16)}}`);
}

/**
 * @template {Element} T
 * @param {T} node
 * @param {Record<string, string | number>} attributes
 * @param {(Child | Child[])[]} children
 * @returns {T}
 */
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  for (const child of children.flat()) if (child) node.append(typeof child === "string" ? visibleText(child) : child);
  return node;
}

/**
 * @param {string} selector a tag and its classes, as in "span.badge.error"
 * @param {...(Child | Child[])} children
 */
function element(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  return fill(document.createElement(tag), classes.length ? { class: classes.join(" ") } : {}, children);
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Child | Child[])} children
 */
function graphic(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {Record<string, string>} route
 * @param {...Child} children
 */
function link(route, ...children) {
  return fill(element("a"), { href: `#${new URLSearchParams(route)}` }, children);
}

/**
 * Where there is too little room for it, the folders give way and the file and line stay.
 * @param {Line} place with line 0 for a whole file
 */
function drawPath({ path, line }) {
  const cut = Math.max(path.lastIndexOf("/"), 0);
  return fill(element("span.path"), { title: visibleText(path) }, [
    cut > 0 && element("span.folder", path.slice(0, cut)), element("span.file", path.slice(cut)),
    line > 0 && element("span.at", `:${line}`)]);
}

/** @param {string} word */
function badge(word) {
  return fill(element("span.badge"), { "data-word": word }, [word]);
}

/**
 * @param {string[]} headings
 * @param {(Child | Child[])[][]} rows
 */
function table(headings, rows) {
  const drawn = element("table", element("thead", element("tr", headings.map((heading) => element("th", heading)))),
    element("tbody", rows.map((row) => element("tr", row.map((cell, column) =>
      fill(element("td"), { "data-heading": headings[column] ?? "" }, [cell]))))));
  return element("div.table", drawn);
}

/**
 * @param {string} title
 * @param {...(Child | Child[])} children
 */
function section(title, ...children) {
  return element("section", element("h3", title), ...children);
}

/**
 * Content that is built only when it is opened.
 * @param {string} summary
 * @param {() => Node} draw
 */
function folded(summary, draw) {
  const details = element("details", element("summary", summary));
  details.addEventListener("toggle", () => details.append(draw()), { once: true });
  return details;
}

/**
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {string} time in ISO 8601 */
function readableTime(time) {
  return `${time.slice(0, 10)} ${time.slice(11, 16)} UTC`;
}

/** @param {string | undefined} commit */
function shortCommit(commit) {
  return commit ? element("code", commit.slice(0, 8)) : "";
}
