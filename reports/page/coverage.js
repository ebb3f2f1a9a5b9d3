// The Coverage view, which tells where the lack of a finding means nothing, and the Rules view.

const COVERAGES = ["full", "partial", "skipped"];
const ROWS_AT_FIRST = 20;

/**
 * A long list shows its first rows, and the others on request.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => (Child | Child[])[]} drawItem the parts of its row
 * @param {number} [shown]
 * @returns {Element}
 */
function drawEntries(items, drawItem, shown = ROWS_AT_FIRST) {
  const rest = items.slice(shown);
  return element("div", element("ul.entries", items.slice(0, shown).map((item) => element("li", ...drawItem(item)))),
    rest.length > 0 && folded(`${rest.length.toLocaleString("en")} more`, () => drawEntries(rest, drawItem, Infinity)));
}

/** @param {Kernel} kernel */
function drawKernel(kernel) {
  return [element("code.kernel", kernel.name), badge(kernel.coverage), drawPath(kernel),
    kernel.reason && element("div.reason", drawQuoting(kernel.reason))];
}

/**
 * @param {Cause} cause
 * @param {Kernel[]} kernels
 */
function drawCause(cause, kernels) {
  return element("section.cause",
    element("h4", `${counted(cause.kernels, "kernel")} with ${cause.title} `, badge(cause.name)),
    element("p.hint", drawQuoting(cause.hint)),
    drawEntries(kernels.filter((kernel) => kernel.cause === cause.name), drawKernel));
}

/**
 * @param {Remark[]} remarks
 * @returns {Child[]}
 */
function drawMissingHeaders(remarks) {
  return [
    element("p.hint", "give their folders with -I, or a compile database with -p"),
    drawEntries(grouped(remarks, (remark) => remark.text), ([header, wanting]) => [element("code", header),
      element("span.muted", wanting.length > 1 ? `wanted by ${wanting.length} files, such as` : "wanted by"),
      drawPath({ path: wanting[0].path, line: 0 })]),
  ];
}

/** @param {Remark[]} remarks */
function drawRemarks(remarks) {
  return drawEntries(remarks, ({ path, text }) => [drawPath({ path, line: 0 }), element("div.reason", text)]);
}

/**
 * @param {Database} database
 * @returns {Child[]}
 */
function drawCoverage(database) {
  const groups = COVERAGES.map((coverage) => database.kernels.filter((kernel) => kernel.coverage === coverage));
  const [full, partial, skipped] = groups;
  const [failures, headers, others] = ["failure", "missing-header", "remark"].map((kind) =>
    database.remarks.filter((remark) => remark.kind === kind));
  const meter = element("div.meter", groups.map((group, index) =>
    fill(element("span"),
      { "data-word": COVERAGES[index], style: `flex: ${group.length}; min-width: ${group.length && 4}px` }, [])));
  return [
    element("h2",
      `${full.length.toLocaleString("en")} of ${counted(database.kernels.length, "kernel")} analysed in full`),
    element("p.muted", `${partial.length} partial and ${skipped.length} skipped, as of the last run on each file. ` +
      "In those, a bug may go unreported."),
    meter,
    failures.length > 0 && section("Files that could not be checked", drawRemarks(failures)),
    database.causes.length > 0 &&
      section("Not analysed in full", database.causes.map((cause) => drawCause(cause, database.kernels))),
    headers.length > 0 && section("Headers that were not found", drawMissingHeaders(headers)),
    others.length > 0 && section("Remarks on files", drawRemarks(others)),
    full.length > 0 &&
      folded(`${counted(full.length, "kernel")} analysed in full`, () => drawEntries(full, drawKernel)),
  ];
}

/**
 * @param {Database} database
 * @param {string | null} page the id of the rule to explain; null lists them all
 * @returns {Child[]}
 */
function drawRules(database, page) {
  const open = database.findings.filter((finding) => finding.status !== "fixed" && !isDismissed(finding));
  /** @param {Rule} rule */
  const findingsLink = (rule) => {
    const count = open.filter((finding) => finding.rule === rule.id).length;
    return count > 0 && link({ rule: rule.id }, counted(count, "finding"));
  };
  const chosen = database.rules.find((rule) => rule.id === page);
  if (chosen) return [element("h2", chosen.id), element("p", findingsLink(chosen)), drawRulePage(chosen)];
  return [element("h2", "Rules"), drawEntries(database.rules, (rule) => [
    element("strong", link({ view: "rules", page: rule.id }, rule.id)), findingsLink(rule),
    element("div.reason", drawQuoting(rule.summary))], Infinity)];
}
