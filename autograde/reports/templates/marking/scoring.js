// A row's `mark` and `ticks`. Ticks are text, "a1b2c3=1.5 d4e5f6=no": each line, and what it earned.

const Scoring = {
  BLANK: { mark: "", ticks: "" },

  // By each line's key, whether it was met. A line of `question` also has the tick of its former words.
  ticksIn(row, question) {
    const pairs = row.ticks.split(" ").filter(Boolean).map((tick) => tick.split("="));
    const ticks = new Map(pairs.map(([key, earned]) => [key, earned !== "no"]));
    for (const line of question?.lines ?? []) {
      const key = [line.key, ...(line.was ?? [])].find((one) => ticks.has(one));
      if (key) ticks.set(line.key, ticks.get(key));
    }
    return ticks;
  },

  ticked(question, isMet) {
    const earned = (line) => (isMet(line) ? Scoring.round(line.points, 4) : "no");
    const met = question.lines.filter(isMet);
    const sum = Math.min(Math.max(met.reduce((total, line) => total + line.points, 0), 0), question.points);
    return {
      mark: String(met.length === question.lines.length ? question.points : Scoring.round(sum, 4)),
      ticks: question.lines.map((line) => `${line.key}=${earned(line)}`).join(" "),
    };
  },

  // Null if the text is no mark. It may be points, or a per cent of them.
  typed(question, text) {
    const [, number, percent] = /^(\d*\.?\d+|\d+\.) ?(%)?$/.exec(text.normalize("NFKC").trim().replace(",", ".")) ?? [];
    const score = Scoring.round(number * (percent ? question.points / 100 : 1), 6);
    return score <= question.points ? { mark: String(score), ticks: "" } : null;
  },

  // At today's points, which may differ from those that the row was marked under.
  score(question, row) {
    if (row.mark === "") return null;
    const ticks = Scoring.ticksIn(row, question);
    if (ticks.size && question.lines.length) {
      return Number(Scoring.ticked(question, (line) => ticks.get(line.key)).mark);
    }
    const outOf = Number(row.ref.split("/")[1]);
    return outOf ? Scoring.round((row.mark * question.points) / outOf, 6) : 0;
  },

  // Whether it has a mark, and leaves no line of today's rubric undecided.
  isWhole(question, row) {
    if (!row.ticks) return row.mark !== "";
    const ticks = Scoring.ticksIn(row, question);
    return question.lines.length > 0 && question.lines.every((line) => ticks.has(line.key));
  },

  round(number, decimals) {
    return Number(number.toFixed(decimals));
  },
};
