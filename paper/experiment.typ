// One experiment of the config, alone. All that it prints comes from facts.json.
#import "lib/facts.typ": facts, items
#import "lib/items.typ": drawn, introduced, tabled
#import "lib/style.typ": accent, breakable, grey, ruled, stripes, style

#let (name, first) = items.pairs().first()
#show: style.with(title: first.title, note: name)
#set heading(numbering: none)

#block(below: 1.2em)[
  #set par(justify: false)
  #text(18pt, weight: "bold", fill: accent, breakable(first.title))
]

#for (name, item) in items {
  (if "table" in item { tabled } else { drawn })(name, if item == first { item.guide } else { introduced(name) })
}

#let made = facts.provenance
#show table: set text(8.6pt)
#let listed(header, rows) = ruled(header, rows, columns: (1fr, 2.9fr), inset: (x: 4pt, y: 2.5pt), fill: stripes)

== Settings

#listed(([Key], [Settings]), facts.config.map(row => row.map(breakable)))

== Provenance

#if made.mixed != "" { made.mixed }

#listed(
  ([Record], [Value]),
  (
    ([Commit], made.commits.join(linebreak())),
    ([Hardware], made.hardware.join(linebreak())),
    ([Runs made with], made.versions.join(", ")),
    ..made.checksums.map(((_, file, digest)) => (breakable(file), text(7.5pt, raw(digest)))),
  ),
)
