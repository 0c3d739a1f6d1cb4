#import "../lib/facts.typ": *
#import "../lib/items.typ": drawn, introduced, tabled

= What we add <additions>

*A stronger evaluation.* PGD overstates robustness, and by more for some methods than for others. AutoAttack @croce is the usual remedy, but it costs thousands
of passes for each image that survives. Our Sieve searches briefly towards each of an image's nine likeliest wrong classes, and at length only where that closes most
of the margin. It then challenges its nearest survivors with attacks of other kinds, and widens the challenge while that finds anything. It aims at AutoAttack's answer,
but is not that suite. It is cheap enough to run on every network that the pipeline trains.

*A bench for fast training.* MIRP was compared only with FGSM and PGD. The package also has six later methods, which train by the same recipe and meet the same attacks, and a
recipe of our own. Ortho-FGSM takes N-FGSM's single step @nfgsm, at half of MIRP's passes, and updates the network's filters by Muon @muon in place of SGD. We chose it on training
images that were set aside. Its control is MIRP with the same optimiser.
#if "fast_training" in items [
  @fast_training has the methods that have been run, at a size that a CPU can train. The order at the paper's size may differ.

  #tabled("fast_training", introduced("fast_training"))
] else [That comparison is a separate experiment, which this run does not include.]
