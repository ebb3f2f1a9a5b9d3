// The data that reports/html.c puts in the page, and the filters over it. These files are joined into one script.

/**
 * @typedef {{path: string, line: number, column: number, end_line: number, end_column: number, note: string,
 *            is_call?: boolean}} Place
 * @typedef {{first_line: number, lines: string[]}} Excerpt
 * @typedef {{actor: string, side: number, action: string, line: number}} Step
 * @typedef {{time: string, run?: number, status?: string, commit?: string, verdict?: string, note?: string}} Entry
 * @typedef {Place & {id: string, rule: string, severity: string, status: string, function: string, kernel: string,
 *           message: string, witness: string, fix: string, related: Place[], steps: Step[], verdict: string,
 *           verdict_note: string, silenced_by: string, first_run: number, last_run: number, history: Entry[],
 *           excerpts: Excerpt[]}} Finding - It has one excerpt for its own place, then one for each related place.
 * @typedef {{id: number, time: string, commit: string, version: string, files: number, failed: number,
 *            findings: number, appeared: number, fixed: number}} Run
 * @typedef {{name: string, path: string, line: number, coverage: string, reason: string}} Kernel
 * @typedef {{id: string, summary: string, page: string}} Rule
 * @typedef {{project: string, findings: Finding[], runs: Run[], kernels: Kernel[], rules: Rule[],
 *            failed_files: string[]}} Database
 * @typedef {{search: string, rule: string, severity: string, status: string, verdict: string}} Filter
 */

const SEVERITIES = ["error", "warning", "note"];
/** @type {(keyof Filter)[]} */
const FILTER_KEYS = ["search", "rule", "severity", "status", "verdict"];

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
    (keysAt[value[0]] ??= strings[value[0]].split(" ")).forEach((key, at) => (object[key] = unpackValue(value[at + 1])));
    return object;
  };
  const database = { ...unpackValue(overview), findings: findings.map(unpackValue) };
  database.failed_files = database.remarks.filter((/** @type {any} */ each) => each.kind === "failure")
    .map((/** @type {any} */ each) => each.path);
  return database;
}

/** @param {Finding} finding */
function isDismissed(finding) {
  return finding.verdict === "false-positive" || finding.verdict === "intended" || finding.silenced_by === "comment";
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
 * @param {Finding[]} findings
 * @returns {(filter: Filter) => Finding[]} a search that gives the gravest findings first
 */
function createSearch(findings) {
  const entries = SEVERITIES.flatMap((severity) => findings.filter((finding) => finding.severity === severity)).map(
    (finding) => ({
      finding,
      text: [finding.id, `${finding.path}:${finding.line}`, finding.rule, finding.function, finding.kernel,
        finding.message, finding.witness, finding.verdict_note].join("\n").toLowerCase(),
    }));
  return (filter) => {
    const words = filter.search.toLowerCase().split(/\s+/);
    return entries
      .filter(({ finding, text }) =>
        (!filter.rule || finding.rule === filter.rule) &&
        (!filter.severity || finding.severity === filter.severity) &&
        (filter.status ? [finding.status, "all"].includes(filter.status) : finding.status !== "fixed") &&
        (filter.verdict ? [...verdictsOf(finding), "all"].includes(filter.verdict) : !isDismissed(finding)) &&
        words.every((word) => text.includes(word)))
      .map((entry) => entry.finding);
  };
}
