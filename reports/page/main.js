// Starts the page. What is shown follows the address's fragment, so that every finding and filter can be linked to.

const VIEWS = ["findings", "history", "coverage", "rules"];
const THEME_KEY = "cusynccheck-theme";

/** @param {string} [chosen] becomes the theme; without it, the one that was chosen last is applied */
function applyTheme(chosen) {
  let theme = chosen;
  try {
    if (chosen) localStorage.setItem(THEME_KEY, chosen);
    else theme = localStorage.getItem(THEME_KEY) ?? undefined;
  } catch {
    // A CI server may show its artifacts in a sandbox that has no storage. The choice then lasts for this visit.
  }
  if (theme) document.documentElement.dataset.theme = theme;
}

function switchTheme() {
  const chosen = document.documentElement.dataset.theme;
  const isDark = chosen ? chosen === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  applyTheme(isDark ? "light" : "dark");
}

/** @param {Database} database */
function drawHeader(database) {
  document.title = visibleText(`${database.project} · cusynccheck`);
  fill(byId("project"), {}, [database.project]);
  const latest = database.runs.at(-1);
  fill(byId("latest-run"), {}, [latest && `Run ${latest.id} · ${readableTime(latest.time)} `,
    shortCommit(latest?.commit)]);
  const full = database.kernels.filter((kernel) => kernel.coverage === "full").length;
  const isComplete = full === database.kernels.length &&
    !database.remarks.some((remark) => remark.kind === "failure");
  fill(byId("tab-coverage"), {},
    [element(isComplete ? "small" : "small.incomplete", `${full}/${database.kernels.length}`)]);
}

/**
 * @param {Database} database
 * @param {FindingBrowser} browser
 */
function showRoute(database, browser) {
  const route = new URLSearchParams(location.hash.slice(1));
  const view = VIEWS.find((name) => name === route.get("view")) ?? "findings";
  for (const name of VIEWS) {
    byId(`view-${name}`).hidden = name !== view;
    byId(`tab-${name}`).setAttribute("aria-current", name === view ? "page" : "false");
  }
  if (view === "findings") {
    browser.follow(route);
    byId("tab-findings").setAttribute("href", `#${browser.route}`);
    browser.list.focus({ preventScroll: true });
    return;
  }
  const sheet = byId(`view-${view}`);
  sheet.replaceChildren(element("div", view === "history" ? drawHistory(database)
    : view === "coverage" ? drawCoverage(database) : drawRules(database, route.get("page"))));
  sheet.scrollTop = 0;
  sheet.focus({ preventScroll: true });
}

/**
 * @param {KeyboardEvent} event
 * @param {FindingBrowser} browser
 * @returns {boolean} whether the key was used
 */
function handleKey(event, browser) {
  if (event.ctrlKey || event.metaKey || event.altKey) return false;
  const isInSearch = event.target instanceof HTMLInputElement && event.target.type === "search";
  const view = VIEWS[Number(event.key) - 1];
  if (event.key === "Escape" || (isInSearch && event.key === "ArrowDown")) browser.list.focus();
  else if (isInSearch || event.target instanceof HTMLSelectElement) return false;
  else if (view) byId(`tab-${view}`).click();
  else if (event.key === "t") switchTheme();
  else return !byId("view-findings").hidden && browser.handleKey(event);
  return true;
}

function start() {
  applyTheme();
  const database = unpack(JSON.parse(byId("data").textContent ?? ""));
  const browser = new FindingBrowser(database, (isNewEntry) => {
    const fragment = `#${browser.route}`;
    byId("tab-findings").setAttribute("href", fragment);
    if (fragment !== location.hash) history[isNewEntry ? "pushState" : "replaceState"](null, "", fragment);
  });
  drawHeader(database);
  byId("theme").onclick = switchTheme;
  addEventListener("hashchange", () => showRoute(database, browser));
  addEventListener("keydown", (event) => {
    if (handleKey(event, browser)) event.preventDefault();
  });
  addEventListener("keyup", () => browser.endKey());
  showRoute(database, browser);
}

start();
