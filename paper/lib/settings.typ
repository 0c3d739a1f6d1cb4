// This run's settings, each marked with where the published experiment's value is from.
#import "facts.typ": facts
#import "style.typ": accent, alert, breakable, grey, ruled, stripes

// A tag, since a superscript on a number would read as a power.
#let marks = (paper: "p", code: "c", inferred: "i", calibrated: "cal", audit: "a")
#let mark(origin) = {
  let colour = (inferred: accent, calibrated: alert).at(origin, default: grey)
  let letters = text(0.72em, font: "DejaVu Sans Mono", weight: "regular", fill: colour, marks.at(origin))
  let tag = box(fill: colour.lighten(85%), radius: 1.5pt, inset: (x: 1.3pt), outset: (top: 1.1pt, bottom: 1.9pt), letters)
  sym.space.nobreak.narrow + sym.wj + tag
}
#let words(value) = if value == none { "none" } else { breakable(if "." in value { value } else { value.replace("_", " ") }) }

#let value-of(key) = facts.settings.at(key, default: (value: none)).value
#let reference(key) = facts.settings.at(key).reference

#let setting(key) = {
  let found = facts.settings.at(key)
  if found.changed {
    text(weight: "bold", words(found.value))
    text(fill: grey)[ (#words(found.reference)#mark(found.origin))]
  } else {
    words(found.value)
    if found.origin != none { mark(found.origin) }
  }
}

// A column for each (title, prefix) and a row for each (label, key). Unused rows are left out.
// With `rest`, any other setting under a prefix gets a row too, labelled by its key.
#let matrix(columns, rows, hide: _ => false, rest: false) = {
  let used(key) = key in facts.settings and not hide(key)
  let matters(key) = used(key) and (value-of(key) not in (none, "none") or facts.settings.at(key).changed)
  for chunk in columns.chunks(calc.ceil(columns.len() / calc.ceil(columns.len() / 6))) {
    let under(column) = {
      let prefix = column.last() + "."
      // "mirp" would otherwise claim the settings of a method called "mirp.2".
      let longer = columns.map(each => each.last() + ".").filter(each => each.len() > prefix.len())
      let own(key) = key.starts-with(prefix) and not longer.any(each => key.starts-with(each))
      facts.settings.keys().filter(own).map(key => key.slice(prefix.len()))
    }
    let others = if rest { chunk.map(under).flatten().dedup() } else { () }
    let rows = rows + others.filter(key => key not in rows.map(array.last)).map(key => (breakable(key), key))
    let keys(row) = chunk.map(column => column.last() + "." + row.last())
    let body = rows
      .filter(row => keys(row).any(matters))
      .map(row => (row.first(), ..keys(row).map(key => if used(key) { setting(key) })))
    show table: set text(8.8pt)
    block(breakable: body.len() > 30, ruled(
      ([], ..chunk.map(column => breakable(column.first()))),
      body,
      columns: (auto,) + (1fr,) * chunk.len(),
      inset: (x: 4pt, y: 2.7pt),
      fill: stripes,
    ))
  }
}
