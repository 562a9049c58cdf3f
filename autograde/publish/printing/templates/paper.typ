// A paper for a student to write on.

#import "pages.typ": *
#import "prose.typ": prompt, prose, shade, shown

#let line-height = 8.5mm
#let frame = 0.8pt + black
#let tick-box = box(width: 4mm, height: 4mm, stroke: frame, baseline: 0.8mm)

#let field(words, value) = grid(
  columns: (auto, 1fr),
  column-gutter: 0.6em,
  align: bottom,
  pad(bottom: 3pt, words),
  block(width: 100%, inset: (bottom: 3pt), stroke: (bottom: 0.6pt), text(size: 13pt, weight: "bold", value)),
)

#let front(paper) = {
  title(paper, if paper.version != "" { box(stroke: 1.2pt, inset: 8pt, text(size: 14pt, weight: "bold", version-of(paper))) })
  v(6mm)
  grid(columns: (3fr, 2fr), column-gutter: 1.5em, align: bottom, field([Name], paper.name), field([Student ID], paper.id))
  v(2mm)
  prose(paper.instructions)
  let count = paper.questions.len()
  block[
    #if count == 1 [There is 1 question] else [There are #count questions]#if paper.total != "" [, worth #strong(paper.total) in all].
  ]
}

#let formulas(list) = {
  section[Formulas]
  show math.equation.where(block: true): set align(left)
  set text(size: 10pt)
  block(breakable: false, {
    grid(columns: 2, column-gutter: 2em, row-gutter: 0.7em, align: horizon, ..list.map(each => (each.name, shown(each.formula))).flatten())
  })
}

#let logarithms = {
  section[Logarithms in base 2]
  set text(size: 9pt, number-width: "tabular")
  let columns = data.logarithms.chunks(10)
  block(breakable: false, {
    table(
      columns: (auto, 1fr) * columns.len(),
      align: (right, left) * columns.len(),
      inset: (column, _) => (left: 2.5pt, right: if calc.even(column) { 1.5pt } else { 0pt }, y: 2.8pt),
      stroke: (column, _) => if calc.even(column) { (left: thin) },
      fill: (column, _) => if calc.even(column) { shade },
      table.hline(stroke: thin),
      ..array.zip(..columns).map(row => row.map(((n, value)) => (strong(n), value))).flatten(),
      table.hline(stroke: thin),
      table.vline(x: 2 * columns.len(), stroke: thin),
    )
    set text(size: 10pt)
    [Beside each bold $n$ is $log_2 n$. For a fraction, subtract: $log_2 (a slash b) = log_2 a - log_2 b$. Also, $ln 2 = 0.6931$.]
  })
}

#let ruled(count, first: none) = for place in range(count) {
  block(
    width: 100%, height: line-height, spacing: 0pt, stroke: (bottom: thin), inset: (bottom: 3pt),
    sticky: place < calc.min(count - 1, 20),
    if place == 0 { align(bottom, first) },
  )
}

#let room(lines, words) = block(sticky: true, width: 100%, height: lines * line-height, caption(words))

#let answer-box(step) = {
  let options = step.options.map(option => box[#tick-box #option.name])
  block(below: 4pt, text(size: 10pt)[*#step.label*#h(0.5em)#step.words#if options != () [ (tick one)]])
  if options == () {
    rect(width: 100%, height: 10mm, stroke: frame)
  } else {
    block(width: 100%, inset: (y: 3.5mm), par(leading: 1em, options.join(h(1.2em, weak: true))))
  }
}

#let calculation(question) = {
  if question.needs_computer {
    block(sticky: true, caption[This question needs a computer, and the level's notebook.])
  } else {
    room(question.lines, [Working])
  }
  let (ticked, written) = (true, false).map(has => question.boxes.filter(step => (step.options != ()) == has))
  let cells = question.boxes.map(step => grid.cell(colspan: if step.options.len() > 2 { 2 } else { 1 }, answer-box(step)))
  block(breakable: cells.len() > 12, grid(columns: (1fr,) * 3, column-gutter: 5mm, row-gutter: 3.5mm, align: bottom, ..cells))
}

#let choice(question) = block(breakable: false, {
  block(caption[Tick one box.])
  let rows = question.boxes.first().options.map(option => (move(dy: -0.6mm, box(width: 4mm, height: 4mm, stroke: frame)), [(#option.name)], prose(option.text)))
  grid(columns: (auto, 1.4em, 1fr), column-gutter: 0.6em, row-gutter: 0.55em, ..rows.flatten())
})

#let tree(question) = {
  room(question.lines / 2, [Working])
  block(width: 100%, height: question.lines / 2 * line-height + 15mm, stroke: frame, inset: 6pt, breakable: false, text(size: 10pt)[*#question.number*#h(0.5em)Your tree])
}

#let function(question) = {
  for example in question.examples { block(sticky: true, prose(example)) }
  ruled(question.lines + 1, first: text(size: 12pt, raw(question.signature)))
}

#let answer-spaces = (number: calculation, choice: choice, tree: tree, code: function, written: question => ruled(question.lines))

#let head(paper) = number => if number > 1 {
  set text(size: 9pt)
  let student = student-of(paper)
  grid(
    columns: (1fr, auto), column-gutter: 1em, align: bottom,
    if student == none [Name or ID #box(width: 6cm, stroke: (bottom: 0.5pt))] else { student },
    strong(version-of(paper)),
  )
}

#show: styled.with(data.papers.first().title)

#for (place, paper) in data.papers.enumerate() {
  pages(paper, place, head(paper), joined(paper.title, version-of(paper)), {
    front(paper)
    if paper.formulas != () { formulas(paper.formulas) }
    if paper.logarithms { logarithms }
    for question in paper.questions {
      question-heading(question)
      prompt(question.prompt)
      answer-spaces.at(question.kind)(question)
    }
    block(above: 1.2em, width: 100%, height: 0pt, align(center, caption[End of the paper]))
  })
}
