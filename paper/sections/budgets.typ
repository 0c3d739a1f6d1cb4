#import "../lib/facts.typ": *
#import "../lib/findings.typ": *
#import "../lib/items.typ": drawn, introduced

= The attacks at equal budgets <budgets>

The paper's attacks differ at once in their start, loss, constant and number of steps, so its tables cannot say what the
rule for a step contributes. We therefore run every attack in correct form, give each the same number of gradients, and tune
each by the same search on other images than it is scored on. An attack is scored by the median distance at which it fools the network. DDN
@rony and FMN @pintor, which the paper does not meet, show what is within reach. This comparison is ours, and asks more than the
paper set out to show. @audit has its details.

#if "overview_budgets" in items { drawn("overview_budgets", introduced("overview_budgets")) }

#let over(attack, other, budget) = "median_l2 tuned mnist " + attack + " " + budget + " over median_l2 tuned mnist " + other + " " + budget
#let on-one(other, budget) = "median_l2 optimised mnist fractional " + budget + " over median_l2 optimised mnist " + other + " " + budget

#finding(("61a": "holds"))[
  *GSDM deserves more credit than its authors give it.* They report that it has no advantage on digits. Once it starts from the image, it needs smaller changes than
  CW, PGD and DeepFool on a budget of 10 gradients: #with-interval(over("gsdm", "best_baseline", "10")) times the best of them. That is for the median digit: GSDM then fools
  #ours("success tuned mnist gsdm 10")% of them, and DeepFool #ours("success tuned mnist deepfool 10")%.]
#finding(("61b": measured))[
  The ratio of distances is #with-interval(over("gsdm", "best_baseline", "20")) at 20 gradients, and #ours(over("gsdm", "best_baseline", "1000")) at 1,000.]

#finding(("38b": "fails"))[
  *FOGDM is not more effective than the baselines on digits.* Its median distance is #with-interval(over("fogdm", "best_baseline", "10")) times that of the best of them at 10
  gradients, #with-interval(over("fogdm", "best_baseline", "100")) at 100 and #with-interval(over("fogdm", "best_baseline", "1000")) at 1,000. Against FMN the same ratios are
  #ours(over("fogdm", "fmn", "10")), #ours(over("fogdm", "fmn", "100")) and #ours(over("fogdm", "fmn", "1000")).]

To isolate the rule, we also let five optimisers minimise one objective from one start.
#finding(("59": "holds"))[
  There, fractional descent needs no further optimiser, as the authors say. Its median distance is #ours(on-one("adam", "10")) times Adam's at 10 gradients, and
  #ours(on-one("adam", "100")) times at 100. Beside plain gradient descent at a tuned rate, the ratios are #ours(on-one("gd", "10")) and #ours(on-one("gd", "100")).]
#finding(("60b": "fails"))[
  Its greater success than CW's does not carry over. At 100 gradients, its success differs from Adam's by
  #with-interval("success optimised mnist fractional 100 minus success optimised mnist adam 100") points, though neither was tuned for success. The advantage in the paper's table thus seems to come from
  how the two attacks were set up.]
#summary(("62": "holds"))[As a check on our tuning, none of CW, FOGDM and GSDM does worse with a tuned $c$ than with the fixed one of this comparison.]
#summary(("62": "fails"))[
  This comparison also checks our tuner, since its settings lie within the ranges of the first, and it shows that the tuner can miss. At 10 gradients, the median distance
  with every setting tuned is #ours("median_l2 tuned mnist fogdm 10 over median_l2 optimised mnist fractional 10") times that with a fixed $c$ for FOGDM, and
  #ours("median_l2 tuned mnist cw 10 over median_l2 optimised mnist adam 10") times for CW. Where that is above 1, the gap in @overview_budgets is overstated by as much.~#tag("62")]
