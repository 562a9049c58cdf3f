// The list of students, and the form for one paper.

const form = byId("paper");
const fields = [...form.querySelectorAll("[name]")];
const questions = [...form.querySelectorAll("fieldset")];
const shell = new Shell(work, (token) => papersByToken.has(token));
const PAUSE = 300; // milliseconds without a key, after which a long list is drawn again
let listing = 0;
let open = null; // the paper in the form
let chosen = 0; // the place in the list that Enter opens

const fieldOf = (question, kind) => question.querySelector(`[data-kind=${kind}]`);
const linesOf = (question) => [...question.querySelectorAll("[type=checkbox]")];
const nameOf = (paper) => (paper.name ? `${paper.name} (${paper.student})` : paper.student);

function stateOf(paper) {
  const cells = cellsOf(paper);
  if (paper.doubts.length && !unreadRow(paper)) return "doubted";
  if (plain(cells.version) === "absent") return "done";
  const answers = (question) => [...question.querySelectorAll("[name]:not([data-kind=comment])")];
  const typed = questions.filter((q) => !q.hidden).map((q) => answers(q).some((field) => cells[field.name]));
  if (typed.every(Boolean) && cells.version) return "done";
  return typed.some(Boolean) ? "begun" : "";
}

function showList() {
  const states = new Map(data.papers.map((paper) => [paper, stateOf(paper)]));
  const isFinding = document.activeElement === byId("find");
  const rows = papersFitting(byId("find").value).map((paper, place) => {
    const isHere = isFinding ? place === chosen : paper === open;
    const className = `${states.get(paper)} ${isHere ? "here" : ""}`;
    const onmousedown = (event) => {
      event.preventDefault();
      openPaper(paper);
    };
    return element("div", { className, onmousedown }, nameOf(paper));
  });
  byId("students").replaceChildren(...rows);
  shell.showProgress([...states.values()].filter((state) => state === "done").length, states.size);
}

function showPaper() {
  form.hidden = !open;
  byId("start").hidden = Boolean(open);
  if (!open) return;
  showText("whose", nameOf(open));
  showText("doubts", open.doubts.join(" "));
  const cells = cellsOf(open);
  for (const field of fields) {
    if (field.value !== cells[field.name]) field.value = cells[field.name];
    field.setAttribute("aria-invalid", !looksRight(field));
  }
  for (const question of questions) {
    for (const line of linesOf(question)) line.checked = fieldOf(question, "ticks").value.includes(`${line.value}=yes`);
  }
}

// Only a hint against slips of the finger: `marks` has the last word.
function looksRight(field) {
  const text = field.value.trim();
  const kind = field.dataset.kind;
  if (!text) return true;
  if (kind === "version") return plain(text) === "absent" || data.versions.includes(text.toUpperCase().replace(/!$/, ""));
  if (text === "-") return true;
  if (kind === "number") return /^[-+−]?(\d+[.,]?\d*|[.,]\d+)( ?\/ ?\d+)? ?(%|bits?|nats?)?$/.test(text);
  if (kind === "tree") return text.split("(").length === text.split(")").length;
  if (kind !== "mark" || text === "auto") return true;
  const score = Number(text.replace(",", ".").replace(/%$/, ""));
  return score >= 0 && score <= (text.endsWith("%") ? 100 : Number(field.dataset.most));
}

function stops() {
  const all = [...form.querySelectorAll("input:not([type=hidden]), textarea")];
  return all.filter((field) => !field.closest("fieldset")?.hidden);
}

function goTo(field) {
  field.focus();
  if (field.type !== "checkbox") field.select();
}

function openPaper(paper) {
  open = paper;
  byId("find").value = "";
  showPaper();
  const [version, first] = stops();
  goTo(version.value && !paper.doubts.length ? first : version);
  showList();
}

function step(by) {
  const all = stops();
  const here = document.activeElement;
  const isAbsent = here.name === "version" && plain(here.value) === "absent";
  goTo((!isAbsent && all[all.indexOf(here) + by]) || byId("find"));
}

function choose(by) {
  const last = byId("students").children.length - 1;
  chosen = Math.max(0, Math.min(last, chosen + by));
  showList();
  byId("students").children[chosen]?.scrollIntoView({ block: "nearest" });
}

function cellsAfter(field) {
  const question = field.closest("fieldset");
  if (field.type === "checkbox") {
    const lines = linesOf(question);
    const score = lines.reduce((sum, line) => sum + (line.checked ? Number(line.dataset.points) : 0), 0);
    const ticks = lines.map((line) => `${line.value}=${line.checked ? "yes" : "no"}`).join(" ");
    return { [fieldOf(question, "ticks").name]: ticks, [fieldOf(question, "mark").name]: `${Number(score.toFixed(4))}` };
  }
  const ticks = field.dataset.kind === "mark" && fieldOf(question, "ticks");
  return { [field.name]: field.value, ...(ticks ? { [ticks.name]: "" } : {}) };
}

function showAll() {
  followPoints();
  for (const question of questions) {
    question.hidden = ![question.dataset.question, ""].includes(byId("only").value);
  }
  showPaper();
  showList();
}

form.addEventListener("input", (event) => {
  putCells(open, cellsAfter(event.target));
  showPaper();
  clearTimeout(listing);
  listing = setTimeout(showList, PAUSE);
});
form.addEventListener("keydown", (event) => {
  const isNewLine = event.shiftKey && event.target.matches("textarea");
  if (event.key !== "Enter" || isNewLine || event.isComposing || !stops().includes(event.target)) return;
  event.preventDefault();
  step(event.shiftKey ? -1 : 1);
});
byId("find").oninput = byId("find").onfocus = () => choose(-Infinity);
byId("find").onkeydown = (event) => {
  const paper = papersFitting(byId("find").value)[chosen];
  // A stray Enter must not open the first student's paper.
  const isChosen = byId("find").value.trim() || chosen > 0;
  if (event.key === "Enter" && paper && isChosen) openPaper(paper);
  else if (event.key === "ArrowDown" || event.key === "ArrowUp") choose(event.key === "ArrowUp" ? -1 : 1);
  else return;
  event.preventDefault();
};
byId("only").onchange = work.onchange = showAll;
bindKeys({ anywhere: { Escape: () => goTo(byId("find")) } });
showAll();
