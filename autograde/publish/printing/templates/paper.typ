// A paper for a student to write on.

#import "pages.typ": *
#import "prose.typ": is-tall-table, kind-of, prompt, prose, shade, shown

#let line-height = 8mm
#let most-lines-under-a-prompt = 16
#let lines-to-do-without = 6 // rather than add a page
#let lines-a-page = 28
#let widest-table-beside-words = 0.6 // of the page
#let frame = 0.8pt + black
#let tick-square = square(size: 4mm, stroke: frame)
#let tick-box = box(baseline: 0.8mm, tick-square)

#let field(words, value) = grid(
  columns: (auto, 1fr),
  column-gutter: 0.6em,
  align: bottom,
  pad(bottom: 3pt, words),
  block(width: 100%, inset: (bottom: 3pt), stroke: (bottom: 0.6pt), text(
    size: 13pt,
    weight: "bold",
    value,
  )),
)

#let front(paper) = {
  let version = text(size: 14pt, weight: "bold", version-of(paper))
  title(paper, if paper.version != "" { box(stroke: 1.2pt, inset: 8pt, version) })
  v(6mm)
  grid(
    columns: (3fr, 2fr),
    column-gutter: 1.5em,
    align: bottom,
    field([Name], paper.name), field([Student ID], paper.id),
  )
  v(2mm)
  prose(paper.instructions)
  let count = paper.questions.len()
  let questions = if count == 1 [There is 1 question] else [There are #count questions]
  let worth = if paper.total != "" [, worth #strong(paper.total) in all]
  block[#questions#worth.]
}

#let meanings = (
  p_i: [$p_i$ is the share of its rows that are in class $i$],
  S_v: [$S_v$ is the child on branch $v$],
  y_j: [$y_j$ is the target of row $j$, and $macron(y)$ is their mean],
)

#let formulas(paper) = {
  section[Formulas]
  set text(size: 10pt)
  let large(formula) = $display(#shown(formula.parts.first()))$
  let cells = paper.formulas.map(each => [#each.name:#h(0.8em)#large(each.formula)])
  let meant = paper.symbols.map(name => meanings.at(name))
  block(breakable: false, {
    grid(columns: (1fr, 1fr), rows: 2.9em, column-gutter: 1em, align: horizon, ..cells)
    if meant != () [$S$ is a node, with $abs(S)$ rows; #meant.join[; ].]
  })
}

#let logarithms() = {
  section[Logarithms in base 2]
  set text(size: 10pt)
  block(breakable: false, {
    image("logarithms.pdf", width: 100%)
    show math.equation: box
    block[
      Beside each bold $n$ is $log_2 n$. For a fraction, subtract:
      $log_2 (a slash b) = log_2 a - log_2 b$. Also, $ln 2 = 0.6931$ and $log_10 2 = 0.3010$.
    ]
  })
}

#let rule(words, sticky: false) = block(
  width: 100%,
  height: line-height,
  spacing: 0pt,
  breakable: false,
  stroke: (bottom: thin),
  inset: (bottom: 3pt),
  sticky: sticky,
  align(bottom, words),
)

// At least so many lines, and more in a share of whatever the page has to spare.
#let rules(count, first) = {
  for row in range(count) { rule(if row == 0 { first }, sticky: row < count - 1) }
  block(height: 1fr, spacing: 0pt, layout(spare => (
    rule(none) * calc.floor(spare.height / line-height)
  )))
}

// A long answer goes on over whole pages, each of which says what it is for.
#let ruled(question, first: none) = {
  rules(calc.min(question.lines, most-lines-under-a-prompt), first)
  let lacking = question.lines - most-lines-under-a-prompt - lines-to-do-without
  let further = calc.max(0, calc.ceil(lacking / lines-a-page))
  for _ in range(further) { rules(lines-a-page, caption[Question #question.number, continued]) }
}

// At least so many lines, and a share of whatever the page has to spare.
#let room(lines, words: none, sticky: true) = {
  block(sticky: sticky, breakable: false, width: 100%, height: lines * line-height, caption(words))
  v(1fr)
}

#let more-working(question) = [More working for question #question.number]

// Most of what a page has to spare goes below the boxes, so that they stay near their question.
#let spare-room(question) = block(height: 3fr, spacing: 0pt, layout(spare => {
  if spare.height > 4 * line-height { pad(top: 5mm, caption(more-working(question))) }
}))

