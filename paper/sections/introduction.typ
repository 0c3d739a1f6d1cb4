#import "../lib/facts.typ": *

= The two papers

A change to an image that a person would barely notice can alter a neural network's answer @szegedy.
The cheapest way to find such a change is to keep only the sign of the loss's gradient @goodfellow,
and the two papers studied here take that idea in opposite directions. Tan and Pu @tan treat the sign
as an optimiser in its own right: it moves all coordinates at one speed, however badly the problem is
scaled. They extend it to a family of fractional-order steps and use both to attack classifiers.
Mohandas et al. @mohandas use sign steps to make a classifier harder to attack, and ask how few steps
suffice if each batch inherits the previous batch's work.

Neither paper can be rerun from its text alone. The first comes with code for its attacks, which
supplies many constants, but with no weights and nothing for its figures. For the second we found no code; it
refers to the recipe of Wong et al. @wong, whose code is public. We reconstructed both sets of experiments
from these sources. @fogdm and @mirp set our measurements beside the published ones, and @audit adds
comparisons of our own. @departures lists what we had to infer; a verdict that rests on such a setting
is a verdict on our reading of the paper.

Figures and tables keep their original numbers, under the prefix FOGDM for the first paper and MIRP
for the second; those that we add for the audit have the prefix Audit. Each caption ends with the command that redraws it. Add to it any other `--config`
or `--configfile` options with which this run was made, or it will use the shipped settings.
