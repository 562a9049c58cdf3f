// Turns the nodes of prose.py and maths.py into content. A string is only ever shown, never run.

#let grey = luma(90)
#let thin = 0.4pt + luma(130)
#let shade = luma(238)
#let most-rows-kept-together = 25

#let listing(code) = {
  let is-long = code.split("\n").len() > most-rows-kept-together
  block(breakable: is-long, inset: (left: 8pt, y: 2pt), stroke: (left: 1.5pt + luma(190)), raw(code, block: true))
}

#let data-table(cells, sides) = {
  let columns = sides.len()
  let is-long = cells.len() > columns * most-rows-kept-together
  set text(size: 0.95em, number-width: "tabular")
  block(breakable: is-long, table(
    columns: columns,
    align: sides.map(side => (left: left, center: center, right: right).at(side)),
    inset: (x: if columns > 8 { 4pt } else { 7pt }, y: 3.4pt),
    stroke: thin,
    fill: (_, row) => if row == 0 { shade },
    table.header(..cells.slice(0, columns).map(strong)),
    ..cells.slice(columns),
  ))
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

  formula: (node, parts) => math.equation(block: node.display, parts.join()),
  symbol: (node, _) => [#symbol(node.parts.first())],
  operator: (node, _) => math.op(node.parts.first(), limits: node.parts.first() in ("max", "min", "lim", "argmax", "argmin")),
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
    return math.mat(delim: none, align: left, column-gap: 1em, ..node.parts.map(row => row.parts.map(shown)))
  }
  [#kinds.at(node.kind)(node, node.parts.map(shown))]
}

#let prose(nodes) = nodes.map(shown).join()

// Tables that follow each other stand side by side, if there is room.
#let is-table(node) = node.kind == "table"
#let runs(nodes) = nodes.fold((), (found, node) => {
  if found != () and is-table(node) and is-table(found.last().last()) {
    found.last().push(node)
  } else {
    found.push((node,))
  }
  found
})

// A prompt stays on the page of whatever follows it.
#let prompt(nodes) = for run in runs(nodes) {
  let body = if run.len() == 1 { shown(run.first()) } else { run.map(node => box(shown(node), baseline: top)).join(h(2em, weak: true)) }
  block(sticky: true, width: 100%, breakable: run.any(node => node.parts.len() > 100 or node.kind == "listing"), body)
}
