// Draws one finding: its source, what goes wrong, the fix, its history and its rule.

/** @param {Finding} finding */
function drawCallChain(finding) {
  const calls = finding.related.filter((place) => place.is_call);
  const isReachedDirectly = !finding.kernel || finding.kernel === finding.function;
  return element("p.place", element("code", `${finding.path}:${finding.line}:${finding.column}`),
    finding.function && [" in ", element("code", finding.function)],
    !isReachedDirectly && [", reached from ", element("code", finding.kernel)],
    calls.flatMap((call, index) => [index ? " → " : " through ", element("code", `${call.path}:${call.line}`)]));
}

/** @param {Finding} finding */
function drawFindingHistory(finding) {
  const entries = finding.history.map((entry) => element("li", element("time", readableTime(entry.time)),
    badge(entry.status ?? entry.verdict ?? ""), entry.run ? ` in run ${entry.run} ` : ` ${entry.note}`,
    shortCommit(entry.commit)));
  return element("ul.history", entries, element("li.muted", `Last seen in run ${finding.last_run}.`));
}

/**
 * A diff shows the lines of a fix better than quotes do.
 * @param {Finding} finding
 */
function drawFix(finding) {
  const isInDiff = (/** @type {Line} */ { path, line }) =>
    finding.diff.some((each) => each.path === path && each.line === line);
  const quotes = finding.fix_lines.filter((place) => !isInDiff(place) && sourceAt(finding, place) !== undefined);
  return section("Fix",
    finding.fix && element("div.fix", drawQuoting(finding.fix), quotes.map((place) => drawQuote(finding, place))),
    finding.diff.length > 0 && element("div.diff", drawDiff(finding.diff), element("p.muted",
      "The checker analysed the code with this edit and no longer saw the finding. ", element("code", "--fix"),
      " applies it.")));
}

/**
 * @param {Finding} finding
 * @param {Database} database
 */
function drawFinding(finding, database) {
  const rule = database.rules.find((each) => each.id === finding.rule);
  const words = [finding.severity, finding.status, ...verdictsOf(finding).filter((word) => word !== "unreviewed")];
  const permalink = fill(element("a.permalink"),
    { href: `#${encodeURIComponent(finding.id)}`, title: "Link to this finding" }, [finding.id]);
  const drawn = element("div.finding",
    element("div.tags", words.map(badge), link({ view: "rules", page: finding.rule }, finding.rule), permalink),
    element("h2", drawNaming(finding, finding.message)),
    drawCallChain(finding),
    finding.verdict_note && element("blockquote", finding.verdict_note),
    finding.status === "fixed" && element("p.muted", `The source is as it was in run ${finding.last_run}.`),
    drawSource(finding),
    finding.steps.some((step) => step.is_blocked) && section("Who waits for what", drawWaits(finding)),
    (finding.steps.length > 0 || finding.witness) && section("What goes wrong",
      finding.witness && element("p.witness", drawNaming(finding, finding.witness)),
      finding.steps.length > 0 && drawThreads(finding)),
    (finding.fix || finding.diff.length > 0) && drawFix(finding),
    section("History", drawFindingHistory(finding), new TriageCommand(database, () => [finding.id],
      { "suppress in the source": `// cusynccheck: ignore[${finding.rule}] why` }).node),
    rule && section(`About ${rule.id}`, drawRulePage(rule)));
  return fill(drawn, { "data-word": finding.severity }, []);
}
