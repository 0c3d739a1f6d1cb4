#import "../lib/facts.typ": *
#import "../lib/items.typ": drawn, tabled

= Mohandas et al.: MIRP <mirp>

#let robust(name) = spread(name, "accuracy", unit: "%")

== Robustness and its cost

The paper compares MIRP with standard momentum training, FGSM and PGD on CIFAR-10 and CIFAR-100. It
gives one robust accuracy and one training time for each; we add clean accuracy, the strict rule, Sieve and
the number of passes, and convert its minutes to seconds. In @mirp_table1, robust accuracy
#robust("mirp_table1"), and training time #spread("mirp_table1", "seconds", unit: "\u{a0}s").
#let gap = items.mirp_table1.rule_gap
#if float(gap) == 0 [The two rules for restarts give the same accuracies.] else [
  The two rules for restarts differ by at most #gap points.]
#comparison("mirp_table1")

#tabled("mirp_table1")[
  *#items.mirp_table1.title.* Accuracy on clean images, and
  robust accuracy under Wong's rule, the strict rule and Sieve.
  #if comparable("mirp_table1") [The published columns are for PGD-50-10 and one NVIDIA T4.]
]

In @mirp_table2, robust accuracy #robust("mirp_table2"), and clean accuracy
#spread("mirp_table2", "clean_accuracy", unit: "%"). #comparison("mirp_table2")

#tabled("mirp_table2")[*#items.mirp_table2.title.* Read as @mirp_table1.]

== What is carried, and for how long

MIRP hands two things from one batch to the next, the perturbation and the momentum. The paper resets
each in turn, and reports that all robustness is lost when the perturbation is reset. In
@mirp_table3, robust accuracy #robust("mirp_table3"). The paper also raises the decay $mu$, so that
older gradients count for more. In @mirp_table4, robust accuracy #robust("mirp_table4"). A method that
appears in several tables on one dataset is trained once for each seed, and shared between them.

#tabled("mirp_table3")[*What is carried between batches.* Read as @mirp_table1.]
#tabled("mirp_table4")[*The decay of the momentum.* Read as @mirp_table1.]

== Training, epoch by epoch

A final accuracy cannot tell a network that never became robust from one that was robust and then
collapsed, as networks trained against a short, predictable attack can @wong. We therefore attack a
fixed set of test images after every epoch (@mirp_curves). This probe chooses nothing: the tables
always use the last weights.

#drawn("mirp_curves")[
  *Accuracy on the probe after each epoch,* with a line for each method and seed. This figure is in
  neither paper.
]
