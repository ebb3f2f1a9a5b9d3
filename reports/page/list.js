// The list of findings with its filters. Only the rows in sight exist, so it is as quick with 10,000 as with 10.

const ROW_HEIGHT = 66;
const SPARE_ROWS = 4;

/**
 * @param {Finding} finding
 * @param {number} index
 * @param {boolean} isMarked
 */
function drawRow(finding, index, isMarked) {
  const words = [finding.status, ...verdictsOf(finding)].filter((word) => word !== "open" && word !== "unreviewed");
  const row = element(isMarked ? "div.row.is-marked" : "div.row",
    fill(element("span.box"), { role: "checkbox", "aria-checked": String(isMarked), "aria-label": "Mark" }, []),
    element("div.top", element("span.severity", finding.severity), element("strong", finding.rule), words.map(badge)),
    element("div.message", drawQuoting(finding.message)),
    element("div.where", drawPath(finding), finding.function && element("span.function", finding.function)));
  row.style.top = `${index * ROW_HEIGHT}px`;
  row.style.height = `${ROW_HEIGHT}px`;
  const attributes = { id: `row-${index}`, role: "option", "aria-posinset": index + 1, "data-word": finding.severity };
  return fill(row, attributes, []);
}

class FindingBrowser {
  /**
   * @param {Database} database
   * @param {(isNewEntry: boolean) => void} onChange called when the user has changed the filter or the selection;
   *     Back should return to before a change that is a new entry
   */
  constructor(database, onChange) {
    this.database = database;
    this.onChange = onChange;
    this.search = createSearch(database.findings);
    /** @type {Finding[]} */
    this.shown = [];
    this.selected = -1;
    this.marks = new Marks(database, () => this.drawRows());
    /** @type {EventTarget | null} the field whose text made the latest entry */
    this.typedIn = null;
    this.isKeyHeld = false;
    this.list = byId("list");
    this.form = /** @type {HTMLFormElement} */ (byId("filters"));
    this.addOptions("rule", [...new Set(database.findings.map((finding) => finding.rule))].sort());
    this.addOptions("severity", SEVERITIES);
    this.addOptions("status", ["new", "open", "reopened", "fixed", "all"]);
    this.addOptions("verdict",
      ["unreviewed", "confirmed", "false-positive", "intended", "suppressed", "baseline", "all"]);
    fill(byId("folders"), {}, foldersOf(database.findings).map((value) => fill(element("option"), { value }, [])));
    this.form.oninput = ({ target }) => {
      this.applyFilter(this.shown[this.selected]);
      onChange(target !== this.typedIn);
      this.typedIn = target instanceof HTMLInputElement ? target : null;
    };
    this.form.onsubmit = (event) => event.preventDefault();
    this.form.onkeydown = (event) => {
      if (event.key !== "Enter" || !(event.target instanceof HTMLInputElement)) return;
      event.stopPropagation();
      this.list.focus();
    };
    this.list.onclick = (event) => {
      const index = Math.floor((event.clientY - byId("rows").getBoundingClientRect().top) / ROW_HEIGHT);
      if (event.target instanceof Element && event.target.matches(".box")) this.marks.toggle([this.shown[index]]);
      else if (index in this.shown) this.moveTo(index);
    };
    byId("mark-all").onclick = () => this.marks.toggle(this.shown);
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
   * A value that a menu lacks, such as a rule with no findings, is added to it: else it would read as no filter.
   * @param {Partial<Filter>} filter
   */
  setFilter(filter) {
    for (const key of FILTER_KEYS) {
      const value = filter[key] ?? "";
      this.field(key).value = value;
      if (this.field(key).value === value || this.field(key).tagName !== "SELECT") continue;
      this.addOptions(key, [value]);
      this.field(key).value = value;
    }
  }

  /**
   * A link to a finding always shows it, whatever the filters would hide.
   * @param {URLSearchParams} route
   */
  follow(route) {
    this.typedIn = null;
    this.setFilter(Object.fromEntries(route));
    const id = [...route].find(([key, value]) => !value && !(key in this.filter) && key !== "view")?.[0];
    const wanted = id ? this.database.findings.find((finding) => finding.id.startsWith(id)) : undefined;
    if (wanted && !this.search(this.filter).includes(wanted))
      this.setFilter({ status: wanted.status === "fixed" ? "all" : "", verdict: isDismissed(wanted) ? "all" : "" });
    this.applyFilter(wanted);
    if (id && !wanted) this.select(-1, `This report has no finding ${id}.`);
  }

  /** Says what the menus do not: the run that the list is limited to, and the matches that the filters hide. */
  drawScope() {
    const { search, path, rule, run, change } = this.filter;
    const sought = search.trim() ? { search } : path ? { path } : rule && !this.shown.length ? { rule } : undefined;
    const widened = { ...sought, status: "all", verdict: "all" };
    const hidden = sought ? this.search(widened).length - this.shown.length : 0;
    byId("scope").replaceChildren(element("span",
      run && element("span.run", `Only what ${CHANGES[change] ?? "changed"} in run ${run}. `, link({}, "Clear")),
      hidden > 0 && element("span.more", `The filters hide ${hidden.toLocaleString("en")} more that ` +
        `${hidden === 1 ? "matches" : "match"}. `, link(/** @type {Record<string, string>} */ (widened), "Show all"))));
  }

  /** @param {Finding | undefined} preferred stays selected if it passes */
  applyFilter(preferred) {
    const { findings, runs } = this.database;
    this.shown = this.search(this.filter);
    this.drawScope();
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
    detail.replaceChildren(finding ? drawFinding(finding, this.database) : element("p.empty", otherwise));
    scrollToMarks(detail);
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
    this.typedIn = null;
    if (!this.isKeyHeld) this.onChange(true);
  }

  /** Browsers limit how often the address may change, so a key that was held changes it once, when it comes up. */
  endKey() {
    if (this.isKeyHeld) this.onChange(false);
    this.isKeyHeld = false;
  }

  drawRows() {
    const first = Math.max(Math.floor(this.list.scrollTop / ROW_HEIGHT) - SPARE_ROWS, 0);
    const count = Math.ceil(this.list.clientHeight / ROW_HEIGHT) + 2 * SPARE_ROWS;
    byId("rows").replaceChildren(...this.shown.slice(first, first + count).map((finding, offset) =>
      fill(drawRow(finding, first + offset, this.marks.has(finding)),
        { "aria-selected": String(first + offset === this.selected), "aria-setsize": this.shown.length }, [])));
    /** @type {HTMLInputElement} */ (byId("mark-all")).checked = this.marks.hasAll(this.shown);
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
    this.isKeyHeld = event.repeat && event.key in moves;
    if (event.key in moves) this.moveTo(this.selected + moves[event.key]);
    else if (event.key === "x" && this.selected >= 0) this.marks.toggle([this.shown[this.selected]]);
    else if (event.key === "/") this.field("search").select();
    else if (event.key === "Enter" && isOnList) byId("detail").focus();
    else return false;
    return true;
  }
}
