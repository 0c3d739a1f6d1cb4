// The verdicts. Each has its own sign and its own lightness, so they can be told apart without colour.
#import "facts.typ": facts
#import "style.typ": accent, alert, grey

#let ledger = facts.ledger
#let authors = ledger.authors
#let topics = (toy: "toy problem", pets: "Pets", mnist: "MNIST", training: "training")
#let looks = (
  "holds": (sign: "✓", fill: accent.darken(15%), ink: white, stroke: none),
  "calibrated": (sign: "≈", fill: accent.lighten(62%), ink: black, stroke: none),
  "inconclusive": (sign: "?", fill: luma(228), ink: black, stroke: none),
  "fails": (sign: "✗", fill: alert.lighten(90%), ink: alert.darken(25%), stroke: 1.1pt + alert),
  "not tested": (sign: "–", fill: white, ink: grey, stroke: (paint: grey, thickness: 0.4pt, dash: "dotted")),
)

#let tile(verdict, body, ..size) = {
  let look = looks.at(verdict)
  set text(fill: look.ink, top-edge: "cap-height")
  box(fill: look.fill, stroke: look.stroke, radius: 2pt, ..size, align(center + horizon, body))
}
#let sign(verdict, size) = text(size, font: "DejaVu Sans Mono", weight: "bold", looks.at(verdict).sign)
#let badge(verdict) = tile(verdict, sign(verdict, 8.5pt), width: 10.5pt, height: 10.5pt, baseline: 2pt)
#let number(claim) = str(claim.id) + claim.letter
#let anchor(claim) = label("claim-" + number(claim))

#let glance = {
  let cell(claim) = link(anchor(claim), tile(
    claim.verdict,
    stack(spacing: 3pt, text(7.5pt, number(claim)), sign(claim.verdict, 10pt)),
    width: 100%,
    height: 21pt,
  ))
  let rows = ledger.topics.pairs().map(((topic, claims)) => (
    text(9pt)[#authors.at(claims.first().paper) \ #text(fill: grey, topics.at(topic, default: topic))],
    grid(columns: (1fr,) * 18, gutter: 2.4pt, ..claims.map(cell)),
  ))
  set par(justify: false, leading: 0.35em)
  grid(columns: (2.5cm, 1fr), row-gutter: 4pt, align: horizon, ..rows.flatten())
  pad(left: 2.5cm, ledger.verdicts.map(each => box[#badge(each.name) #each.name: *#each.count*]).join(h(1fr)))
}

// An interval stays on one line, with its value.
#let unbroken(cell) = cell.replace(regex(" \[[^\]]{1,30}\]"), found => found.text.replace(" ", "\u{a0}"))
#let lines(cell) = unbroken(cell).split("\n").filter(line => line != "").map(line => block(spacing: 0.5em, line)).join()

// A claim is one cell, so that no page breaks within it.
#let entry(claim, explained) = table.cell(breakable: false, grid(
  columns: (1.2cm, 1fr),
  [#badge(claim.verdict)#h(3.5pt)*#number(claim)*#anchor(claim)],
  {
    let whose = text(8.6pt, fill: grey, authors.at(claim.paper))
    block(below: 0.65em, grid(columns: (1fr, auto), column-gutter: 1em, strong(claim.claim), whose))
    let column(word, cell) = (text(fill: grey, emph(word)), lines(cell))
    let parts = (
      ([Published], claim.published),
      ([Ours], claim.measured),
      ([Beside it], claim.beside),
      ([Rule], claim.rule.replace("\n", " ")),
      ([Verdict], if explained { (upper(claim.verdict.first()) + claim.verdict.slice(1) + ". " + claim.reason).trim() } else { "" }),
    )
    set text(8.6pt)
    grid(columns: (1.45cm, 1fr), row-gutter: 0.55em, ..parts.filter(part => part.last() != "").map(part => column(..part)).flatten())
  },
))

#let claims-with(verdict) = for claims in verdict.groups {
  let untested = verdict.name == "not tested"
  let why = if untested {
    let first = claims.first()
    (table.header(table.cell(fill: rgb("#eef1f3"))[#first.reason \ To test: #text(8pt, raw(first.command))]),)
  }
  block(spacing: 0.9em, table(
    columns: 1fr,
    inset: (x: 3pt, y: 4.5pt),
    stroke: (y: 0.3pt + luma(190)),
    ..why,
    ..claims.map(claim => entry(claim, not untested)),
  ))
}
