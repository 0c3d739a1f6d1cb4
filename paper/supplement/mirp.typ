#import "../lib/facts.typ": *
#import "../lib/items.typ": drawn, tabled

= Mohandas et al.’s other tables <mirp>

MIRP hands two things from one batch to the next, the perturbation and the momentum, and the paper resets each in turn. It also raises the
decay $mu$, so that older gradients count for more. Its times are converted from minutes to seconds. A method that appears in several tables on one dataset
is trained once for each seed, and shared between them.

#for name in ("mirp_table2", "mirp_table3", "mirp_table4") {
  if name in items { tabled(name)[*#items.at(name).title.* Read as @mirp_table1.] } else {
    par(emph[Table #name.last() of the paper has not been run.])
  }
}

== Training, epoch by epoch

We attack a fixed set of test images after every epoch (@mirp_curves). This probe chooses nothing: the tables always use the last weights.

#drawn("mirp_curves")[
  *Accuracy on the probe after each epoch,* with a line for each method and seed. This figure is in
  neither paper.
]
