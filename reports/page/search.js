// The filters over the findings.

/**
 * @typedef {{search: string, path: string, rule: string, severity: string, status: string, verdict: string,
 *            run: string, change: string}} Filter
 */

/** @type {(keyof Filter)[]} */
const FILTER_KEYS = ["search", "path", "rule", "severity", "status", "verdict", "run", "change"];
/** @type {Record<string, string>} What a run can do to a finding, and how that is said. */
const CHANGES = { appeared: "appeared", reopened: "came back", fixed: "was fixed" };

/** @param {string} text */
function escapePattern(text) {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** @param {string} piece of a glob: a wildcard, a set in brackets, an escape or one character */
function patternOfGlobPiece(piece) {
  if (piece.startsWith("/**")) return "(?:/.*)?";
  if (piece === "?") return ".";
  if (piece.startsWith("*")) return ".*";
  if (piece.length > 2) return `[${piece.slice(1, -1).replace(/^!/, "^").replace(/[[\]]/g, "\\$&")}]`;
  return escapePattern(piece.slice(-1));
}

/**
 * As `findings --path` in the project root: `*` crosses slashes, and a folder stands for all that is in it.
 * @param {string} glob
 * @returns {(path: string) => boolean}
 */
function matcherOfGlob(glob) {
  const written = glob.trim().split("/").filter((name) => name && name !== ".").map((name) => `/${name}`).join("");
  const pieces = written.match(/\/\*\*(?=\/)|\*+|\[[!^]?\]?[^\]]*\]|\\?[^]/g) ?? [];
  let pattern = /$^/;
  try {
    pattern = new RegExp(`^${pieces.map(patternOfGlobPiece).join("")}(?:/|$)`, "s");
  } catch {
    // A range that runs backwards, as in [z-a], matches nothing.
  }
  return (path) => {
    const rooted = path.startsWith("/") ? path : `/${path}`;
    return `${rooted}/`.startsWith(`${written}/`) || pattern.test(rooted);
  };
}

/**
 * A place as an editor, a compiler or the checker prints it, from any folder and with whatever follows it.
 * @param {string} search
 * @returns {((place: Place) => boolean) | undefined}
 */
function matcherOfPlace(search) {
  const [, written, number] = /^\s*(.*?[^\s:]):(\d+)(?:[:\s)]|$)/.exec(search) ?? [];
  if (!written) return undefined;
  const path = `/${written.replace(/^(?:\.*\/)+/, "")}`;
  const line = Number(number);
  /** @param {string} own */
  const isSameFile = (own) =>
    `/${own}`.endsWith(path) || (path.endsWith(own) && /[/\s(]$/.test(path.slice(0, -own.length)));
  return (place) => place.line <= line && line <= Math.max(place.line, place.end_line) && isSameFile(place.path);
}

/**
 * @param {Finding[]} findings
 * @returns {(filter: Partial<Filter>) => Finding[]} a search that gives the gravest findings first
 */
function createSearch(findings) {
  const sorted = SEVERITIES.flatMap((severity) => findings.filter((finding) => finding.severity === severity));
  /** @type {string[]} */
  const texts = [];
  /** @type {(finding: Finding, index: number) => string} */
  const textOf = (finding, index) => (texts[index] ??= [finding.id, finding.path, finding.rule, finding.function,
    finding.kernel, finding.message, finding.witness, finding.verdict_note].join("\n").toLowerCase());
  return ({ search = "", path, rule, severity, status, verdict, run, change }) => {
    const words = search.toLowerCase().split(/\s+/).filter(Boolean);
    const isAtPlace = matcherOfPlace(search);
    const isInPath = path && matcherOfGlob(path);
    return sorted.filter((finding, index) =>
      (!rule || finding.rule === rule) &&
      (!severity || finding.severity === severity) &&
      (status ? [finding.status, "all"].includes(status) : finding.status !== "fixed") &&
      (verdict ? [...verdictsOf(finding), "all"].includes(verdict) : !isDismissed(finding)) &&
      (!run || finding.history.some((entry) =>
        String(entry.run) === run && (!change || changesOf(entry).includes(change)))) &&
      (!isInPath || isInPath(finding.path)) &&
      (isAtPlace ? isAtPlace(finding) || finding.related.some(isAtPlace)
        : words.every((word) => textOf(finding, index).includes(word))));
  };
}

/**
 * @param {Finding[]} findings
 * @returns {string[]} every folder that holds one, at any depth
 */
function foldersOf(findings) {
  const folders = [...new Set(findings.map((finding) => finding.path))].flatMap((path) =>
    [...path.matchAll(/\//g)].map((slash) => path.slice(0, slash.index)));
  return [...new Set(folders)].filter(Boolean).sort();
}
