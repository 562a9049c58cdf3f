// What is typed from each paper: what the instructor has saved, with this marker's row over it.

const work = new Work(data.id, data.marker, ["student", ...data.headings, "ref", "marker", "changed", "cleared"]);
const papersByToken = new Map(data.papers.map((paper) => [Work.tokenOf(paper), paper]));

// Once `marks` has read a row, a newer page has all that it said.
function unreadRow(paper) {
  const row = work.get(Work.tokenOf(paper));
  const edition = row?.ref.split("/").slice(0, 2).join("/");
  return row && row.changed > (data.read[edition] ?? "") ? row : null;
}

function cellsOf(paper) {
  const row = unreadRow(paper);
  return Object.fromEntries(data.headings.map((name) => [name, row?.[name] ?? paper.cells[name]]));
}

// Each row has an edition of its own, so that `marks` can tell two browsers' work apart.
function putCells(paper, cells) {
  const [token, , stamps] = paper.ref.split("/");
  const edition = [...crypto.getRandomValues(new Uint32Array(2))].map((n) => n.toString(36)).join("");
  const row = unreadRow(paper) ?? { ...paper.cells, student: paper.student, ref: `${token}/${edition}/${stamps}` };
  work.put({ ...row, ...cells });
}

// A mark that was typed while its question had other points keeps its share.
function followPoints() {
  for (const row of data.papers.map(unreadRow).filter(Boolean)) {
    for (const [old, text] of Object.entries(row)) {
      const [, start, outOf] = /^(\S+ mark of )(.+)$/.exec(old) ?? [];
      const heading = start && data.headings.find((name) => name.startsWith(start));
      if (!heading || heading in row) continue;
      const share = (100 * Number(text.replace(",", "."))) / outOf;
      work.put({ ...work.get(Work.tokenOf(row)), [heading]: text && !Number.isNaN(share) ? `${share}%` : text });
    }
  }
}

const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().trim();
const wordsOf = (text) => plain(text).split(/[\s,]+/);
const inAnyOrder = (text) => wordsOf(text).sort().join(" ");

// Those whose whole ID it is, or else whose whole name.
function papersNamed(text) {
  const byId = data.papers.filter((paper) => paper.ids.map(plain).includes(plain(text)));
  const hasName = (paper) => paper.name && inAnyOrder(paper.name) === inAnyOrder(text);
  return byId.length ? byId : data.papers.filter(hasName);
}

// A whole ID or name comes first, since it may also be the start of a longer one.
function papersFitting(text) {
  const words = wordsOf(text);
  const code = (paper) => (paper.cells.version.length > 2 ? paper.cells.version : "");
  const known = (paper) => plain(`${paper.name} ${paper.ids.join(" ")} ${code(paper)}`);
  const fits = (paper) => words.every((word) => known(paper).includes(word));
  return [...new Set([...papersNamed(text), ...data.papers.filter(fits)])];
}
