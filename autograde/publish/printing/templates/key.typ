// A marker's key.

#import "pages.typ": *
#import "prose.typ": prompt, prose, shade, shown

#let steps-in-a-table = 5

#let part(words) = block(sticky: true, above: 1.1em, below: 0.7em, text(weight: "bold", words))

// A sentence is plain text, but for its backticks.
#let sentence(mistake) = mistake.sentence.split("`").enumerate().map(((place, piece)) => if calc.odd(place) { raw(piece) } else { piece }).join()

// A column for each box: its answer, and under that what each mistake gives there.
#let steps-table(question, places) = {
  let across(each) = places.map(each)
  let mistakes = question.mistakes.filter(mistake => places.any(place => mistake.values.at(place) != ()))
  set text(size: 9.5pt, number-width: "tabular")
  block(breakable: mistakes.len() > 25, table(
    columns: (..across(_ => if places.len() > 3 { 2.05cm } else { 2.6cm }), 1fr),
    align: (..across(_ => right + horizon), left + horizon),
    inset: (x: 4pt, y: 3pt),
    stroke: thin,
    fill: (_, row) => if row == 1 { shade },
    table.header(
      ..across(place => table.cell(align: right + top)[*#question.boxes.at(place).label* \ #text(size: 8.5pt, question.boxes.at(place).words)]), [],
      ..across(place => {
        let answer = question.answers.at(place)
        text(size: 12pt, weight: "bold", answer.value)
        if answer.margin != "" [\ #text(size: 8.5pt, answer.margin)]
      }),
      [*Right answer*#if mistakes != () [. Below are the wrong values to expect.]],
    ),
    ..mistakes.map(mistake => (..across(place => mistake.values.at(place).dedup().join(", ")), sentence(mistake))).flatten(),
  ))
}

#let calculation(question) = {
  for places in range(question.boxes.len()).chunks(steps-in-a-table) { steps-table(question, places) }
  if question.mistakes.any(mistake => mistake.values.flatten().any(value => value.starts-with("("))) {
    block(caption[A value in brackets points to its mistake only if another box does too.])
  }
  if question.working != () {
    part[Working]
    set par(leading: 0.9em, spacing: 1.1em)
    block(breakable: question.working.len() > 12, prose(question.working))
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

#let tree(question) = {
  part[Working, and the right tree]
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

#let band(paper) = block(width: 100%, fill: black, inset: (x: 8pt, y: 6pt), {
  set text(fill: white, weight: "bold")
  grid(columns: (auto, 1fr), column-gutter: 1em, align: (left, right), [MARKER’S KEY · do not hand out], joined(student-of(paper), version-of(paper)))
})

#show: styled.with("Marker’s key: " + data.papers.first().title)
#set text(size: 10pt)

#for (place, paper) in data.papers.enumerate() {
  pages(paper, place, _ => band(paper), joined([Marker’s key], paper.title, version-of(paper)), {
    title(paper, paper.total)
    for question in paper.questions {
      question-heading(question)
      prompt(question.prompt)
      keys.at(question.kind)(question)
    }
  })
}
