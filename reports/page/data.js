// The data that reports/html.c puts in the page. These files are joined into one script.

/**
 * @typedef {{path: string, line: number}} Line
 * @typedef {Line & {column: number, end_line: number, end_column: number, note: string, is_call?: boolean}} Place
 * @typedef {{path: string, first_line: number, lines: string[]}} Excerpt
 * @typedef {Line & {actor: string, side: number, action: string, is_blocked: boolean}} Step - `side` indexes `actors`.
 * @typedef {Line & {mark: string, text: string}} DiffLine - A line that is added has no number.
 * @typedef {{time: string, run?: number, status?: string, commit?: string, verdict?: string, note?: string}} Entry
 * @typedef {Place & {id: string, rule: string, severity: string, status: string, function: string, kernel: string,
 *           message: string, witness: string, fix: string, related: Place[], actors: string[], steps: Step[],
 *           verdict: string, verdict_note: string, silenced_by: string, first_run: number, last_run: number,
 *           history: Entry[], excerpts: Excerpt[], fix_lines: Line[], diff: DiffLine[],
 *           outgrew_verdict?: boolean}} Finding
 * @typedef {{id: number, time: string, commit: string, version: string, files: number, failed: number}} Run
 * @typedef {Line & {name: string, coverage: string, reason: string, cause: string}} Kernel
 * @typedef {{name: string, title: string, hint: string, kernels: number}} Cause
 * @typedef {{path: string, kind: string, text: string}} Remark
 * @typedef {{id: string, summary: string, page: string}} Rule
 * @typedef {{project: string, file: string, findings: Finding[], runs: Run[], kernels: Kernel[], causes: Cause[],
 *            remarks: Remark[], rules: Rule[]}} Database - `file` is for --db, and empty for the default database.
 */

const SEVERITIES = ["error", "warning", "note"];

/**
 * Reverses the packing that reports/html.c describes.
 * @param {{strings: string[], findings: unknown[], overview: unknown}} packed
 * @returns {Database}
 */
function unpack({ strings, findings, overview }) {
  /** @type {string[][]} */
  const keysAt = [];
  /** @type {(value: any) => any} */
  const unpackValue = (value) => {
    if (typeof value === "number") return value < 0 ? -1 - value : strings[value];
    if (!Array.isArray(value)) return value;
    if (value[0] === 0) return value.slice(1).map(unpackValue);
    /** @type {Record<string, unknown>} */
    const object = {};
    const keys = (keysAt[value[0]] ??= strings[value[0]].split(" "));
    keys.forEach((key, at) => (object[key] = unpackValue(value[at + 1])));
    return object;
  };
  return { ...unpackValue(overview), findings: findings.map(unpackValue) };
}

/** @param {Finding} finding */
function isDismissed(finding) {
  const isJudged = finding.verdict === "false-positive" || finding.verdict === "intended";
  return (isJudged && !finding.outgrew_verdict) || finding.silenced_by === "comment";
}

/**
 * What people have said of a finding, in a verdict, a comment or the baseline.
 * @param {Finding} finding
 * @returns {string[]}
 */
function verdictsOf(finding) {
  const silencer = finding.silenced_by === "comment" ? "suppressed" : finding.silenced_by;
  return silencer ? [finding.verdict, silencer] : [finding.verdict];
}

/**
 * The kinds of change that an entry of a history counts as. As for `diff`, what came back has also appeared.
 * @param {Entry} entry
 * @returns {string[]}
 */
function changesOf({ status }) {
  return status === "new" ? ["appeared"] : status === "reopened" ? ["appeared", "reopened"] : status ? ["fixed"] : [];
}

/**
 * @template T
 * @param {T[]} items
 * @param {(item: T) => string} keyOf
 * @returns {[string, T[]][]} the largest group first
 */
function grouped(items, keyOf) {
  /** @type {Map<string, T[]>} */
  const groups = new Map();
  for (const item of items) groups.get(keyOf(item))?.push(item) ?? groups.set(keyOf(item), [item]);
  return [...groups].sort(([, left], [, right]) => right.length - left.length);
}
