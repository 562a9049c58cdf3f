// A tree, with its nodes where trees.py has put them.

#import "prose.typ": shade

#let drawing(nodes) = layout(room => {
  let leaves = nodes.filter(node => node.to == ()).len()
  let (across, down) = (calc.min(2.6cm, room.width / leaves), 1.5cm)
  let spot(column, depth) = ((column + 0.5) * across, depth * down + 3mm)
  let centred((x, y), body) = place(dx: x - across, dy: y - 5mm, box(
    width: 2 * across,
    height: 1cm,
    align(center + horizon, body),
  ))
  set text(size: 9pt)
  block(
    breakable: false,
    width: 100%,
    height: calc.max(..nodes.map(node => node.depth)) * down + 7mm,
    {
      for node in nodes {
        for column in node.to {
          let (x, y) = spot(column, node.depth + 1)
          place(curve(
            stroke: 0.6pt,
            curve.move(spot(node.column, node.depth)),
            curve.line((x, y - 8mm)),
            curve.line((x, y)),
          ))
        }
      }
      for node in nodes {
        let (x, y) = spot(node.column, node.depth)
        let look = if node.to == () { (fill: shade, radius: 7pt) } else { (fill: white) }
        if node.branch != "" {
          centred((x, y - 5.5mm), box(fill: white, inset: 1.5pt, emph(node.branch)))
        }
        centred((x, y), box(stroke: 0.6pt, inset: (x: 5pt, y: 3.5pt), ..look, strong(node.text)))
      }
    },
  )
})
