// Figures and tables: the papers' under the numbers that the papers give them, and the audit's.
#import "facts.typ": items
#import "style.typ": alert, band, breakable, grey, ruled

#let naming(name, noun) = {
  let (paper, number) = (items.at(name).paper, name.find(regex("\d+$")))
  if paper in ("", "overview") {
    (kind: noun, supplement: noun, numbering: "1")
  } else if paper == "audit" {
    (kind: "audit " + noun, supplement: "Audit " + noun, numbering: "1")
  } else if number == none {
    (kind: name, supplement: noun, numbering: _ => "S1")
  } else {
    (kind: name, supplement: upper(paper) + " " + noun, numbering: _ => number)
  }
}

#let item(name, noun, body, caption, position: bottom) = {
  let shown = figure(
    body,
    ..naming(name, noun),
    caption: figure.caption(position: position)[
      #caption #items.at(name).caption
      #linebreak()
      #text(7.8pt, fill: grey, raw(items.at(name).command))
    ],
  )
  [#shown#label(name)]
}

// The title and guide that the item also has in LaTeX and HTML.
#let introduced(name) = [*#items.at(name).title.* #items.at(name).guide]

#let drawn(name, caption) = {
  let picture = image.with("/figures/" + name + ".pdf", alt: items.at(name).caption)
  // A grid of many sources is scaled down until it fits a page.
  let fitted(page) = context block(picture(
    page: page,
    height: if measure(picture(page: page)).height > 20.5cm { 20.5cm } else { auto },
  ))
  if items.at(name).at("withheld", default: false) {
    let words = emph[A dataset's pixels are not kept, so this grid is drawn only by a run of its own. Its table has the numbers.]
    return item(name, "Figure", block(width: 100%, inset: 9pt, stroke: 0.4pt + grey, text(9.3pt, words)), caption)
  }
  let pages = items.at(name).pages
  show figure: set block(breakable: pages > 1)
  item(name, "Figure", range(1, pages + 1).map(fitted).join(), caption)
}

#let header(shown) = {
  if shown.columns.all(each => each in ("", "Ours")) {
    return (shown.corner, ..shown.groups.map(((name, _)) => name.replace(" ", "\u{a0}")))
  }
  let headings = shown.groups.map(((name, span)) => table.cell(colspan: span, align: center + bottom, name))
  let start = 1
  for (_, span) in shown.groups {
    headings.push(table.hline(y: 1, start: start, end: start + span, stroke: 0.4pt))
    start += span
  }
  ([], ..headings, shown.corner, ..shown.columns)
}

#let numbers(shown, between, gutter, title-width) = {
  let (columns, rows, current) = (1 + shown.columns.len(), (), "")
  let ours = if "Published" in shown.columns { "semibold" } else { "regular" }
  for row in shown.rows {
    if row.band != current { rows.push(band(columns, emph(row.band))) }
    current = row.band
    let dagger = if row.flags != "" { text(fill: alert, super(typographic: false)[†]) }
    rows.push(table.cell(breakable: false, breakable(row.title) + dagger))
    rows += row.cells.zip(shown.columns).map(((cell, whose)) => {
      box(text(weight: if whose == "Ours" { ours } else { "regular" }, cell.value))
      if cell.interval != "" { between + box(text(8.3pt, fill: grey, cell.interval.replace(" ", "\u{a0}"))) }
    })
  }
  ruled(
    header(shown),
    rows,
    columns: (title-width,) + (auto,) * (columns - 1),
    column-gutter: gutter,
    inset: (x: 1.5pt, y: if shown.rows.len() > 9 { 2.8pt } else { 3.6pt }),
    align: (left,) + (right,) * (columns - 1),
  )
}

#let tabled(name, caption) = {
  let shown = items.at(name).table
  let body = layout(page => {
    // A long name wraps. Intervals stand beside their values if there is room, and else below.
    let longest = calc.max(..shown.rows.map(row => measure(text(9.5pt, row.title)).width))
    let title-width = if longest > 4.2cm { 4.2cm } else { auto }
    let beside = measure(numbers(shown, "\u{a0}", 6pt, title-width)).width <= page.width
    let narrowest = measure(numbers(shown, linebreak(), 4pt, title-width)).width
    block(below: 0pt, if items.at(name).paper == "" and narrowest > page.width {
      // A table of very many attacks is scaled down to fit.
      let whole = box(width: narrowest, numbers(shown, linebreak(), 4pt, title-width))
      scale(page.width / narrowest * 100%, reflow: true, origin: top + left, whole)
    } else {
      numbers(shown, if beside { "\u{a0}" } else { linebreak() }, 1fr, title-width)
    })
    set align(left)
    set text(9pt, fill: alert)
    for note in shown.notes { block(above: 0.65em, below: 0pt, width: 100%)[† #note] }
  })
  show figure: set block(breakable: shown.rows.len() + 3 * shown.notes.len() > 34)
  item(name, "Table", body, [#caption #shown.intervals], position: top)
}
