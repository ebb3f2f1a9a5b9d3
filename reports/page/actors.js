// Draws what a finding's two actors do. An actor is a thread or a role, such as "the producer (warp 0)", and has one
// colour wherever it appears: that of the class side0 or side1.

/**
 * Splits text so that the odd pieces are the names of the actors. "thread 2" is not found in "thread 25".
 * @param {Finding} finding
 * @param {string} text
 */
function splitAtActors(finding, text) {
  const names = finding.actors.filter(Boolean).sort((left, right) => right.length - left.length).map(escapePattern);
  return names.length ? text.split(new RegExp(`(?<!\\w)(${names.join("|")})(?!\\w)`)) : [text];
}

/**
 * @param {Finding} finding
 * @param {string} text
 * @returns {Child[]} the text with each actor's name in its colour
 */
function drawNaming(finding, text) {
  return drawQuoting(text).flatMap(/** @returns {Child[]} */ (part) => typeof part !== "string" ? [part]
    : splitAtActors(finding, part).map((piece, index) =>
      (index % 2 ? element(`span.name.side${finding.actors.indexOf(piece)}`, piece) : piece)));
}

/**
 * A place belongs to the actor that its note names, or else to the only one with a step on its line.
 * @param {Finding} finding
 * @param {Place} place
 * @returns {string} a class with its dot, or ""
 */
function classOfActor(finding, place) {
  const named = splitAtActors(finding, place.note)[1];
  const sides = new Set(named ? [finding.actors.indexOf(named)] : finding.steps
    .filter((step) => step.line === place.line && pathOfStep(finding, step) === place.path).map((step) => step.side));
  return sides.size === 1 ? `.side${[...sides][0]}` : "";
}

/**
 * Release 0.1.0 stored no file for a step. Its line is then in the one file that the finding points at, or in the only
 * one with a place on that line.
 * @param {Finding} finding
 * @param {Step} step
 * @returns {string} "" if it cannot be told
 */
function pathOfStep(finding, step) {
  const places = [finding, ...finding.related];
  const candidates = [places, places.filter((place) => place.line === step.line)].map((some) =>
    [...new Set(some.map((place) => place.path))]);
  return step.path || (candidates.find((paths) => paths.length === 1)?.[0] ?? "");
}

/**
 * @param {Finding} finding
 * @param {Step} step
 */
function quoteOfStep(finding, step) {
  return step.line > 0 && drawQuote(finding, { path: pathOfStep(finding, step), line: step.line });
}

/**
 * @param {Finding} finding
 * @returns {number[]} those of the actors that have a step
 */
function sidesOf(finding) {
  return [0, 1].filter((side) => finding.steps.some((step) => step.side === side));
}

/**
 * Time runs down the middle.
 * @param {Finding} finding
 */
function drawThreads(finding) {
  const sides = sidesOf(finding);
  const names = sides.map((side) => element(`div.actor.side${side}`, finding.actors[side]));
  const steps = finding.steps.map((step, index) => {
    const card = element("div.card", element("span.who.name", `${step.actor} `), drawNaming(finding, step.action),
      step.is_blocked && badge("blocked"), quoteOfStep(finding, step));
    const kind = step.is_blocked ? ".blocked" : index === finding.steps.length - 1 ? ".last" : "";
    return element(`li.side${step.side}${kind}`, element("span.tick", String(index + 1)), card);
  });
  const layout = sides.length === 1 ? "div.threads.single" : "div.threads";
  return element(layout, element("div.actors", names), element("ol", steps));
}

/**
 * Where a deadlock leaves each actor: at a wait that never ends, or else past its last step.
 * @param {Finding} finding
 */
function drawWaits(finding) {
  return element("div.waits", sidesOf(finding).flatMap((side) => {
    const own = finding.steps.filter((step) => step.side === side);
    const step = own.find((each) => each.is_blocked) ?? own[own.length - 1];
    const kind = `.side${side}${step.is_blocked ? ".blocked" : ""}`;
    const what = step.is_blocked ? step.action.replace(/^waits (?:for ever )?/, "") : step.action;
    return [
      element(`div.waiter${kind}`, step.actor),
      element(`div.arrow${kind}`, step.is_blocked ? "waits for ever" : "last step"),
      element(`div.wait${kind}`, drawNaming(finding, what), quoteOfStep(finding, step)),
    ];
  }));
}
