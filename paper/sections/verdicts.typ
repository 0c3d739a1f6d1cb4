#import "../lib/facts.typ": *
#import "../lib/ledger.typ": badge, claims-with, ledger

#pagebreak(weak: true)
= Verdicts <verdicts>

We read #ledger.count checkable claims out of the two papers, and put them in our own words. Each has
a rule, which is ours too, and its verdict follows from that rule and this run's results. Stand-in
data, a reduced size or an altered setting never decides a claim about a published experiment.
Brackets hold 95% intervals, and @methods defines the terms. Sections, equations, figures and tables
that a claim names are its paper's.

A verdict concerns one sentence, as we could reconstruct its experiment. The claims differ greatly in
weight, so their counts are no score for a paper. A claim that fails here may hold under settings that
the papers do not give; @departures marks each one that we inferred. What reproduces comes first.

#let headings = (
  "holds": [Claims that hold],
  "calibrated": [Claims that match after calibration],
  "inconclusive": [Claims that remain open],
  "fails": [Claims that fail],
  "not tested": [Claims that this run does not test],
)
#for verdict in ledger.verdicts.filter(each => each.count > 0) [
  == #headings.at(verdict.name)

  #block(sticky: true)[#badge(verdict.name)#h(5pt)#verdict.meaning]
  #claims-with(verdict)
]
