// The table of logarithms, on a page of just its size.

#import "prose.typ": shade, thin

#let columns = json(bytes(sys.inputs.data)).chunks(10)

#set page(width: 17cm, height: auto, margin: 0.5pt)
#set text(font: "Libertinus Serif", size: 9.5pt, number-width: "tabular")

#table(
  columns: (auto, 1fr) * columns.len(),
  align: (right, center) * columns.len(),
  inset: (column, _) => (x: if calc.even(column) { 2.5pt } else { 0pt }, y: 3pt),
  stroke: (column, _) => if calc.even(column) { (left: thin) },
  fill: (column, _) => if calc.even(column) { shade },
  table.hline(stroke: thin),
  ..array.zip(..columns).map(row => row.map(((n, value)) => (strong(n), value))).flatten(),
  table.hline(stroke: thin),
  table.vline(x: 2 * columns.len(), stroke: thin),
)
