// A marker's key.

#import "pages.typ": *
#import "prose.typ": prompt, prose, shade, shown
#import "tree.typ": drawing

#let steps-in-a-table = 5
#let most-rows-kept-together = 22

#let part(words) = block(sticky: true, above: 1.1em, below: 0.7em, text(weight: "bold", words))

// A sentence is plain text, but for its backticks.
#let sentence(mistake) = for (index, piece) in mistake.sentence.split("`").enumerate() {
  if calc.odd(index) { raw(piece) } else { piece }
}

#let small(words) = text(size: 8.5pt, words)

#let rows-of(columns, rows) = block(
  breakable: rows.len() > most-rows-kept-together / 2,
  table(columns: columns, inset: 4pt, stroke: thin, ..rows.flatten()),
)

#let step-heading(step) = table.cell(align: right + top, {
  [*#step.label* \ #small(step.words)]
  if step.points != "" [\ #small(strong(step.points))]
})

#let how-to-mark = block(text(size: 9.5pt)[
  *Calculations.* A box earns its points if it is within the margin. It also does if it follows from
  the student’s own earlier boxes, and one of those that it uses earns points or has a wrong value
  that is listed here. Within a question, a mistake costs only the first box that shows it. A near
  miss in two decimals, within three margins, earns three quarters. Any other value earns nothing.
])

#let node-points(scheme) = [each test earns #scheme.test.each, and each leaf #scheme.leaf.each]

#let right-answer(answer) = {
  let is-long = answer.value.clusters().len() > 6
  text(size: if is-long { 9.5pt } else { 12pt }, weight: "bold", answer.value)
  if answer.margin != "" [\ #small(answer.margin)]
}

// A column for each of these steps: its answer, and under that what each mistake gives there.
#let steps-table(question, steps) = {
  let across(list) = steps.map(step => list.at(step))
  let mistakes = question.mistakes.filter(mistake => across(mistake.values).flatten() != ())
  let row(mistake) = across(mistake.values).map(all => all.join(", ")) + (sentence(mistake),)
  let width = if steps.len() > 3 { 1.85cm } else { 2.4cm }
  let remark = if mistakes != () [\ #small[Below: wrong values, as feedback explains them]]
  set text(size: 9.5pt, number-width: "tabular")
  block(breakable: mistakes.len() > most-rows-kept-together, table(
    columns: (width,) * steps.len() + (1fr,),
    align: (right + horizon,) * steps.len() + (left + horizon,),
    inset: (x: 4pt, y: 3pt),
    stroke: thin,
    fill: (_, row) => if row == 1 { shade },
    table.header(
      ..across(question.boxes).map(step-heading),
      [],
      ..across(question.answers).map(right-answer),
      [*Right answer*#remark],
    ),
    ..mistakes.map(row).flatten(),
  ))
}

#let calculation(question) = {
  for steps in range(question.boxes.len()).chunks(steps-in-a-table) { steps-table(question, steps) }
  let values = question.mistakes.map(mistake => mistake.values).flatten()
  if values.any(value => value.starts-with("(")) {
    block(caption[A value in brackets points to its mistake only if another box does too.])
  }
  if question.working != () {
    part[Working]
    set par(leading: 0.9em, spacing: 1.1em)
    let is-long = question.working.len() > 6 or question.working.any(one => one.is_long)
    block(breakable: is-long, prose(question.working))
  }
}

