// Turns the nodes of prose.py and maths.py into content. A string is only ever shown, never run.

#let grey = luma(90)
#let with-limits = ("max", "min", "lim", "argmax", "argmin")
#let thin = 0.4pt + luma(130)
#let shade = luma(238)
#let most-columns-that-wrap = 8
#let rows-of-a-tall-table = 9

// What cannot wrap is made smaller, lest it run off the page.
#let fitted(body) = layout(room => {
  let width = measure(body).width
  if width <= room.width { return body }
  scale(100% * (room.width / width), reflow: true, box(width: width, body))
})

#let listing(code) = block(
  inset: (left: 8pt, y: 2pt),
  stroke: (left: 1.5pt + luma(190)),
  raw(code, block: true),
)

#let data-table(cells, sides) = {
  let columns = sides.len()
  let is-wide = columns > most-columns-that-wrap
  set text(size: 0.95em, number-width: "tabular")
  let whole = table(
    columns: columns,
    align: sides.map(side => (left: left, center: center, right: right).at(side)),
    inset: (x: if is-wide { 4pt } else { 7pt }, y: 3.4pt),
    stroke: thin,
    fill: (_, row) => if row == 0 { shade },
    table.header(..cells.slice(0, columns).map(strong)),
    ..cells.slice(columns),
  )
  if is-wide { fitted(whole) } else { whole }
}

#let formula(body, display) = {
  let whole = math.equation(block: display, body)
  if display { align(center, fitted(whole)) } else { whole }
}

// A picture keeps its own size, unless that is too large for the page.
#let picture(file, words) = {
  let whole = image(read(file, encoding: none), alt: words)
  box(layout(room => {
    let size = measure(whole)
    let scale = calc.min(1, room.width / size.width, 9cm / size.height)
    image(read(file, encoding: none), alt: words, width: size.width * scale)
  }))
}

// For each kind of node, a function of the node and of its parts as content.
#let kinds = (
  block: (node, parts) => block(width: 100%, breakable: node.is_long, parts.join()),
  row: (_, parts) => parts.join(),
  paragraph: (_, parts) => block(parts.join()),
  heading: (_, parts) => block(sticky: true, strong(parts.join())),
  quotation: (_, parts) => pad(left: 1.5em, parts.join()),
  bullets: (_, parts) => list(..parts),
  numbered: (node, parts) => enum(start: node.start, ..parts),
  strong: (_, parts) => strong(parts.join()),
  emphasis: (_, parts) => emph(parts.join()),
  deleted: (_, parts) => strike(parts.join()),
  line-break: (_, _) => linebreak(),
  rule: (_, _) => line(length: 100%, stroke: thin),
  code: (node, _) => raw(node.parts.first()),
  listing: (node, _) => listing(node.parts.first()),
  table: (node, parts) => data-table(parts, node.sides),
  picture: (node, _) => picture(node.file, node.words),

  formula: (node, parts) => formula(parts.join(), node.display),
  unbroken: (_, parts) => box(parts.join()),
  symbol: (node, _) => [#symbol(node.parts.first())],
  operator: (node, _) => math.op(node.parts.first(), limits: node.parts.first() in with-limits),
  words: (_, parts) => math.class("normal", math.upright(parts.join())),
  ordinary: (_, parts) => math.class("normal", parts.join()),
  upright: (_, parts) => math.upright(parts.join()),
  bold-maths: (_, parts) => math.bold(parts.join()),
  space: (node, _) => h(node.ems * 1em),
  alignment: (_, _) => $&$.body,
  fraction: (_, parts) => math.frac(..parts),
  stack: (_, parts) => math.vec(delim: none, ..parts),
  subscript: (_, (base, below)) => math.attach(base, b: below),
  superscript: (_, (base, above)) => math.attach(base, t: above),
  scripts: (_, (base, below, above)) => math.attach(base, b: below, t: above),
  under: (_, (base, below)) => math.attach(math.limits(base), b: below),
  over: (_, (base, above)) => math.attach(math.limits(base), t: above),
  limits: (_, (base, below, above)) => math.attach(math.limits(base), b: below, t: above),
  accent: (node, parts) => math.accent(parts.join(), node.mark),
  overline: (_, parts) => math.overline(parts.join()),
  underline: (_, parts) => math.underline(parts.join()),
  overbrace: (_, parts) => math.overbrace(parts.join()),
  underbrace: (_, parts) => math.underbrace(parts.join()),
  root: (_, (base, index)) => math.root(index, base),
  square-root: (_, parts) => math.sqrt(parts.join()),
  fenced: (_, parts) => math.lr(parts.join()),
  sized: (node, parts) => (if node.large { math.display } else { math.inline })(parts.join()),
  phantom: (_, parts) => hide(parts.join()),
  boxed: (_, parts) => box(stroke: 0.5pt, inset: 3pt, baseline: 3pt, math.equation(parts.join())),
)

#let shown(node) = {
  if type(node) == str { return [#node] }
  if node.kind == "matrix" {
    return math.mat(delim: none, align: left, column-gap: 1em, ..node.parts.map(
      row => row.parts.map(shown),
    ))
  }
  [#kinds.at(node.kind)(node, node.parts.map(shown))]
}

#let kind-of(block) = block.parts.first().kind

// A heading stays with what follows it.
#let prose(blocks) = for one in blocks {
  if kind-of(one) == "heading" { shown(one.parts.first()) } else { shown(one) }
}

// Short tables that follow each other make one run. Any other block is a run by itself.
#let runs(blocks) = {
  let is-short-table(one) = kind-of(one) == "table" and not one.is_long
  let found = ()
  for one in blocks {
    if found != () and is-short-table(one) and is-short-table(found.last().last()) {
      found.last().push(one)
    } else {
      found.push((one,))
    }
  }
  found
}

#let side-by-side(tables) = {
  tables.map(one => box(baseline: top, shown(one.parts.first()))).join(h(2em, weak: true))
}

#let is-tall-table(one) = kind-of(one) == "table" and not one.is_long and {
  let table = one.parts.first()
  table.parts.len() / table.sides.len() >= rows-of-a-tall-table
}

// A prompt stays on the page of whatever follows it.
#let prompt(blocks) = for run in runs(blocks) {
  block(sticky: true, width: 100%, if run.len() > 1 { side-by-side(run) } else { prose(run) })
}
