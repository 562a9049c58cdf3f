// Rows as CSV text, and back.

const Table = {
  write(columns, rows) {
    // An apostrophe keeps a spreadsheet from running a cell as a formula.
    const inert = (text) => text.replace(/^(?=[-=+@])/, "'");
    const cell = (value) => `"${inert(String(value ?? "").trim()).replaceAll('"', '""')}"`;
    const lines = [columns, ...rows.map((row) => columns.map((column) => row[column]))];
    return "\ufeff" + lines.map((line) => line.map(cell).join(",") + "\r\n").join("");
  },

  read(text) {
    const lines = [[]];
    for (const [, quoted, bare, end] of text.matchAll(/(?:"((?:[^"]|"")*)"|([^",\r\n]*))(,|\r?\n|$)/g)) {
      lines.at(-1).push((quoted?.replaceAll('""', '"') ?? bare).replace(/^'(?=[-=+@])/, ""));
      if (end !== ",") lines.push([]);
    }
    const [columns, ...rest] = lines;
    const whole = rest.filter((line) => line.length === columns.length);
    return whole.map((line) => Object.fromEntries(columns.map((column, n) => [column, line[n]])));
  },
};
