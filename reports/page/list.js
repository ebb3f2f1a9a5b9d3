// The list of findings with its filters. Only the rows in sight exist, so it is as quick with 10,000 as with 10.

const ROW_HEIGHT = 66;
const SPARE_ROWS = 4;

/**
 * @param {Finding} finding
 * @param {number} index
 */
function drawRow(finding, index) {
  const words = [finding.status, ...verdictsOf(finding)].filter((word) => word !== "open" && word !== "unreviewed");
  const row = element("div.row",
    element("div.top", element("span.severity", finding.severity), element("strong", finding.rule), words.map(badge)),
    element("div.message", drawQuoting(finding.message)),
    element("div.where", `${finding.path}:${finding.line}`, finding.function && ` · ${finding.function}`));
  row.style.top = `${index * ROW_HEIGHT}px`;
  row.style.height = `${ROW_HEIGHT}px`;
  const attributes = { id: `row-${index}`, role: "option", "aria-posinset": index + 1, "data-word": finding.severity };
  return fill(row, attributes, []);
}

class FindingBrowser {
  /**
   * @param {Database} database
   * @param {() => void} onChange called when the user has changed the filter or the selection
   */
  constructor(database, onChange) {
    this.database = database;
    this.onChange = onChange;
    this.search = createSearch(database.findings);
    /** @type {Finding[]} */
    this.shown = [];
    this.selected = -1;
    this.list = byId("list");
    this.form = /** @type {HTMLFormElement} */ (byId("filters"));
    this.addOptions("rule", [...new Set(database.findings.map((finding) => finding.rule))].sort());
    this.addOptions("severity", SEVERITIES);
    this.addOptions("status", ["new", "open", "reopened", "fixed", "all"]);
    this.addOptions("verdict",
      ["unreviewed", "confirmed", "false-positive", "intended", "suppressed", "baseline", "all"]);
    this.form.oninput = () => {
      this.applyFilter(this.shown[this.selected]);
      onChange();
    };
    this.form.onsubmit = (event) => {
      event.preventDefault();
      this.list.focus();
    };
    this.list.onclick = (event) =>
      this.moveTo(Math.floor((event.clientY - byId("rows").getBoundingClientRect().top) / ROW_HEIGHT));
    this.list.onscroll = () => this.drawRows();
    new ResizeObserver(() => this.drawRows()).observe(this.list);
  }

  /** @param {keyof Filter} key */
  field(key) {
    return /** @type {HTMLInputElement} */ (this.form.elements.namedItem(key));
  }

  /**
   * @param {keyof Filter} key
   * @param {string[]} values
   */
  addOptions(key, values) {
    fill(this.field(key), {}, values.map((value) =>
      fill(element("option"), { value }, [value === "all" ? `Any ${key}` : value])));
  }

  get filter() {
    return /** @type {Filter} */ (Object.fromEntries(FILTER_KEYS.map((key) => [key, this.field(key).value])));
  }

  /** The fragment that leads back here: the finding's id, then the filters that are set. */
  get route() {
    const filters = new URLSearchParams(Object.entries(this.filter).filter(([, value]) => value));
    return [encodeURIComponent(this.shown[this.selected]?.id ?? ""), String(filters)].filter(Boolean).join("&");
  }

  /**
   * A link to a finding always shows it, whatever the filters would hide.
   * @param {URLSearchParams} route
   */
  follow(route) {
    for (const key of FILTER_KEYS) this.field(key).value = route.get(key) ?? "";
    const id = [...route].find(([, value]) => !value)?.[0];
    const wanted = id ? this.database.findings.find((finding) => finding.id.startsWith(id)) : undefined;
    if (wanted && !this.search(this.filter).includes(wanted)) {
      this.form.reset();
      if (wanted.status === "fixed") this.field("status").value = "all";
      if (isDismissed(wanted)) this.field("verdict").value = "all";
    }
    this.applyFilter(wanted);
    if (id && !wanted) this.select(-1, `This report has no finding ${id}.`);
  }

  /** @param {Finding | undefined} preferred stays selected if it passes */
  applyFilter(preferred) {
    const { findings, runs } = this.database;
    this.shown = this.search(this.filter);
    const bySeverity = SEVERITIES.map((severity) => ({
      severity, count: this.shown.filter((finding) => finding.severity === severity).length,
    })).filter(({ count }) => count).map(({ severity, count }) => counted(count, severity));
    byId("count").textContent = `${this.shown.length.toLocaleString("en")} of ${counted(findings.length, "finding")}` +
      (bySeverity.length ? `: ${bySeverity.join(", ")}` : "");
    byId("rows").style.height = `${this.shown.length * ROW_HEIGHT}px`;
    this.select(this.shown.length ? Math.max(preferred ? this.shown.indexOf(preferred) : 0, 0) : -1,
      findings.length ? "No finding passes these filters."
        : runs.length ? "No findings. Coverage tells how much was analysed." : "No run is stored yet.");
  }

  /**
   * @param {number} index
   * @param {string} [otherwise] what to say if there is no such row
   */
  select(index, otherwise) {
    this.selected = index;
    const finding = this.shown[index];
    const detail = byId("detail");
    detail.replaceChildren(finding
      ? drawFinding(finding, this.database.rules.find((rule) => rule.id === finding.rule))
      : element("p.empty", otherwise));
    detail.scrollTop = 0;
    const top = Math.max(index, 0) * ROW_HEIGHT;
    this.list.scrollTop = Math.min(top, Math.max(this.list.scrollTop, top + ROW_HEIGHT - this.list.clientHeight));
    this.list.setAttribute("aria-activedescendant", finding ? `row-${index}` : "");
    this.drawRows();
  }

  /** @param {number} index is kept within the list */
  moveTo(index) {
    if (!this.shown.length) return;
    this.select(Math.max(0, Math.min(index, this.shown.length - 1)));
    this.onChange();
  }

  drawRows() {
    const first = Math.max(Math.floor(this.list.scrollTop / ROW_HEIGHT) - SPARE_ROWS, 0);
    const count = Math.ceil(this.list.clientHeight / ROW_HEIGHT) + 2 * SPARE_ROWS;
    byId("rows").replaceChildren(...this.shown.slice(first, first + count).map((finding, offset) =>
      fill(drawRow(finding, first + offset),
        { "aria-selected": String(first + offset === this.selected), "aria-setsize": this.shown.length }, [])));
  }

  /**
   * Arrows and paging keys belong to whatever has the focus, unless that is the list or nothing.
   * @param {KeyboardEvent} event
   * @returns {boolean} whether the key was used
   */
  handleKey(event) {
    const page = Math.floor(this.list.clientHeight / ROW_HEIGHT);
    const isOnList = event.target === this.list || event.target === document.body;
    /** @type {Record<string, number>} */
    const moves = isOnList
      ? { j: 1, k: -1, ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, Home: -Infinity, End: Infinity }
      : { j: 1, k: -1 };
    if (event.key in moves) this.moveTo(this.selected + moves[event.key]);
    else if (event.key === "/") this.field("search").select();
    else if (event.key === "Enter" && isOnList) byId("detail").focus();
    else return false;
    return true;
  }
}