#let choice(question) = {
  let right = question.answers.first().value
  let row(option) = {
    let mistake = question.mistakes.find(mistake => option.name in mistake.values.first())
    if option.name == right {
      (strong[(#option.name)], strong(prose(option.text)), prose(question.working)).map(
        table.cell.with(fill: shade),
      )
    } else {
      ([(#option.name)], prose(option.text), if mistake != none { sentence(mistake) })
    }
  }
  block(sticky: true)[Right answer: #text(size: 12pt, weight: "bold")[(#right)]]
  set text(size: 9.5pt)
  rows-of((auto, 2fr, 3fr), question.boxes.first().options.map(row))
}

#let tree(question) = {
  if question.drawing != none {
    part[The right tree]
    drawing(question.drawing)
    block(caption[Where two tests tie, or a leaf’s labels do, either is right.])
  }
  let (test, leaf, whole) = question.scheme
  part[Marks]
  block[
    Where it is right, #strong(node-points(question.scheme)). Judge each node on the rows that the
    student’s own tree sends there, so a node below a wrong test can still be right. A test counts
    #test.weight and a leaf #leaf.weight, and the right tree counts #whole. If the student’s tree
    counts more, share the points over that count instead.
  ]
  part[Working]
  prose(question.working)
  if question.mistakes != () {
    part[Wrong trees to expect]
    set text(size: 9.5pt)
    let wrong(mistake) = block(breakable: false, {
      block[*Earns #mistake.earns.* #sentence(mistake)]
      shown(mistake.tree)
    })
    grid(columns: (1fr, 1fr), gutter: 1.2em, ..question.mistakes.map(wrong))
  }
}

#let function(question) = {
  part[Model answer]
  prose(question.working)
  part[Marks, as a notebook’s are given]
  rows-of((auto, 1fr), question.scheme.map(line => (strong(line.earns), line.text)))
  for earns in question.mistakes.map(mistake => mistake.earns).dedup() {
    let mistakes = question.mistakes.filter(mistake => mistake.earns == earns)
    part[Known mistakes that earn #earns]
    set text(size: 9pt)
    let half = calc.ceil(mistakes.len() / 2)
    let lists = mistakes.chunks(half).map(some => list(..some.map(sentence)))
    let is-long = half > most-rows-kept-together
    block(breakable: is-long, grid(columns: (1fr, 1fr), gutter: 1.2em, ..lists))
  }
}

#let written(question) = {
  part[Rubric]
  rows-of((auto, 1fr), question.rubric.map(item => (strong(item.points), prose(item.text))))
  part[Model answer]
  prose(question.working)
}

#let keys = (number: calculation, choice: choice, tree: tree, code: function, written: written)

// The answers of one personal paper, a box to a row.
#let in-brief(paper) = {
  let rows = ()
  for question in paper.questions {
    for step in question.boxes {
      let answer = text(size: 10pt)[*#step.value* #small(step.margin)]
      rows.push((strong(step.label), answer, ..step.wrong, step.points))
    }
    if question.tree != none {
      rows.push((
        strong(question.number),
        table.cell(colspan: 2, raw(question.tree.parts.first())),
        table.cell(colspan: 2)[Where it is right, #node-points(question.scheme).],
      ))
    }
  }
  block(above: 2em, breakable: rows.len() > most-rows-kept-together, {
    section(joined(student-of(paper), version-of(paper)))
    set text(size: 8.5pt, number-width: "tabular")
    table(
      columns: (0.8cm, 2.6cm, 1fr, 1fr, 1.9cm),
      inset: 3.5pt,
      stroke: (x: none, top: none, bottom: thin),
      ..rows.flatten(),
    )
  })
}

#let brief-keys(papers) = {
  section[The names of mistakes]
  block[Each paper’s answers follow, with the wrong values to expect under these names.]
  text(size: 9pt, for mistake in data.mistakes [*#mistake.name:* #sentence(mistake) \ ])
  papers.map(in-brief).join()
}

#let band(whose) = block(width: 100%, fill: black, inset: (x: 8pt, y: 6pt), {
  set text(fill: white, weight: "bold")
  grid(
    columns: (auto, 1fr),
    column-gutter: 1em,
    align: (left, right),
    [MARKER’S KEY], whose,
  )
})

#let first = data.papers.first()
#show: styled.with("Marker’s key: " + first.title, first.size)
#set text(size: 10pt)

#for (index, paper) in data.papers.enumerate() {
  let head = band(joined(student-of(paper), version-of(paper)))
  pages(
    index,
    _ => head,
    joined([Marker’s key], paper.title, version-of(paper)),
    {
      title(paper, paper.total)
      if "brief" in data {
        block[
          This is the full key of the first paper. The others are worked in the same way, and their
          answers follow it.
        ]
      }
      if paper.questions.any(question => question.kind == "number") { how-to-mark }
      for question in paper.questions {
        question-heading(question)
        prompt(question.prompt)
        keys.at(question.kind)(question)
      }
    },
  )
}

#if "brief" in data {
  let head = band[Every paper]
  pages(data.papers.len(), _ => head, joined([Marker’s key], first.title), brief-keys(data.brief))
}
