// The papers' figures and tables, under the numbers that the papers give them.
#import "facts.typ": items
#import "style.typ": alert, grey, ruled

#let item(name, body, caption, position: bottom, placement: none) = {
  let (paper, kind, number) = name.match(regex("^(\w+)_(figure|table|curves)(\d*)$")).captures
  let own = kind == "curves"
  let shown = figure(
    body,
    kind: name,
    supplement: if own [Figure] else [#upper(paper) #upper(kind.first())#kind.slice(1)],
    numbering: _ => if own { "S1" } else { number },
    placement: placement,
    caption: figure.caption(position: position)[
      #caption #items.at(name).caption
      #linebreak()
      #text(fill: grey)[Redraw: #raw(items.at(name).command)]
    ],
  )
  [#shown#label(name)]
}

#let drawn(name, caption, ..options) = {
  let picture = image.with("/figures/" + name + ".pdf", alt: items.at(name).caption)
  // A grid of many sources is scaled down until it fits a page.
  let fitted = context if measure(picture()).height > 20.5cm { picture(height: 20.5cm) } else { picture() }
  item(name, fitted, caption, ..options)
}

#let numbers(shown, between, gutter) = {
  let headings = shown.groups.map(((name, span)) => table.cell(colspan: span, align: center + bottom, name))
  let start = 1
  for (_, span) in shown.groups {
    headings.push(table.hline(y: 1, start: start, end: start + span, stroke: 0.4pt))
    start += span
  }
  let rows = shown.rows.map(row => (
    [#row.title#if row.flags != "" { text(fill: alert)[#super(typographic: false)[†]] }],
    ..row.cells.zip(shown.columns).map(((cell, whose)) => {
      text(weight: if whose == "Ours" { "semibold" } else { "regular" }, cell.value)
      if cell.interval != "" { between + box(text(8.3pt, fill: grey, cell.interval.replace(" ", "\u{a0}"))) }
    }),
  ))
  ruled(
    ([], ..headings, [Method], ..shown.columns),
    rows,
    columns: 1 + shown.columns.len(),
    column-gutter: gutter,
    inset: (x: 1.5pt, y: 3.6pt),
    align: (left,) + (right,) * shown.columns.len(),
  )
}

#let tabled(name, caption) = {
  let shown = items.at(name).table
  let body = layout(page => {
    // Intervals stand beside their values if there is room, and below them if not.
    let beside = measure(numbers(shown, "\u{a0}", 6pt)).width <= page.width
    block(below: 0pt, numbers(shown, if beside { "\u{a0}" } else { linebreak() }, 1fr))
    set align(left)
    set text(9pt, fill: alert)
    for row in shown.rows.filter(row => row.flags != "") {
      block(above: 0.65em, below: 0pt, width: 100%)[† #row.title: #row.flags.]
    }
  })
  item(name, body, [#caption #shown.intervals], position: top)
}
