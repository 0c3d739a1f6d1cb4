#import "../lib/facts.typ": *
#import "../lib/findings.typ": beside
#import "../lib/items.typ": drawn, introduced, tabled

= What we add <additions>

*A stronger evaluation.* PGD overstates robustness, and by more for some methods than for others. AutoAttack @croce is the usual remedy, but it costs thousands
of passes for each image that survives. Our Sieve searches briefly towards each of an image's nine likeliest wrong classes, and at length only where that closes most
of the margin. It then challenges its nearest survivors with attacks of other kinds, and widens the challenge while that finds anything. It aims at AutoAttack's answer,
but is not that suite. The package's benchmark sets the two side by side on four small networks.

*A bench for fast training.* MIRP was compared only with FGSM and PGD. The package also has six other methods, which train by the same recipe and meet the same attacks, and a
recipe of our own. Ortho-FGSM takes N-FGSM's single step @nfgsm, at half of MIRP's passes, and updates the network's filters by Muon @muon in place of SGD. We chose it on training
images that were set aside. Its control is MIRP with the same optimiser.
#let measured(table, key) = items.at(table, default: (:)).at("numbers", default: (:)).at(key, default: none)
#let one-seed = measured.with("fast_training")
#let over-seeds = measured.with("fast_training_seeds")
#let sieve(method) = one-seed(method + " accuracy_sieve")
#if "fast_training" in items [
  @fast_training and #refer("fast_training_cost") compare some of them at a size that a CPU can train, with a narrow network and a third of the epochs.
] else [That comparison is a separate experiment, which this run does not include.]

#let (gain, clean) = ("sieve", "clean").map(each => over-seeds("ortho_fgsm " + each + "_difference"))
#if gain != none [
  Our goal, set in advance, was 2 points over MIRP under Sieve at no lower clean accuracy.
  *Ortho-FGSM #if gain.number >= 2 and clean.number >= 0 [meets] else [misses] it on the mean of the seeds* (@fast_training_seeds): it differs from MIRP by
  #beside(gain.value, gain.interval) points under Sieve, and by #beside(clean.value, clean.interval) on clean images.
  Three seeds fix that gain only as closely as its interval shows.
]
#let controls = ("mirp", "mirp_muon", "n_fgsm", "ortho_fgsm").map(sieve)
#if none not in controls {
  let (mirp, mirp-muon, n-fgsm, ortho) = controls
  if mirp-muon.number >= ortho.number and ortho.number > calc.max(mirp.number, n-fgsm.number) [
    *The gain seems to come from the optimiser, and not from the attack.* ]
  [On one seed, Muon takes N-FGSM from #n-fgsm.value% to #ortho.value% under Sieve, and MIRP from #mirp.value% to #mirp-muon.value%.]
  if mirp-muon.number > ortho.number [ So MIRP stays ahead once it has the same optimiser, at twice the passes.]
}

#if "fast_training" in items [
  Ten epochs favour a fast optimiser, and the order at the paper's size may differ. Muon's rate was the better of two, while SGD kept the paper's. ATTA @atta,
  FGSM-MEP @mep and NuAT @nuat kept settings that were published for far longer training, so their ranks here are no verdict on them.

  #tabled("fast_training", introduced("fast_training"))
]
#if "fast_training_seeds" in items { tabled("fast_training_seeds", [*#items.fast_training_seeds.title.*]) }
#if "fast_training_cost" in items { drawn("fast_training_cost", introduced("fast_training_cost")) }
