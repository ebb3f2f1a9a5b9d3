// The History view: a chart of the findings that were there after each run, and the runs themselves.

const CHART = { widest: 1100, height: 240, left: 48, top: 10, bottom: 24, widestBar: 56, mostRuns: 120 };

/**
 * @param {Database} database
 * @returns {number[][]} for each run, how many findings of each severity were there after it
 */
function countsAfterRuns(database) {
  const changes = new Map(database.runs.map((run) => [run.id, SEVERITIES.map(() => 0)]));
  for (const finding of database.findings.filter((candidate) => !isDismissed(candidate))) {
    for (const entry of finding.history) {
      const change = changes.get(entry.run ?? 0);
      if (change) change[SEVERITIES.indexOf(finding.severity)] += entry.status === "fixed" ? -1 : 1;
    }
  }
  let totals = SEVERITIES.map(() => 0);
  return [...changes.values()].map((change) => (totals = totals.map((total, index) => total + change[index])));
}

/**
 * The least of 1, 2, 5, 10, 20 and so on that cuts the axis into five parts at most.
 * @param {number} highest
 */
function gridStep(highest) {
  const power = 10 ** Math.max(Math.floor(Math.log10(highest / 5)), 0);
  return power * ([1, 2, 5].find((factor) => factor * power * 5 >= highest) ?? 10);
}

/**
 * @param {Run[]} runs
 * @param {number[][]} counts
 * @param {number} room in pixels; drawing at its own size keeps the text readable on a phone
 */
function drawChart(runs, counts, room) {
  const highest = Math.max(1, ...counts.map((count) => count.reduce((sum, part) => sum + part)));
  const step = gridStep(highest);
  const steps = Math.ceil(highest / step);
  const floor = CHART.height - CHART.bottom;
  const scale = (floor - CHART.top) / (steps * step);
  const grid = Array.from({ length: steps + 1 }, (_, index) => {
    const y = floor - index * step * scale;
    return graphic("g", {}, graphic("line", { x1: CHART.left, x2: room, y1: y, y2: y }),
      graphic("text", { x: CHART.left - 8, y: y + 4, "text-anchor": "end" }, String(index * step)));
  });
  const pitch = (room - CHART.left) / runs.length;
  const width = Math.min(pitch * 0.75, CHART.widestBar);
  const bars = runs.map((run, index) => {
    const middle = CHART.left + (index + 0.5) * pitch;
    let y = floor;
    const parts = SEVERITIES.map((severity, part) => {
      const height = counts[index][part] * scale;
      y -= height;
      return graphic("rect", { x: middle - width / 2, y, width, height, "data-word": severity });
    });
    const summary = SEVERITIES.map((severity, part) => counted(counts[index][part], severity)).join(", ");
    return graphic("g", { class: "bar" }, graphic("title", {}, `Run ${run.id}: ${summary}`), parts,
      index % Math.ceil(36 / pitch) === 0 &&
        graphic("text", { x: middle, y: CHART.height - 6, "text-anchor": "middle" }, String(run.id)));
  });
  return graphic("svg", { class: "chart", viewBox: `0 0 ${room} ${CHART.height}`, role: "img",
    "aria-label": "Findings after each run; the table below has the numbers" }, grid, bars);
}

/**
 * Counts as `cusynccheck diff` does between a run and the one before it.
 * @param {Database} database
 * @returns {Map<string, number>} by run and kind of change, as in "3 fixed"
 */
function changesInRuns(database) {
  const counts = new Map();
  for (const entry of database.findings.flatMap((finding) => (isDismissed(finding) ? [] : finding.history)))
    for (const key of changesOf(entry).map((change) => `${entry.run} ${change}`))
      counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}

/**
 * @param {Database} database
 * @returns {Child[]}
 */
function drawHistory(database) {
  const { runs } = database;
  if (!runs.length) return [element("p.empty", "No run is stored yet.")];
  const counts = countsAfterRuns(database);
  const changes = changesInRuns(database);
  /** @type {(run: Run, change: string) => Child} */
  const drawChange = (run, change) => {
    const count = changes.get(`${run.id} ${change}`);
    return count !== undefined && link({ run: String(run.id), change, status: "all" },
      change === "fixed" ? element("span.better", `−${count}`) : element("span.worse", `+${count}`));
  };
  const rows = runs.map((run, index) => [
    String(run.id), readableTime(run.time), ...Object.keys(CHANGES).map((change) => drawChange(run, change)),
    shortCommit(run.commit), run.version, run.failed ? `${run.files} (${run.failed} failed)` : String(run.files),
    ...counts[index].map(String),
  ]).reverse();
  const span = runs.length > CHART.mostRuns ? `each of the last ${CHART.mostRuns} runs` : "each run";
  return [
    element("h2", "Findings over runs"),
    element("p.muted", `What was not yet fixed after ${span}, leaving out what is now suppressed or dismissed. `,
      SEVERITIES.map(badge)),
    drawChart(runs.slice(-CHART.mostRuns), counts.slice(-CHART.mostRuns), Math.min(innerWidth, CHART.widest)),
    element("div.runs", table(["Run", "Time", "Appeared", "Of those, came back", "Fixed", "Commit", "Version", "Files",
      "Errors", "Warnings", "Notes"], rows)),
  ];
}
