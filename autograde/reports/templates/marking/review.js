// What a marker can do: move among the answers, mark the current one, and undo.

class Review {
  constructor(work) {
    this.work = work;
    for (const question of data.questions) {
      for (const answer of question.answers) {
        answer.question = question;
        answer.given = { ...Scoring.BLANK, comment: "", flag: "", changed: "", ...answer.given, ref: this.#refOf(answer) };
      }
    }
    this.answers = data.questions.flatMap((question) => question.answers);
    this.steps = []; // for undo: an answer, and its row as it was
    this.onchange = () => {};
    this.current = this.find(work.kept("place")) ?? this.#firstUnmarked(this.answers);
  }

  find(token) {
    return this.answers.find((answer) => answer.token === token);
  }

  // What this browser has, unless the gradebook had something as new when the page was made.
  rowOf(answer) {
    const own = this.work.get(answer.token);
    return own && own.changed > answer.given.changed ? own : answer.given;
  }

  // A row that was read, and yet left the mark pending, must be given again.
  isDone(answer) {
    const row = this.rowOf(answer);
    return row.changed > answer.read && Scoring.isWhole(answer.question, row);
  }

  // Each paragraph written on this question, in an order that holds, so that its key does too.
  get comments() {
    const { answers, exercise } = this.current.question;
    const isTyping = (answer) => answer === this.current && this.typing === "comment";
    const rows = answers.filter((answer) => !isTyping(answer)).map((answer) => this.rowOf(answer));
    const used = new Set(rows.flatMap((row) => paragraphs(row.comment)));
    this.orders ??= this.work.kept("comments") ?? {};
    const known = (this.orders[exercise] ?? []).filter((text) => used.has(text));
    const order = [...new Set([...known, ...used])];
    if (this.typing !== "comment" && order.join() !== this.orders[exercise]?.join()) {
      this.orders[exercise] = order;
      this.work.keep("comments", this.orders);
    }
    return order;
  }

  go(answer) {
    if (answer !== this.current && this.isDone(this.current)) this.last = this.current;
    this.current = answer;
    this.typing = null;
    this.work.keep("place", answer.token);
    this.onchange();
  }

  step(by) {
    this.go(this.answers[this.answers.indexOf(this.current) + by] ?? this.current);
  }

  open(question) {
    if (question) this.go(this.#firstUnmarked(question.answers));
  }

  // Accepts a mark that is filled in, and goes to the next unmarked answer. False if none is left.
  next() {
    if (!this.isDone(this.current) && this.#row.mark !== "") this.#change(this.#today(this.#row));
    const place = this.answers.indexOf(this.current) + 1;
    const ahead = [...this.answers.slice(place), ...this.answers.slice(0, place)];
    const unmarked = ahead.find((answer) => !this.isDone(answer));
    this.go(unmarked ?? this.answers[place] ?? this.current);
    return Boolean(unmarked);
  }

  // Taking away the last tick leaves it unmarked: a zero is given on purpose.
  toggle(line) {
    const ticks = Scoring.ticksIn(this.#row, this.current.question);
    ticks.set(line.key, !ticks.get(line.key));
    const isMet = (one) => ticks.get(one.key);
    const { question } = this.current;
    this.#change(question.lines.some(isMet) ? Scoring.ticked(question, isMet) : Scoring.BLANK);
  }

  giveAll(isMet) {
    const { question } = this.current;
    const typed = Scoring.typed(question, isMet ? "100%" : "0");
    this.#change(question.lines.length ? Scoring.ticked(question, () => isMet) : typed);
  }

  // False if the text is no mark. The answer is then unmarked, not left at the digits before.
  type(text) {
    const typed = Scoring.typed(this.current.question, text);
    this.#change(typed ?? Scoring.BLANK, "mark");
    return Boolean(typed) || !text.trim();
  }

  repeat() {
    if (this.last?.question !== this.current.question) return;
    const row = this.rowOf(this.last);
    this.#change({ ...this.#today(row), comment: row.comment });
  }

  clear() {
    this.#change(Scoring.BLANK);
  }

  flag() {
    this.#change({ flag: this.#row.flag ? "" : "yes" });
  }

  write(comment) {
    this.#change({ comment }, "comment");
  }

  // Adds an earlier comment or takes it away, or puts it in place of the line being typed.
  pick(text, completes = false) {
    if (!text) return;
    const own = paragraphs(completes ? this.#row.comment.replace(/.*$/, "") : this.#row.comment);
    const others = own.filter((one) => one !== text);
    const isDropped = own.includes(text) && !completes;
    this.#change({ comment: (isDropped ? others : [...others, text]).join("\n\n") });
  }

  undo() {
    const [answer, row] = this.steps.pop() ?? [];
    if (!answer) return;
    this.#put(answer, row);
    this.go(answer);
  }

  get #row() {
    return this.rowOf(this.current);
  }

  #refOf(answer) {
    return `${answer.token}/${answer.question.points}`;
  }

  #firstUnmarked(answers) {
    return answers.find((answer) => !this.isDone(answer)) ?? answers[0];
  }

  // The same mark, under today's rubric and points.
  #today(row) {
    const { question } = this.current;
    const ticks = Scoring.ticksIn(row, question);
    if (ticks.size && question.lines.length) return Scoring.ticked(question, (line) => ticks.get(line.key));
    return Scoring.typed(question, String(Scoring.score(question, row))) ?? Scoring.BLANK;
  }

  // All that is typed into one box at one go is one step to undo.
  #change(fields, box = null) {
    const row = this.#row;
    if (!box || box !== this.typing) this.steps.push([this.current, row]);
    this.typing = box;
    const ref = "mark" in fields ? this.#refOf(this.current) : row.ref;
    this.#put(this.current, { ...row, ...fields, ref });
    this.onchange();
  }

  #put(answer, row) {
    this.work.put({ ...row, exercise: answer.question.exercise }, answer.read, answer.given.changed);
  }
}

function paragraphs(comment) {
  return comment.split("\n\n").map((text) => text.trim()).filter(Boolean);
}
