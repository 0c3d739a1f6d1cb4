#import "../lib/facts.typ": *
#import "../lib/ledger.typ": anchor, capital, entries, ledger, mark, number
#import "../lib/style.typ": ruled, stripes

= The ledger <verdicts>

Each statement is in our own words, and has a rule that is ours too. Its verdict follows from that rule and the
runs. Only the first kind of statement is the authors'. The others are questions that we put, remarks that take no
verdict, and checks of our own code. The claims differ greatly in weight, so their number is no score for a paper.

Stand-in data or an altered setting never decides anything. Where real runs fall short only in images or seeds,
we show what the rule gives so far, and that is not a verdict. Brackets hold 95% intervals. The sections, equations,
figures and tables that a statement names are its paper's.

#let headings = (
  "holds": [Claims that hold],
  "calibrated": [Claims that match after calibration],
  "inconclusive": [Claims that remain open],
  "fails": [Claims that fail],
  "not tested": [Claims that these runs do not decide],
)
#for section in ledger.sections [
  == #headings.at(section.name, default: section.name)

  #if section.meaning != "" { block(sticky: true)[#mark(section.name)#h(5pt)#section.meaning] }
  #if section.name == "not tested" {
    let commands = section.claims.map(claim => claim.command).dedup()
    block(sticky: true)[To test them: #linebreak() #commands.map(each => text(8pt, raw(each))).join(linebreak())]
  }
  #entries(section.claims)
]

== Rules that changed after a result was seen <revised>

Read again against the papers' sentences, several of our first rules were too harsh, one was
circular and some were missing. The table has each change, with the verdict that the same runs get under the
earlier rule. At the same time we stopped counting our own questions and checks as claims, let collapsed seeds count in claim 42, and
twice strengthened a tuner that had failed our own check 62.

#{
  show table: set text(8.8pt)
  let rows = ledger.claims.values().filter(claim => claim.revised != "").map(claim => (
    link(anchor(claim), number(claim)), claim.revised, claim.earlier_verdict, claim.words,
  ))
  ruled(([], [What changed], [Earlier], [Now]), rows, columns: (auto, 1fr, 1.9cm, 2.5cm), inset: (x: 4pt, y: 2.7pt), fill: stripes)
}
