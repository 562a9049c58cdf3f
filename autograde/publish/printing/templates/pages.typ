// What a paper and its key share: the page, its head and foot, and a question's heading.

#import "prose.typ": grey, thin

#let data = json(bytes(sys.inputs.data))

#let joined(..parts) = parts.pos().filter(part => part not in ("", none)).join([ · ])
#let version-of(paper) = if paper.version != "" { "Version " + paper.version }
#let student-of(paper) = joined(if paper.name != "" { box(paper.name) }, paper.id)

#let styled(title, size, body) = {
  set page(
    paper: if size == "letter" { "us-letter" } else { "a4" },
    margin: (x: 2cm, top: 2.3cm, bottom: 2cm),
  )
  set document(title: title, date: none)
  set text(font: "Libertinus Serif", size: 11pt, lang: "en", dir: ltr, hyphenate: false)
  set par(leading: 0.6em, spacing: 0.9em)
  show raw: set text(font: "DejaVu Sans Mono", size: 1.02em)
  show raw: set text(ligatures: false)
  show math.equation: set text(font: "New Computer Modern Math")
  body
}

// One paper's pages. `index` is its place in the file, and `head` a function of the page's number.
#let pages(index, head, foot, body) = {
  let (start, end) = ("start-", "end-").map(word => label(word + str(index)))
  let number() = here().page() - locate(start).page() + 1
  let count() = locate(end).page() - locate(start).page() + 1
  pagebreak(weak: true, to: "odd")
  page(
    header: context head(number()),
    footer: context {
      set text(size: 9pt)
      grid(
        columns: (1fr, auto),
        column-gutter: 1em,
        foot, [Page #number() of #count()],
      )
    },
    [#metadata(none)#start#body#metadata(none)#end],
  )
}

#let title(paper, beside) = grid(
  columns: (1fr, auto),
  column-gutter: 1em,
  {
    block(text(size: 20pt, weight: "bold", paper.title))
    if paper.subtitle != "" { block(text(size: 12pt, paper.subtitle)) }
  },
  beside,
)

#let section(words, aside: none) = block(
  sticky: true,
  above: 2em,
  below: 0.8em,
  width: 100%,
  stroke: (bottom: 0.7pt),
  inset: (bottom: 4pt),
  grid(
    columns: (1fr, auto),
    column-gutter: 1em,
    align: bottom,
    text(size: 12.5pt, weight: "bold", words), aside,
  ),
)

#let question-heading(question) = {
  section([#question.number.#h(0.5em)#question.title], aside: question.points)
  if question.same_as != "" { block(sticky: true, emph(question.same_as)) }
}

#let caption(words) = text(size: 9pt, fill: grey, style: "italic", words)
