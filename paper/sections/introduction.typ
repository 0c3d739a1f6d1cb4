#import "../lib/facts.typ": *
#import "../lib/findings.typ": *
#import "../lib/items.typ": drawn, introduced
#import "../lib/style.typ": accent, alert, breakable, ruled

= The two papers

A change to an image that a person would barely notice can alter a neural network's answer @szegedy.
The cheapest way to find such a change is to keep only the sign of the loss's gradient @goodfellow,
and the two papers studied here take that idea in opposite directions. Tan and Pu @tan treat the sign
as an optimiser in its own right: it moves all coordinates at one speed, however badly the problem is
scaled. They extend it to a family of fractional-order steps, and use both to attack classifiers.
Mohandas et al. @mohandas use sign steps to make a classifier harder to attack, and ask how few steps
suffice if each batch inherits the previous batch's work.

We ask two things of each paper, and keep them apart. Do its numbers come out again when we do what its authors
did? And do its conclusions survive a comparison that it did not make? A miss on the second count is no fault in the
first. @overview_reproduced answers the first question at a glance, and @run says which experiments stand behind it.

#drawn("overview_reproduced", introduced("overview_reproduced"))

#let status(each) = text(fill: if each.status == "as published" { accent } else { alert }, weight: "bold", box(each.status))
#figure(
  kind: "Table",
  supplement: "Table",
  caption: figure.caption(position: top)[*What was run.* “As published” is the published size, with the settings that we inferred (@departures). “In part” has fewer images or attacks.],
  {
    show table: set text(8.8pt)
    ruled(
      ([Experiment], [Data], [Model], [Evaluation], [Status]),
      experiments.values().map(each => (breakable(each.title), breakable(each.described), each.model, each.sample, status(each))),
      columns: (1.9cm, 1.6fr, 1.35fr, 0.9fr, auto),
      align: left,
      inset: (x: 4pt, y: 3pt),
    )
  },
) <run>
