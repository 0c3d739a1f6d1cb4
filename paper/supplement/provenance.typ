#import "../lib/facts.typ": *
#import "../lib/style.typ": breakable, ruled, stripes

#let made = facts.provenance

= Provenance <provenance>

#block(sticky: true)[Each run stores the code, machine and data that produced it. This section gathers those records.
  #made.mixed]

#ruled(
  ([Record], [Value]),
  (
    ([Commit], made.commits.join(linebreak())),
    ([Hardware], made.hardware.join(linebreak())),
    ([Runs made with], made.versions.join(", ")),
    ([Report made with], made.typesetting.join(", ")),
  ),
  columns: (auto, 1fr),
)

== Checksums

#{
  show table: set text(8.8pt)
  // A digest has no spaces, so it is given places to break.
  let broken(digest) = text(7.5pt, font: "DejaVu Sans Mono", digest.clusters().chunks(8).map(array.join).join(sym.zws))
  ruled(
    ([Data], [What was read], [Checksum]),
    made.checksums.map(((data, name, digest)) => (breakable(data), breakable(name), broken(digest))),
    columns: (1fr, 1.3fr, 2fr),
    inset: (x: 4pt, y: 2.7pt),
  )
}

#if not facts.kept [
  == Configuration

  All settings that have a value, after merging and validation. The folders of data and results
  are left out, and a file outside the working folder is given by its name alone.

  #{
    show table: set text(8.6pt)
    ruled(
      ([Key], [Settings]),
      facts.config.map(row => row.map(breakable)),
      columns: (1fr, 2.9fr),
      inset: (x: 4pt, y: 2.5pt),
      fill: stripes,
    )
  }
]
