// The list of students, and the form for one paper.

const form = byId("paper");
const fields = [...form.querySelectorAll("[name]")];
const questions = [...form.querySelectorAll("fieldset")];
const shell = new Shell(work, (token) => papersByToken.has(token));
const PAUSE = 300; // milliseconds without a key, after which a long list is drawn again
let listing = 0;
let open = null; // the paper in the form
let chosen = -1; // the place in the list that Enter opens, or -1 for none
let hasMissed = false; // whether Enter has opened no paper, so that its answers may land in the search

const fieldOf = (question, kind) => question.querySelector(`[data-kind=${kind}]`);
const linesOf = (question) => [...question.querySelectorAll("[type=checkbox]")];
const boxesOf = (question) => [...question.querySelectorAll("[data-kind=number], [data-kind=option], [data-kind=tree]")];
const isClear = (version) => plain(version) === CLEAR;
const nameOf = (paper) => (paper.name ? `${paper.name} (${paper.student})` : paper.student);

function stateOf(paper) {
  const cells = cellsOf(paper);
  if (paper.doubts.length && !unreadRow(paper)) return "doubted";
  if (plain(cells.version) === "absent") return "done";
  const shown = questions.filter((question) => !question.hidden);
  if (shown.every((question) => isTyped(question, cells)) && cells.version && !isClear(cells.version)) return "done";
  const answers = shown.flatMap((question) => [...question.querySelectorAll("[name]:not([data-kind=comment])")]);
  return answers.some((field) => cells[field.name]) ? "begun" : "";
}

function isTyped(question, cells) {
  const texts = boxesOf(question).map((box) => cells[box.name].trim());
  const needed = texts.includes(REST_BLANK) ? texts.slice(0, texts.indexOf(REST_BLANK) + 1) : texts;
  return Boolean(cells[fieldOf(question, "mark")?.name]) || (needed.length > 0 && needed.every(Boolean));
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
  byId("students").replaceChildren(...(rows.length ? rows : ["Nobody has that name or ID."]));
  shell.showProgress([...states.values()].filter((state) => state === "done").length, states.size);
}

// The field that is being typed in keeps its text, even if that is refused.
function showPaper(typing = null) {
  form.hidden = !open;
  byId("start").hidden = Boolean(open);
  if (!open) return;
  showText("whose", nameOf(open));
  showText("doubts", open.doubts.join(" "));
  const cells = cellsOf(open);
  for (const field of fields) {
    if (field !== typing && field.value !== cells[field.name]) field.value = cells[field.name];
    field.setAttribute("aria-invalid", Boolean(faultOf(field)));
  }
  showSlips(typing);
  for (const question of questions) {
    question.disabled = isClear(cells.version);
    for (const line of linesOf(question)) line.checked = fieldOf(question, "ticks").value.includes(`${line.value}=yes`);
  }
}

// Not while it is being typed, or half a number would be called a slip.
function showSlips(but = null) {
  showText("slips", fields.filter((field) => field !== but).map(slipIn).filter(Boolean).join(" "));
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
  document.activeElement.blur(); // while the form still has the last student's paper
  open = paper;
  hasMissed = false;
  byId("find").value = "";
  showPaper();
  goTo(stops()[0]); // the version, even if it is known, so that the same keys always do the same
  showList();
}

function step(by) {
  const all = stops();
  const here = document.activeElement;
  if (isRefused(here)) {
    showSlips();
    return here.select();
  }
  const last = by > 0 ? lastDealtWith(here) : here;
  const isOver = here.name === "version" && ["absent", CLEAR].includes(plain(here.value));
  showPaper();
  goTo((!isOver && all[all.indexOf(last) + by]) || byId("find"));
}

// A typed tree needs no mark, so Enter passes over the rest of its question. Tab still stops there.
function lastDealtWith(field) {
  const text = field.value.trim();
  const last = text === REST_BLANK ? blankTheRest(field) : field;
  const isTree = field.dataset.kind === "tree" && text && !faultOf(field);
  return isTree ? fieldOf(field.closest("fieldset"), "comment") : last;
}

// Gives the last box that it has dealt with.
function blankTheRest(field) {
  const boxes = field.closest("fieldset") ? boxesOf(field.closest("fieldset")) : [];
  if (!boxes.includes(field)) return field;
  const blank = boxes.slice(boxes.indexOf(field)).filter((box) => box === field || !box.value.trim());
  putCells(open, Object.fromEntries(blank.map((box) => [box.name, "-"])));
  return boxes.at(-1);
}

// Of several students who fit, none is chosen until an arrow key says which.
function chooseIfSure() {
  const text = byId("find").value;
  const isSure = papersNamed(text).length === 1 || (papersFitting(text).length === 1 && !hasMissed);
  chosen = text.trim() && isSure ? 0 : -1;
  showList();
}

function choose(by) {
  const last = byId("students").children.length - 1;
  chosen = Math.max(0, Math.min(last, chosen + by));
  showList();
  byId("students").children[chosen]?.scrollIntoView({ block: "nearest" });
}

function openChosen() {
  const papers = papersFitting(byId("find").value);
  if (papers[chosen]) return openPaper(papers[chosen]);
  if (!byId("find").value.trim()) return;
  hasMissed = true;
  const why = papers.length > 1 ? "Several students fit." : "No paper is open.";
  shell.tell(`${why} Choose one with ↓, or type the whole name or ID.`);
  byId("find").select();
}

function cellsAfter(field) {
  const question = field.closest("fieldset");
  if (field.type === "checkbox") {
    const lines = linesOf(question);
    const score = lines.reduce((sum, line) => sum + (line.checked ? Number(line.dataset.points) : 0), 0);
    const ticks = lines.map((line) => `${line.value}=${line.checked ? "yes" : "no"}`).join(" ");
    return { [fieldOf(question, "ticks").name]: ticks, [fieldOf(question, "mark").name]: `${Number(score.toFixed(4))}` };
  }
  if (field.name === "version" && isClear(field.value)) {
    const emptied = Object.fromEntries(fields.map(({ name }) => [name, ""]));
    // `marks` must learn of it even if another paper is typed in here before the next Save.
    return { ...emptied, version: field.value, cleared: new Date().toISOString() };
  }
  const ticks = field.dataset.kind === "mark" && fieldOf(question, "ticks");
  return { [field.name]: isRefused(field) ? "" : field.value, ...(ticks ? { [ticks.name]: "" } : {}) };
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
  showPaper(event.target);
  clearTimeout(listing);
  listing = setTimeout(showList, PAUSE);
});
form.addEventListener("focusout", (event) => {
  if (!isRefused(event.target)) return showSlips();
  shell.tell(`${nameOf(open)}. ${slipIn(event.target)}`);
  showPaper();
});
form.addEventListener("keydown", (event) => {
  const isNewLine = event.shiftKey && event.target.matches("textarea");
  if (event.key !== "Enter" || isNewLine || event.isComposing || !stops().includes(event.target)) return;
  event.preventDefault();
  step(event.shiftKey ? -1 : 1);
});
byId("find").oninput = byId("find").onfocus = chooseIfSure;
byId("find").onkeydown = (event) => {
  if (event.key === "Enter") openChosen();
  else if (event.key === "ArrowDown" || event.key === "ArrowUp") choose(event.key === "ArrowUp" ? -1 : 1);
  else return;
  event.preventDefault();
};
byId("only").onchange = work.onchange = showAll;
bindKeys({ anywhere: { Escape: () => goTo(byId("find")) } });
showAll();
