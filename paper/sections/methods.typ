#import "../lib/facts.typ": *

#let sign = math.op("sign")
#let CE = math.op("CE")

= Methods <methods>

An image $x in [0, 1]^n$ has label $y$. The network gives it logits $z(x)$ and probabilities $p(x)$,
and $CE(x, y) = -log p_y (x)$. Signs, powers and products of vectors act on each element.
@settings lists this run's value for the constants below.

== Three rules for a step

To minimise a function $J$ with gradient $g_k = nabla J(w_k)$ at rate $eta$, gradient descent (GD),
sign descent (GSDM) and fractional-order descent (FOGDM) take the steps
$
  w_(k+1) = w_k - eta dot cases(
    g_k & "GD,",
    sign(g_k) & "GSDM,",
    g_k (abs(w_k - w_(k-1)) + gamma)^(1 - alpha) quad & "FOGDM.",
  )
$ <steps>
The last comes from cutting the series for Caputo's derivative of order $alpha in (0, 2)$ after its
first term @chen; a tiny $gamma > 0$ keeps the power finite. Order 1 is GD. Above 1, a coordinate
that has just moved little is pushed harder: in steady motion its step has length
$(eta abs(g))^(1 slash alpha)$, so the order evens out speeds without making them equal, as the sign
does. The same effect keeps it from coming to rest. Along a coordinate of curvature $h$, and
neglecting $gamma$, FOGDM with $alpha > 1$ has a cycle between $plus.minus A$, where
$ A = 1/2 (eta h slash 2)^(1 slash (alpha - 1)). $ <cycle>

== Attacks

*CW, FOGDM and GSDM* trade distance against a loss $L$ that is low when the network is wrong. They
search over an unconstrained $w$, which $T(w) = (1 + tanh w) slash 2$ maps to a valid image:
$ J(w) = norm(T(w) - x)_2^2 + c dot L(T(w)). $ <objective>
Carlini and Wagner's attack (CW) @carlini minimises $J$ with Adam; the other two use their rules
from @steps. The loss is $log p_y$, or the cross-entropy towards the runner-up class, or the margin
$ L(a) = max(z_y (a) - max_(j != y) z_j (a), -kappa), $ <margin>
which stops rewarding the attack once a rival leads by the confidence $kappa$. A small $c$ may not
fool the network, and a large one changes the image more than is needed. A _search over_ $c$ therefore repeats
the descent, multiplying an image's $c$ by ten until it succeeds and bisecting from then on.

*PGD* @madry fixes the size of the change instead. With $Pi$ clipping a perturbation $delta$ to
$[-epsilon, epsilon]$ and then so that $x + delta$ is a valid image, it repeats a step of size $s$:
$ delta <- Pi(delta + s dot sign(nabla_delta CE(x + delta, y))). $ <pgd>

*DeepFool* @deepfool treats the network as linear near the current point and crosses the nearest
class boundary. For each rival $j$ of the class $o$ that it is leaving, let $d_j = z_j - z_o$. Until
the answer changes, it extends the perturbation $delta$, which it applies with a small overshoot:
$
  ell = arg min_j abs(d_j) / norm(nabla d_j)_2, quad quad
  delta <- delta + abs(d_ell) / norm(nabla d_ell)_2^2 nabla d_ell.
$

*DDN* @rony and *FMN* @pintor need no $c$. Both step along the normalised gradient, and hold $delta$
to an L2 radius that shrinks while the network is fooled and grows while it is not. DDN rescales
$delta$ to that radius. FMN descends the margin, projects onto the ball, and until its first success
sets the radius from a linear estimate of the boundary. Ours also makes that radius grow at every step,
without which clipping to $[0, 1]$ can stall it short of the boundary.

== Adversarial training

Each weight update is made on a batch that an inner attack has just perturbed. The built-in methods
share one inner loop, which keeps a momentum $m$ @dong with decay $mu$ and repeats $R$ times:
$
  G = nabla_delta CE(x + delta, y), quad quad m <- mu m + G / norm(G)_1, quad quad
  delta <- Pi(delta + s dot sign(m)).
$ <inner>
The methods differ in how the loop begins. FGSM with a random start @wong takes one step from uniform
noise with $mu = 0$, and PGD training takes several shorter ones. Standard momentum training begins
each batch at $delta = m = 0$. *MIRP* begins with the $delta$ and $m$ that the previous batch left
behind. *N-FGSM* @nfgsm takes one step from wider noise, and clips the result to a valid image but not to
$[-epsilon, epsilon]$. A batch costs $R + 1$ backward passes: $R$ for the attack and one for the weights.

== What we measure

Unless a caption says otherwise, *accuracy* is the share of all attacked images that keep their true label, so an image that was
misclassified to begin with is counted like any other. The *average relative rate of change* (arr)
is the mean of $norm(x' - x, size: #0%)_2 slash norm(x)_2$ over all adversarial images $x'$, whether or not they
fool the network. *Passes* are backward passes through the network, per image for an attack and per
image and epoch in training. Unlike seconds, they can be compared between machines.

A trained network faces PGD-$k$-$r$: $r$ random starts of up to $k$ steps each. *Wong's rule* judges
an image by the restart that ends with the highest loss. The second paper adopts Wong et al.'s
configuration, so we set this rule beside its numbers. It can overlook a restart that fooled the
network at a lower loss, so we also give the *strict rule*, under which an image is lost if any
iterate is misclassified. Both rules use the same random starts.

*Sieve* is our own, stronger evaluation, on the same images. It searches briefly towards each of an
image's nine likeliest wrong classes, and at length only where that closes most of the margin. It then
challenges its nearest survivors with attacks of other kinds, and widens the challenge while that
finds anything. It aims at the answer of AutoAttack @croce, but is not that suite.

*Intervals* are at 95%. For an accuracy of one network we give Wilson's score interval, and for arr
Student's $t$ interval. A median, or a comparison of two attacks on the same images, has a percentile
bootstrap interval. All reflect the choice of images only, and not the luck of training.
#if facts.seeds > 1 [
  The second paper's tables were made with #facts.seeds seeds, and give the mean over seeds,
  with a $t$ interval over their values.
] else [
  The second paper's tables were made with one seed, so a small gap between two methods in them may not
  survive another.
]
A single timing has no interval.

A *dagger* (†) marks a row that needs care: training diverged; the network gives one answer for at
least #facts.thresholds.constant of the images; robust accuracy fell in one epoch by over
#facts.thresholds.large_fall points, or by over #facts.thresholds.notable_fall points and more than
half; or over #facts.thresholds.unusable of the attack's gradients were zero or not finite.

Misleading gradients can make a network look robust @athalye, so each evaluation after adversarial training
is also checked for *gradient masking*. A dagger follows if accuracy rises by over #facts.thresholds.unbounded.replace("%", " points") as PGD's radius grows, or
if over #facts.thresholds.unbounded of the images withstand PGD with no bound at all. A network that
is random, or outputs probabilities in place of logits, is refused before it is attacked.
#if facts.unchecked > 0 [
  The record of these checks is missing from #facts.unchecked of this run's evaluations, as happens if a network
  diverged or an older version made the run.
]
