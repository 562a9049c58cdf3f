// Shows a review. Only the current answer is in the document, so a step is quick at any size.

const COMMENT_KEYS = "qwerty";
const MOST_COMMENTS = 40;

class View {
  constructor(review, shell) {
    this.review = review;
    this.shell = shell;
    this.shades = new WeakMap();
    this.tabs = data.questions.map((question) => element("button", { onclick: () => review.open(question) }));
    byId("questions").append(...this.tabs);
    byId("map").onclick = (event) => {
      const place = [...byId("map").children].indexOf(event.target);
      if (place >= 0) review.go(this.question.answers[place]);
    };
  }

  show() {
    const answer = this.review.current;
    if (answer.question !== this.question) this.#showQuestion(answer.question);
    if (answer !== this.answer) this.#showAnswer(answer);
    this.#showMark(answer);
    this.#showComments(answer);
    this.#showProgress(answer);
  }

  #showQuestion(question) {
    this.question = question;
    const buttons = question.lines.map((line, n) =>
      element(
        "button",
        { onclick: () => this.review.toggle(line) },
        n < 9 ? element("kbd", {}, n + 1) : "",
        element("span", { className: "words", innerHTML: line.html }),
        element("b", {}, Scoring.round(line.points, 2)),
      ),
    );
    byId("lines").replaceChildren(...buttons);
    byId("map").replaceChildren(...question.answers.map(() => element("span")));
  }

  #showAnswer(answer) {
    const { answers, papers } = this.question;
    if (this.paper !== papers[answer.paper]) {
      this.paper = papers[answer.paper];
      for (const [part, html] of Object.entries(this.paper)) {
        byId(part).innerHTML = html;
        byId(part).parentElement.hidden = !html;
      }
    }
    this.answer = answer;
    byId("answer").innerHTML = answer.html;
    showText("place", `Answer ${answers.indexOf(answer) + 1} of ${answers.length}`);
    showText("count", answer.count > 1 ? `${answer.count} hand-ins have this answer` : "");
    scrollTo(0, 0);
  }

  #showMark(answer) {
    const { lines, points } = this.question;
    const row = this.review.rowOf(answer);
    const ticks = Scoring.ticksIn(row, this.question);
    const isDone = this.review.isDone(answer);
    const score = Scoring.score(this.question, row);
    lines.forEach((line, n) => {
      const button = byId("lines").children[n];
      button.setAttribute("aria-pressed", Boolean(ticks.get(line.key)));
      button.classList.toggle("undecided", ticks.size > 0 && !ticks.has(line.key));
    });
    byId("nothing").setAttribute("aria-pressed", isDone && score === 0);
    byId("flag").setAttribute("aria-pressed", Boolean(row.flag));
    showText("score", isDone ? `${Scoring.round(score, 2)} / ${points}` : `Not marked, of ${points}`);
    byId("score").className = isDone ? "" : "soft";
    showText("hint", this.#hint(row, isDone));
    if (document.activeElement !== byId("mark")) {
      byId("mark").value = ticks.size ? "" : (score ?? "");
      byId("mark").removeAttribute("aria-invalid");
      showText("refusal", "");
    }
    if (byId("comment").value !== row.comment) byId("comment").value = row.comment;
  }

  #hint(row, isDone) {
    if (row.flag && row.mark === "") return "Flagged for the instructor. Give it your best mark too.";
    if (isDone || row.mark === "") return this.question.lines.length ? "" : "There is no rubric: a digit gives that many points.";
    if (Scoring.isWhole(this.question, row)) return "Your earlier mark is filled in. Next gives it again.";
    return "The rubric has changed. Tick any dashed line that is met, then press Next.";
  }

  #showComments(answer) {
    const own = this.review.rowOf(answer).comment;
    const isTyping = document.activeElement === byId("comment");
    const sought = isTyping ? own.split("\n").at(-1).trim().toLowerCase() : "";
    const buttons = this.review.comments.map((text, n) => {
      if (!text.toLowerCase().includes(sought)) return null;
      const key = n < COMMENT_KEYS.length ? element("kbd", {}, COMMENT_KEYS[n].toUpperCase()) : "";
      const button = element("button", {}, key, element("span", { className: "words" }, text));
      button.setAttribute("aria-pressed", own.split("\n\n").includes(text));
      button.onclick = () => this.review.pick(text, Boolean(sought));
      return button;
    });
    byId("comments").replaceChildren(...buttons.filter(Boolean).slice(0, MOST_COMMENTS));
  }

  #showProgress(current) {
    const done = data.questions.map((question) => question.answers.filter((a) => this.#shade(a)).length);
    data.questions.forEach((question, n) => {
      this.tabs[n].textContent = `${question.title} · ${done[n]}/${question.answers.length}`;
      this.tabs[n].setAttribute("aria-pressed", question === this.question);
    });
    const squares = [...byId("map").children];
    this.question.answers.forEach((answer, n) => {
      const name = this.#shade(answer) + (answer === current ? " here" : "");
      if (squares[n].className !== name) squares[n].className = name;
    });
    this.#keepInView(squares[this.question.answers.indexOf(current)]);
    this.shell.showProgress(done.reduce((sum, count) => sum + count), this.review.answers.length);
  }

  // It scrolls the map alone, and never the page.
  #keepInView(square) {
    byId("map").scrollTop = square.offsetTop - byId("map").clientHeight / 2 + square.offsetHeight / 2;
  }

  // Empty if it is unmarked. A row never changes, but is replaced, so this is worked out once.
  #shade(answer) {
    const row = this.review.rowOf(answer);
    if (!this.shades.has(row)) {
      const score = Scoring.score(answer.question, row);
      const shade = { 0: "zero", [answer.question.points]: "full" }[score] ?? "part";
      this.shades.set(row, this.review.isDone(answer) ? shade : "");
    }
    return this.shades.get(row);
  }
}
