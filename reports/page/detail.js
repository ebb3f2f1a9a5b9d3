// Draws one finding: its source, the two threads side by side, the fix, its history and its rule.

/**
 * A step names only a line, so it is quoted if one file alone of those that the finding points at has a place there,
 * or if the finding lies in a single file.
 * @param {Finding} finding
 * @param {number} line
 */
function codeOfStep(finding, line) {
  const files = linesOf(finding);
  const paths = new Set([finding, ...finding.related].filter((place) => place.line === line).map(({ path }) => path));
  const path = files.size === 1 ? finding.path : paths.size === 1 ? [...paths][0] : "";
  return files.get(path)?.get(line)?.trim() ?? "";
}

/**
 * Time runs down the middle.
 * @param {Finding} finding
 */
function drawThreads(finding) {
  const sides = [0, 1].filter((side) => finding.steps.some((step) => step.side === side));
  const names = sides.map((side) =>
    element(`div.actor.side${side}`, finding.steps.find((step) => step.side === side)?.actor));
  const steps = finding.steps.map((step, index) => {
    const code = step.line > 0 && element("div.quote", element("span.number", String(step.line)),
      colourLine(codeOfStep(finding, step.line)));
    const card = element("div.card", element("span.unseen", `${step.actor}: `), drawQuoting(step.action), code);
    const isLast = index === finding.steps.length - 1;
    return element(`li.side${step.side}${isLast ? ".last" : ""}`, element("span.tick", String(index + 1)), card);
  });
  const layout = sides.length === 1 ? "div.threads.single" : "div.threads";
  return element(layout, element("div.actors", names), element("ol", steps));
}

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
 * The page cannot change the database, so it offers the commands that do.
 * @param {Finding} finding
 */
function drawTriage(finding) {
  const command = element("code.command");
  const copy = element("button", "Copy");
  const choices = [
    ...["confirmed", "false-positive", "intended"].map((verdict) =>
      [verdict, `cusynccheck triage ${finding.id} ${verdict} --note "why"`]),
    ["suppress in the source", `// cusynccheck: ignore[${finding.rule}] why`],
  ];
  const menu = /** @type {HTMLSelectElement} */ (fill(element("select"), { "aria-label": "What to record" },
    choices.map(([name]) => element("option", name))));
  menu.onchange = () => {
    command.textContent = visibleText(choices[menu.selectedIndex][1]);
    copy.textContent = "Copy";
  };
  menu.dispatchEvent(new Event("change"));
  copy.onclick = async () => {
    getSelection()?.selectAllChildren(command);
    const isCopied = await navigator.clipboard?.writeText(command.textContent ?? "").then(() => true, () => false);
    copy.textContent = isCopied ? "Copied" : "Press Ctrl+C";
  };
  return element("div.triage", menu, command, copy);
}

/**
 * @param {Finding} finding
 * @param {Rule | undefined} rule
 */
function drawFinding(finding, rule) {
  const words = [finding.severity, finding.status, ...verdictsOf(finding).filter((word) => word !== "unreviewed")];
  const permalink = fill(element("a.permalink"),
    { href: `#${encodeURIComponent(finding.id)}`, title: "Link to this finding" }, [finding.id]);
  const drawn = element("div.finding",
    element("div.tags", words.map(badge), link({ view: "rules", page: finding.rule }, finding.rule), permalink),
    element("h2", drawQuoting(finding.message)),
    drawCallChain(finding),
    finding.verdict_note && element("blockquote", finding.verdict_note),
    finding.status === "fixed" && element("p.muted", `The source is as it was in run ${finding.last_run}.`),
    drawSource(finding),
    (finding.steps.length > 0 || finding.witness) && section("What goes wrong",
      finding.witness && element("p", drawQuoting(finding.witness)), finding.steps.length > 0 && drawThreads(finding)),
    finding.fix && section("Fix", element("p.fix", drawQuoting(finding.fix))),
    section("History", drawFindingHistory(finding), drawTriage(finding)),
    rule && section(`About ${rule.id}`, drawRulePage(rule)));
  return fill(drawn, { "data-word": finding.severity }, []);
}
