// The page cannot change the database, so it offers the commands that do: for one finding, and for those marked.

/** @param {string} word */
function quoteForShell(word) {
  return /^[\w./+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** A menu of verdicts, the command for the one chosen, and a button that copies it. */
class TriageCommand {
  /**
   * @param {Database} database
   * @param {() => string[]} ids
   * @param {Record<string, string>} [others] further entries of the menu, with their texts
   */
  constructor(database, ids, others = {}) {
    const command = element("code.command");
    const copy = element("button", "Copy");
    const choices = ["confirmed", "false-positive", "intended", "unreviewed", ...Object.keys(others)];
    const menu = /** @type {HTMLSelectElement} */ (fill(element("select"), { "aria-label": "What to record" },
      choices.map((name) => element("option", name))));
    const file = database.file ? ` --db ${quoteForShell(database.file)}` : "";
    if (database.file && !database.file.startsWith("/")) command.title = "Run this in the project root";
    const text = () => others[menu.value] ??
      `cusynccheck triage ${ids().map(quoteForShell).join(" ")} ${menu.value}${file} --note "why"`;
    this.update = () => {
      command.textContent = visibleText(text());
      copy.textContent = "Copy";
    };
    menu.onchange = this.update;
    copy.onclick = async () => {
      getSelection()?.selectAllChildren(command);
      const isCopied = await navigator.clipboard?.writeText(command.textContent ?? "").then(() => true, () => false);
      copy.textContent = isCopied ? "Copied" : "Press Ctrl+C";
    };
    this.node = element("div.triage", menu, command, copy);
    this.update();
  }
}

/** The findings that are marked for one verdict. They stay marked when the filters change. */
class Marks {
  /**
   * @param {Database} database
   * @param {() => void} onChange
   */
  constructor(database, onChange) {
    /** @type {Set<Finding>} */
    this.marked = new Set();
    this.onChange = onChange;
    this.count = element("strong");
    this.command = new TriageCommand(database, () => [...this.marked].map((finding) => finding.id));
    const clear = element("button", "Unmark all");
    clear.onclick = () => this.toggle([...this.marked]);
    byId("marked").append(element("p", this.count, clear), this.command.node);
  }

  /** @param {Finding} finding */
  has(finding) {
    return this.marked.has(finding);
  }

  /** @param {Finding[]} findings */
  hasAll(findings) {
    return findings.length > 0 && findings.every((finding) => this.has(finding));
  }

  /** @param {Finding[]} findings are all marked, or unmarked if they already were */
  toggle(findings) {
    const action = this.hasAll(findings) ? "delete" : "add";
    for (const finding of findings) this.marked[action](finding);
    byId("marked").hidden = !this.marked.size;
    this.count.textContent = `${counted(this.marked.size, "finding")} marked`;
    this.command.update();
    this.onChange();
  }
}
