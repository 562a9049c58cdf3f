// A marker's key.

#import "pages.typ": *
#import "prose.typ": prompt, prose, shade, shown

#let steps-in-a-table = 5

#let part(words) = block(sticky: true, above: 1.1em, below: 0.7em, text(weight: "bold", words))

// A sentence is plain text, but for its backticks.
#let sentence(mistake) = mistake.sentence.split("`").enumerate().map(((step, piece)) => if calc.odd(step) { raw(piece) } else { piece }).join()

// A column for each box: its answer, and under that what each mistake gives there.
#let steps-table(question, steps) = {
  let across(each) = steps.map(each)
  let mistakes = question.mistakes.filter(mistake => steps.any(step => mistake.values.at(step) != ()))
  set text(size: 9.5pt, number-width: "tabular")
  block(breakable: mistakes.len() > 25, table(
    columns: (..across(_ => if steps.len() > 3 { 1.85cm } else { 2.4cm }), 1fr),
    align: (..across(_ => right + horizon), left + horizon),
    inset: (x: 4pt, y: 3pt),
    stroke: thin,
    fill: (_, row) => if row == 1 { shade },
    table.header(
      ..across(step => table.cell(align: right + top)[*#question.boxes.at(step).label* \ #text(size: 8.5pt, question.boxes.at(step).words)]),
      [],
      ..across(step => {
        let answer = question.answers.at(step)
        text(size: if answer.value.clusters().len() > 6 { 9.5pt } else { 12pt }, weight: "bold", answer.value)
        if answer.margin != "" [\ #text(size: 8.5pt, answer.margin)]
      }),
      [*Right answer*#if mistakes != () [ \ #text(size: 8.5pt)[Below: wrong values, as feedback explains them]]],
    ),
    ..mistakes.map(mistake => (..across(step => mistake.values.at(step).dedup().join(", ")), sentence(mistake))).flatten(),
  ))
}

#let calculation(question) = {
  for steps in range(question.boxes.len()).chunks(steps-in-a-table) { steps-table(question, steps) }
  if question.mistakes.any(mistake => mistake.values.flatten().any(value => value.starts-with("("))) {
    block(caption[A value in brackets points to its mistake only if another box does too.])
  }
  if question.working != () {
    part[Working]
    set par(leading: 0.9em, spacing: 1.1em)
    block(breakable: question.working.len() > 6, prose(question.working))
  }
}

#let choice(question) = {
  let right = question.answers.first().value
  let row(option) = {
    let mistake = question.mistakes.find(mistake => option.name in mistake.values.first())
    if option.name == right {
      (strong[(#option.name)], strong(prose(option.text)), prose(question.working)).map(table.cell.with(fill: shade))
    } else {
      ([(#option.name)], prose(option.text), if mistake != none { sentence(mistake) })
    }
  }
  block(sticky: true)[Right answer: #text(size: 12pt, weight: "bold")[(#right)]]
  set text(size: 9.5pt)
  block(breakable: false, table(columns: (auto, 2fr, 3fr), inset: 4pt, stroke: thin, ..question.boxes.first().options.map(row).flatten()))
}

#let drawing(nodes) = layout(room => {
  let leaves = nodes.filter(node => node.to == ()).len()
  let (across, down) = (calc.min(2.6cm, room.width / leaves), 1.5cm)
  let spot(column, depth) = ((column + 0.5) * across, depth * down + 3mm)
  let centred((x, y), body) = place(dx: x - across, dy: y - 5mm, box(width: 2 * across, height: 1cm, align(center + horizon, body)))
  set text(size: 9pt)
  block(breakable: false, width: 100%, height: calc.max(..nodes.map(node => node.depth)) * down + 7mm, {
    for node in nodes {
      for column in node.to {
        let (x, y) = spot(column, node.depth + 1)
        place(curve(stroke: 0.6pt, curve.move(spot(node.column, node.depth)), curve.line((x, y - 8mm)), curve.line((x, y))))
      }
    }
    for node in nodes {
      let (x, y) = spot(node.column, node.depth)
      let look = if node.to == () { (fill: shade, radius: 7pt) } else { (fill: white) }
      if node.branch != "" { centred((x, y - 5.5mm), box(fill: white, inset: 1.5pt, emph(node.branch))) }
      centred((x, y), box(stroke: 0.6pt, inset: (x: 5pt, y: 3.5pt), ..look, strong(node.text)))
    }
  })
})

#let tree(question) = {
  if question.drawing != none {
    part[The right tree]
    drawing(question.drawing)
    block(caption[Where two tests tie, or a leaf’s labels do, either is right.])
  }
  part[Working]
  prose(question.working)
  if question.mistakes != () {
    part[Wrong trees to expect]
    set text(size: 9.5pt)
    let wrong(mistake) = block(breakable: false, block(sentence(mistake)) + shown(mistake.tree))
    grid(columns: (1fr, 1fr), gutter: 1.2em, ..question.mistakes.map(wrong))
  }
}

#let function(question) = {
  part[Model answer]
  prose(question.working)
  if question.mistakes != () {
    part[Known mistakes]
    set text(size: 9pt)
    let half = calc.ceil(question.mistakes.len() / 2)
    block(breakable: half > 30, grid(columns: (1fr, 1fr), gutter: 1.2em, ..question.mistakes.chunks(half).map(some => list(..some.map(sentence)))))
  }
}

#let written(question) = {
  part[Rubric]
  block(breakable: false, table(columns: (auto, 1fr), inset: 4pt, stroke: thin, ..question.rubric.map(item => (strong(item.points), prose(item.text))).flatten()))
  part[Model answer]
  prose(question.working)
}

#let keys = (number: calculation, choice: choice, tree: tree, code: function, written: written)

// The answers of one personal paper, a box to a line.
#let in-brief(paper) = block(breakable: paper.questions.len() > 15, {
  section(joined(student-of(paper), version-of(paper)))
  let rows = for question in paper.questions {
    for step in question.boxes {
      (step.label, [*#step.value* #text(size: 8pt, step.margin)], text(size: 9pt, step.wrong))
    }
    if question.tree != none { (question.number, table.cell(colspan: 2, text(size: 8pt, raw(question.tree.parts.first())))) }
  }
  table(columns: (auto, 2.4cm, 1fr), inset: 3.5pt, stroke: (x: none, top: none, bottom: thin), ..rows)
})

#let brief-keys(papers) = {
  section[The names of mistakes]
  block[Each paper’s answers follow, with the wrong values to expect. These are their names in full.]
  text(size: 9pt, for mistake in data.mistakes [*#mistake.name:* #sentence(mistake) \ ])
  papers.map(in-brief).join()
}

#let band(whose) = block(width: 100%, fill: black, inset: (x: 8pt, y: 6pt), {
  set text(fill: white, weight: "bold")
  grid(columns: (auto, 1fr), column-gutter: 1em, align: (left, right), [MARKER’S KEY], whose)
})

#let first = data.papers.first()
#show: styled.with("Marker’s key: " + first.title, first.size)
#set text(size: 10pt)

#for (index, paper) in data.papers.enumerate() {
  let head = band(joined(student-of(paper), version-of(paper)))
  pages(index, _ => head, joined([Marker’s key], paper.title, version-of(paper)), {
    title(paper, paper.total)
    if "brief" in data {
      block[This is the full key of the first paper. The others are worked in the same way, and their answers follow it.]
    }
    for question in paper.questions {
      question-heading(question)
      prompt(question.prompt)
      keys.at(question.kind)(question)
    }
  })
}

#if "brief" in data {
  let head = band[Every paper]
  pages(data.papers.len(), _ => head, joined([Marker’s key], first.title), brief-keys(data.brief))
}
