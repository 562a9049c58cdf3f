// Joins the review to its keys, buttons and boxes, and starts it.

const COLUMNS = ["exercise", "mark", "comment", "flag", "ticks", "marker", "changed", "ref"];
const work = new Work(data.id, data.marker, COLUMNS);
const review = new Review(work);
const shell = new Shell(work, (token) => review.find(token));
const view = new View(review, shell);
let isBoxOpenedByDigit = false;

function next() {
  shell.tell(review.next() ? "" : "All are marked. Press Save, and send the file to the instructor.");
}

function typeMark(text) {
  const isMark = review.type(text);
  const { points } = review.current.question;
  byId("mark").setAttribute("aria-invalid", !isMark);
  showText("refusal", isMark ? "" : `That is not a mark. Type a number from 0 to ${points}, or up to 100%.`);
}

// With no rubric, digits type the mark, such as 2 or 12.5. One that would make it too much starts anew.
function digit(number) {
  const { lines } = review.current.question;
  if (!lines.length) {
    const box = byId("mark");
    const longer = document.activeElement === box ? box.value.slice(0, box.selectionStart) + number : "";
    isBoxOpenedByDigit ||= document.activeElement !== box;
    box.focus();
    box.value = Scoring.typed(review.current.question, longer) ? longer : number;
    typeMark(box.value);
  } else if (number === 0) {
    review.giveAll(false);
  } else if (lines[number - 1]) {
    review.toggle(lines[number - 1]);
  }
}

function edit(id) {
  byId(id).focus();
  if (id === "mark") byId(id).select();
}

function turn(by) {
  review.open(data.questions[data.questions.indexOf(review.current.question) + by]);
}

function leaveBox() {
  document.activeElement.blur();
  review.typing = null;
  view.show();
}

// Enter only leaves a box that the marker opened, so what they type next is for the same answer.
function finishBox(event) {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  if (event.target.getAttribute("aria-invalid") === "true") return;
  const goesOn = isBoxOpenedByDigit && review.isDone(review.current);
  leaveBox();
  if (goesOn) next();
}

const buttons = {
  all: () => review.giveAll(true),
  nothing: () => review.giveAll(false),
  same: () => review.repeat(),
  clear: () => review.clear(),
  flag: () => review.flag(),
  back: () => review.step(-1),
  forward: () => review.step(1),
  undo: () => review.undo(),
  next,
};
for (const [id, action] of Object.entries(buttons)) byId(id).onclick = action;

const outside = {
  a: buttons.all,
  s: buttons.same,
  x: buttons.clear,
  f: buttons.flag,
  u: buttons.undo,
  "Ctrl+z": buttons.undo,
  ArrowLeft: buttons.back,
  ArrowRight: buttons.forward,
  Enter: next,
  m: () => edit("mark"),
  c: () => edit("comment"),
  n: () => turn(1),
  p: () => turn(-1),
};
for (let number = 0; number <= 9; number++) outside[number] = () => digit(number);
[...COMMENT_KEYS].forEach((key, n) => (outside[key] = () => review.pick(review.comments[n])));
bindKeys({ outside, anywhere: { Escape: leaveBox } });

byId("mark").onblur = () => (isBoxOpenedByDigit = false);
byId("mark").oninput = (event) => typeMark(event.target.value);
byId("mark").onkeydown = (event) => {
  const name = event.altKey || event.key === "%" ? "" : keyName(event);
  const isByDigits = !review.current.question.lines.length;
  if (isByDigits && /^\d$/.test(name)) {
    event.preventDefault();
    digit(Number(name));
  } else if (/^[a-z]$/.test(name) || (isByDigits && name.startsWith("Arrow"))) {
    // It is no part of a mark, so it means what it means outside the box.
    event.preventDefault();
    leaveBox();
    outside[name]?.();
  } else {
    finishBox(event);
  }
};
byId("comment").oninput = (event) => review.write(event.target.value);
byId("comment").onkeydown = finishBox;

review.onchange = work.onchange = () => view.show();
view.show();
