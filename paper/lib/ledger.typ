// The verdicts. Each has its own sign and its own lightness, so they can be told apart without colour.
#import "facts.typ": facts
#import "style.typ": accent, alert, grey

#let ledger = facts.ledger
#let dotted = (paint: grey, thickness: 0.4pt, dash: "dotted")
#let looks = (
  "holds": (sign: "✓", fill: accent.darken(15%), ink: white, stroke: none),
  "calibrated": (sign: "≈", fill: accent.lighten(62%), ink: black, stroke: none),
  "inconclusive": (sign: "?", fill: luma(228), ink: black, stroke: none),
  "fails": (sign: "✗", fill: alert.lighten(90%), ink: alert.darken(25%), stroke: 0.9pt + alert),
  "no verdict": (sign: "·", fill: luma(240), ink: black, stroke: none),
  "not tested": (sign: "–", fill: white, ink: grey, stroke: dotted),
)

#let number(claim) = str(claim.id) + claim.letter
#let anchor(claim) = label("claim-" + number(claim))
#let standing(claim) = if claim.so_far != "" { "so far " + claim.so_far } else { claim.verdict }

// What a rule gives so far has its sign in a dashed ring, and never the fill of a verdict.
#let mark(verdict, so-far: false, neutral: false, size: 10.5pt) = {
  let look = looks.at(verdict)
  if so-far { look += (fill: white, ink: grey, stroke: (paint: grey, thickness: 0.6pt, dash: "densely-dashed")) }
  else if neutral and verdict != "not tested" { look += (fill: white, ink: black, stroke: 0.4pt + grey) }
  let sign = text(0.8 * size, font: "DejaVu Sans Mono", weight: "bold", fill: look.ink, top-edge: "cap-height", look.sign)
  box(fill: look.fill, stroke: look.stroke, radius: if so-far { 50% } else { 2pt }, width: size, height: size, baseline: 0.18 * size, align(center + horizon, sign))
}
// Only a claim of the authors' is shown in a verdict's colours.
#let badge(claim, size: 10.5pt) = mark(
  if claim.so_far != "" { claim.so_far } else { claim.verdict },
  so-far: claim.so_far != "",
  neutral: claim.kind != "claim",
  size: size,
)
#let key-to-marks = (
  [#mark("holds") holds],
  [#mark("calibrated") matches with a fitted setting],
  [#mark("inconclusive") inconclusive],
  [#mark("fails") fails],
  [#mark("holds", so-far: true) so far, not decided],
  [#mark("not tested") not tested],
).map(box).join(h(1fr))

// An interval stays on one line, with its value.
#let unbroken(cell) = cell.replace(regex(" \[[^\]]{1,30}\]"), found => found.text.replace(" ", "\u{a0}"))
#let lines(cell) = unbroken(cell).split("\n").filter(line => line != "").map(line => block(spacing: 0.5em, line)).join()
#let capital(words) = upper(words.first()) + words.slice(1)

// A claim is one cell, so that no page breaks within it.
#let entry(claim) = table.cell(breakable: false, grid(
  columns: (1.25cm, 1fr),
  [#badge(claim)#h(3.5pt)*#number(claim)*#anchor(claim)],
  {
    let whose = text(8.6pt, fill: grey, claim.whose)
    block(below: 0.65em, grid(columns: (1fr, auto), column-gutter: 1em, strong(claim.claim), whose))
    let column(word, cell) = (text(fill: grey, emph(word)), lines(cell))
    let parts = (
      ([Published], claim.published),
      ([Ours], claim.measured),
      ([Beside it], claim.beside),
      (if claim.kind == "remark" [Note] else [Rule], claim.rule.replace("\n", " ")),
      ([Verdict], if claim.reason == "Not run." { claim.reason } else { (capital(claim.words) + ". " + claim.reason).trim() }),
    )
    set text(8.6pt)
    grid(columns: (1.45cm, 1fr), row-gutter: 0.55em, ..parts.filter(part => part.last() != "").map(part => column(..part)).flatten())
  },
))

#let entries(claims) = block(spacing: 0.9em, table(
  columns: 1fr,
  inset: (x: 3pt, y: 4.5pt),
  stroke: (y: 0.3pt + luma(190)),
  ..claims.map(entry),
))
