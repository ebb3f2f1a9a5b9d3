// The Coverage view, which tells where the lack of a finding means nothing, and the Rules view.

const COVERAGES = ["full", "partial", "skipped"];

/** @param {Kernel[]} kernels */
function drawKernels(kernels) {
  return table(["Kernel", "Place", "Coverage", "Why"], kernels.map((kernel) => [
    element("code", kernel.name), `${kernel.path}:${kernel.line}`, badge(kernel.coverage), drawQuoting(kernel.reason),
  ]));
}

/**
 * @param {Database} database
 * @returns {Child[]}
 */
function drawCoverage(database) {
  const groups = COVERAGES.map((coverage) => database.kernels.filter((kernel) => kernel.coverage === coverage));
  const [full, partial, skipped] = groups;
  const meter = element("div.meter", groups.map((group, index) =>
    fill(element("span"),
      { "data-word": COVERAGES[index], style: `flex: ${group.length}; min-width: ${group.length && 4}px` }, [])));
  const folded = element("details", element("summary", `${counted(full.length, "kernel")} analysed in full`));
  folded.addEventListener("toggle", () => folded.append(drawKernels(full)), { once: true });
  return [
    element("h2",
      `${full.length.toLocaleString("en")} of ${counted(database.kernels.length, "kernel")} analysed in full`),
    element("p.muted", `${partial.length} partial and ${skipped.length} skipped, as of the last run on each file. ` +
      "In those, a bug may go unreported."),
    meter,
    database.failed_files.length > 0 && section("Files that could not be checked",
      element("ul", database.failed_files.map((path) => element("li", element("code", path))))),
    partial.length + skipped.length > 0 && section("Not analysed in full", drawKernels([...skipped, ...partial])),
    full.length > 0 && folded,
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
  return [element("h2", "Rules"), table(["Rule", "Reports", "Here"], database.rules.map((rule) =>
    [link({ view: "rules", page: rule.id }, rule.id), drawQuoting(rule.summary), findingsLink(rule)]))];
}