// The words after a tall table go beside it, and so does the start of the room for working.
#let prompt-to-work-on(blocks) = {
  let working = block(sticky: true, below: 0pt, caption[Working])
  let place = blocks.position(is-tall-table)
  let after = if place != none { blocks.slice(place + 1) }
  if place == none or after.len() > 3 or after.any(one => kind-of(one) != "paragraph" or one.is_long) {
    return prompt(blocks) + working
  }
  let table = shown(blocks.at(place).parts.first())
  prompt(blocks.slice(0, place))
  block(sticky: true, breakable: false, below: 0pt, layout(page => {
    let words = prose(after) + working
    if measure(table).width > widest-table-beside-words * page.width { return block(table) + words }
    grid(columns: (auto, 1fr), column-gutter: 6mm, table, words)
  }))
}

#let answer-box(step) = {
  let options = step.options.map(option => box[#tick-box#h(0.4em)#option.name])
  let decimals = step.at("decimals", default: "")
  let advice = if options != () [ (tick one)] else if decimals != "" [ #box[(#decimals)]]
  block(below: 4pt, text(size: 10pt)[*#step.label*#h(0.5em)#step.words#advice])
  if options == () {
    rect(width: 100%, height: 10mm, stroke: frame)
  } else {
    block(width: 100%, inset: (y: 3.4mm), par(leading: 1em, options.join(h(1.2em, weak: true))))
  }
}

#let calculation(question) = {
  if question.needs_computer {
    prompt(question.prompt)
    block(sticky: true, caption[This question needs a computer, and the level’s notebook.])
  } else {
    prompt-to-work-on(question.prompt)
    room(question.lines - 0.5)
  }
  let cells = question.boxes.map(step => grid.cell(
    colspan: if step.options.len() > 2 { 2 } else { 1 },
    answer-box(step),
  ))
  let worth = question.boxes.filter(step => step.points != "")
  block(breakable: cells.len() > 12, {
    grid(columns: (1fr, 1fr, 1fr), column-gutter: 5mm, row-gutter: 3.5mm, align: bottom, ..cells)
    if worth != () {
      block(above: 6pt, caption(joined(..worth.map(step => box[#step.label: #step.points]))))
    }
  })
  if not question.needs_computer { spare-room(question) }
}

#let choice(question) = prompt(question.prompt) + block(breakable: false, {
  block(caption[Tick one box.])
  let rows = question
    .boxes
    .first()
    .options
    .map(option => (move(dy: -0.6mm, tick-square), [(#option.name)], prose(option.text)))
  grid(columns: (auto, 1.4em, 1fr), column-gutter: 0.6em, row-gutter: 0.55em, ..rows.flatten())
})

#let tree(question) = {
  prompt-to-work-on(question.prompt)
  room(question.lines)
  block(width: 100%, height: 7cm, stroke: frame, inset: 6pt, breakable: false, {
    text(size: 10pt)[*#question.number*#h(0.5em)Your tree]
  })
  // A long table needs much working, unless an earlier question has done part of it.
  if question.lines < 6 and question.same_as == "" {
    room(9, words: more-working(question), sticky: false)
  }
}

#let function(question) = {
  prompt(question.prompt)
  if question.examples != () {
    block(sticky: true, [For example:] + list(..question.examples.map(prose)))
  }
  ruled(question, first: text(size: 12pt, raw(question.signature)))
}

#let answer-spaces = (
  number: calculation,
  choice: choice,
  tree: tree,
  code: function,
  written: question => prompt(question.prompt) + ruled(question),
)

#let head(paper) = number => if number > 1 {
  set text(size: 9pt)
  let student = student-of(paper)
  grid(
    columns: (1fr, auto),
    column-gutter: 1em,
    align: bottom,
    if student == none [Name or ID #box(width: 6cm, stroke: (bottom: 0.5pt))] else { student },
    strong(version-of(paper)),
  )
}

#show: styled.with(data.papers.first().title, data.papers.first().size)

#for (index, paper) in data.papers.enumerate() {
  pages(index, head(paper), joined(paper.title, version-of(paper)), {
    front(paper)
    if paper.formulas != () { formulas(paper) }
    if paper.logarithms { logarithms() }
    for question in paper.questions {
      question-heading(question)
      answer-spaces.at(question.kind)(question)
    }
    // It takes no room, so that it never has a page to itself.
    place(center, dy: 0.3em, caption[End of the paper])
  })
}
