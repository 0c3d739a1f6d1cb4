#import "facts.typ": departures, facts

#let accent = rgb("#0b5a8a")
#let alert = rgb("#b34700")
#let grey = rgb("#5f6670")
#let stripes(_, y) = if y > 0 and calc.even(y) { rgb("#f2f4f5") }
#let title = "Gradient Signs in Attack and Defence"

#let style(title: title, note: if facts.at("kept", default: false) { "findings" } else { facts.scale + " scale" }, body) = {
  set document(title: title, date: none)
  set text(font: "Libertinus Serif", size: 10.5pt, lang: "en", region: "gb")
  set par(justify: true, leading: 0.6em, spacing: 0.95em)
  set page(
    paper: "a4",
    margin: (x: (210mm - 6.5in) / 2, top: 20mm, bottom: 22mm), // the figures are 6.5 in wide
    footer: context {
      set text(8.5pt, fill: grey)
      [advrepro, #note]
      if departures.len() > 0 [ · includes other data or settings than the papers']
      h(1fr)
      counter(page).display()
    },
  )
  set heading(numbering: "1.1")
  show heading: set text(fill: accent)
  show heading: set block(above: 1.5em, below: 0.8em)
  show heading.where(level: 1): set text(13.5pt)
  show heading.where(level: 2): set text(11pt)
  set math.equation(numbering: "(1)", supplement: none)
  show ref: it => if it.element != none and it.element.func() == math.equation [(#it)] else { it }
  show ref: set text(fill: accent)
  show raw: set text(font: "DejaVu Sans Mono", size: 1em)
  set list(indent: 0.3em, spacing: 0.8em)

  set table(stroke: none, inset: (x: 4pt, y: 3.4pt))
  show table: set par(justify: false, leading: 0.45em)
  show table: set text(9.5pt)
  show figure: set block(above: 1.3em, below: 1.3em)
  set figure(gap: 0.7em)
  show figure.caption: it => {
    set align(left)
    set text(9.3pt)
    set par(leading: 0.5em)
    block(width: 100%, breakable: false, sticky: it.position == top)[
      #text(weight: "bold", fill: accent)[#it.supplement #context it.counter.display(it.numbering).]
      #it.body
    ]
  }
  body
}

// A user's name may be one long word, so it is given places to break.
#let breakable(name) = name.replace(regex("\S{16,}"), word => (
  word.text.replace(regex("[^_./:=-]{1,11}[_./:=-]*"), part => part.text + sym.zws)
))

// A heading across a table, which stays with the row after it and is repeated on a new page.
#let band(columns, body) = table.header(level: 2, table.cell(colspan: columns, align: left, fill: rgb("#eef1f3"), body))

// Booktabs' three rules around a header and a body.
#let ruled(header, body, ..options) = table(
  ..options,
  table.hline(stroke: 0.8pt),
  table.header(..header, table.hline(stroke: 0.5pt)),
  ..body.flatten(),
  table.hline(stroke: 0.8pt),
)
