// What the runs found, and phrases made from it. Strings from here are never read as markup.
#let facts = json("/facts.json")
#let items = facts.items
#let experiments = facts.at("experiments", default: (:))
#let published = facts.at("published", default: (:))

#let listed(parts) = parts.join(", ", last: " and ")
#let with-status(..wanted) = (
  experiments.values().filter(each => each.status in wanted.pos()).map(each => each.title)
)
#let departures = with-status("other data", "stand-in", "altered")
// Whether the papers' numbers belong beside an item: not if it was run on other data.
#let comparable(name) = experiments.at(items.at(name).experiment).status != "other data"

// "runs from 1% (A) to 9% (B)", or "is 1% throughout" if the ends print alike.
#let spread(name, metric, unit: "") = {
  let ends = items.at(name).range.at(metric)
  let (low, high) = (ends.first(), ends.last())
  if ends.len() == 1 [is #low.value#unit throughout] else [
    runs from #low.value#unit (#low.methods) to #high.value#unit (#high.methods)]
}

// How a table's two kinds of column relate, which depends on what was run.
#let comparison(name) = {
  let item = items.at(name)
  let experiment = experiments.at(item.experiment)
  if not comparable(name) [
    These are not the paper's images, so its numbers are left out.
  ] else if experiment.status == "stand-in" [
    Our images only stand in for #experiment.title, so our columns do not test the published ones.
  ] else if experiment.status == "altered" [
    Our data or settings differ from the published experiment's, so our columns do not test it.
  ] else if item.largest_gap != none [
    The largest distance from a published accuracy is #item.largest_gap.value points
    (#item.largest_gap.method).
  ]
}
