#import "../lib/facts.typ": *

#import "../lib/settings.typ": reference

#let sign = math.op("sign")
#let CE = math.op("CE")

= Methods <methods>

An image $x in [0, 1]^n$ has label $y$. The network gives it logits $z(x)$ and probabilities $p(x)$,
and $CE(x, y) = -log p_y (x)$. Signs, powers and products of vectors act on each element.
@settings lists the constants below.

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
neglecting $gamma$, FOGDM with $alpha > 1$ ends in a cycle between the two points
$ w = plus.minus 1/2 (eta h slash 2)^(1 slash (alpha - 1)). $ <cycle>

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

The baselines are CW, PGD @madry, which takes sign steps within a fixed radius, and DeepFool @deepfool, which
steps to the nearest linearised boundary. @definitions defines them.

== Adversarial training

Each weight update is made on a batch that an inner attack has just perturbed. The built-in methods
share one inner loop, which keeps a momentum $m$ @dong with decay $mu$ and repeats $R$ times:
$
  G = nabla_delta CE(x + delta, y), quad quad m <- mu m + G / norm(G)_1, quad quad
  delta <- Pi(delta + s dot sign(m)).
$ <inner>
Here $s$ is the step, and $Pi$ clips $delta$ to $[-epsilon, epsilon]$ and then to a valid image.
The methods differ in how the loop begins. FGSM with a random start @wong takes one step from uniform
noise with $mu = 0$, and PGD training takes several shorter ones. Standard momentum training begins
each batch at $delta = m = 0$. *MIRP* begins with the $delta$ and $m$ that the previous batch left
behind. *N-FGSM* @nfgsm takes one step from wider noise, and clips the result to a valid image but not to
$[-epsilon, epsilon]$. A batch costs $R + 1$ backward passes: $R$ for the attack and one for the weights.

== What was stated, inferred and fitted

The first paper's code supplies most of its constants, but no weights and nothing for its figures. For the second we found no
code. It refers to the recipe of Wong et al. @wong, whose code is public, so we took the network and the schedule from there. We
*inferred* what these sources leave open. Four settings we *fitted* to a published result:
FOGDM's constant on MNIST, its order on Pets, the length of fine-tuning there, and one toy panel's start and order. A match that rests on one of these is called
_calibrated_. It shows that the result is attainable, and does not confirm it. We inferred MIRP's #reference("methods.mirp.steps") steps from the published times, so a match
with those times is calibrated too. @departures gives the grounds for each.

== What we measure

Unless a caption says otherwise, *accuracy* is the share of all attacked images that keep their true label, so an image that was
misclassified to begin with is counted like any other. The *average relative rate of change* (arr)
is the mean of $norm(x' - x, size: #0%)_2 slash norm(x)_2$ over all adversarial images $x'$, whether or not they
fool the network. *Passes* are backward passes through the network, per image for an attack and per
image and epoch in training. Unlike seconds, they can be compared between machines.

Brackets hold 95% intervals. Each claim has a rule, such as a tolerance around the published number, and a mark
after a sentence leads to the verdicts that support it. A square mark with no fill is on a question of ours, and not on a claim of the authors.
