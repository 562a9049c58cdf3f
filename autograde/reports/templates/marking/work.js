// One marker's rows: kept in the browser at each change, shared among tabs, and saved as a table.
// A row is known by its `ref` up to the first slash. Of two versions, the later `changed` counts.

class Work {
  constructor(id, marker, columns) {
    this.prefix = `dtcourse/${id}/${marker}/`;
    this.marker = marker;
    this.columns = columns;
    this.rows = new Map();
    this.isKept = true;
    this.onchange = () => {}; // by another tab, or by a file
    this.keep("tried", true);
    this.#readStorage();
    addEventListener("storage", (event) => {
      if (event.key?.startsWith(`${this.prefix}row/`) && event.newValue) {
        this.#take(JSON.parse(event.newValue));
        this.onchange();
      }
    });
  }

  get(token) {
    return this.rows.get(token);
  }

  // It is dated after every earlier version, even if this computer's clock is behind.
  put(row, ...earlier) {
    const times = [this.get(Work.tokenOf(row))?.changed, ...earlier].filter(Boolean);
    const now = Math.max(Date.now(), ...times.map((time) => Date.parse(time) + 1));
    this.#store({ ...row, marker: this.marker, changed: new Date(now).toISOString(), isSaved: false });
  }

  get unsaved() {
    return [...this.rows.values()].filter((row) => !row.isSaved).length;
  }

  // Each file holds all the work so far.
  save(name) {
    this.#readStorage();
    const rows = [...this.rows.values()];
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([Table.write(this.columns, rows)], { type: "text/csv" }));
    link.download = name;
    link.click();
    for (const row of rows.filter((row) => !row.isSaved)) this.#store({ ...row, isSaved: true });
  }

  // Gives how many of the file's rows are this marker's, on this page.
  load(text, isOnPage) {
    const own = Table.read(text).filter((row) => row.marker === this.marker && row.ref && Date.parse(row.changed));
    const fitting = own.filter((row) => isOnPage(Work.tokenOf(row)));
    for (const row of fitting.length ? own : []) {
      if (this.#isCurrent(row)) this.#store({ ...row, isSaved: true });
    }
    this.onchange();
    return fitting.length;
  }

  keep(name, value) {
    try {
      localStorage.setItem(this.prefix + name, JSON.stringify(value));
    } catch {
      this.isKept = false; // switched off, or full
    }
  }

  kept(name) {
    try {
      return JSON.parse(localStorage.getItem(this.prefix + name));
    } catch {
      return null;
    }
  }

  static tokenOf(row) {
    return row.ref.split("/")[0];
  }

  #store(row) {
    this.rows.set(Work.tokenOf(row), row);
    this.keep(`row/${Work.tokenOf(row)}`, row);
  }

  #isCurrent(row) {
    return row.changed >= (this.get(Work.tokenOf(row))?.changed ?? "");
  }

  #take(row) {
    if (row && this.#isCurrent(row)) this.rows.set(Work.tokenOf(row), row);
  }

  #readStorage() {
    try {
      const keys = Object.keys(localStorage).filter((key) => key.startsWith(`${this.prefix}row/`));
      for (const key of keys.sort()) this.#take(this.kept(key.slice(this.prefix.length)));
    } catch {
      this.isKept = false;
    }
  }
}
