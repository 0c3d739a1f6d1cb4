# %% [markdown]
# # Exploring a run
#
# This notebook reads the rows behind the first paper's Table 2, and then attacks one image a step
# at a time. `snakemake notebook --cores all` makes what it needs and executes it. To work in it,
# open it with jupytext from the folder where you ran Snakemake, and point `RESULTS` at your scale.

# %%
import os
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd
import torch

from advrepro import evaluate
from advrepro.attacks import DDN, FOGDM
from advrepro.attacks.descent import Adam, FractionalDescent, SignDescent
from advrepro.models.build import load_trained
from advrepro.papers.fogdm.grids import amplification, as_difference, as_picture
from advrepro.report.captions import describe_data, describe_model
from advrepro.report.tabulate import read_table
from advrepro.runs import layout
from advrepro.runs.kinds import Attack, Victim
from advrepro.runs.results import Result, victim_run
from advrepro.runs.samples import as_tensors, draw

RESULTS = Path(os.environ.get("ADVREPRO_RESULTS", "results/demo"))

victim = victim_run(RESULTS, "mnist")
print("Data:", describe_data(victim, "mnist"))
print("Model:", describe_model(victim))

# %% [markdown]
# ## From a table to its rows
#
# A table has a row for each number. `published` is for the paper's own data and network, so it is
# comparable only where `stand_in` is false.

# %%
table = read_table(RESULTS / "tables" / "fogdm_table2.csv")
columns = ["method", "published", "value", "low", "high", "images", "stand_in"]
table.loc[table.metric == "accuracy", columns].round(1)

# %% [markdown]
# Every number comes from a run, which has a row for each image: its class before (`clean`) and
# after the attack (`predicted`), and the size of the change.

# %%
locations = {name: layout.ATTACK.format(experiment="mnist", method=name) for name in table.method}
rows = pd.concat(Result(RESULTS, at).rows.assign(method=name) for name, at in locations.items())
rows["fooled"] = rows.predicted != rows.label
rows.head()

# %% [markdown]
# The paper's arr averages over all images. The rows can say more, such as whether an attack changes
# the images that it fails on as much as those that it fools.

# %%
rows.groupby(["method", "fooled"]).relative.agg(["count", "mean", "median"]).round(3)

# %%
figure, axes = plt.subplots(figsize=(7, 3.2), layout="constrained")
for name, attacked in rows[rows.clean == rows.label].groupby("method", sort=False):
    reached = [0, *sorted(attacked.l2[attacked.fooled])]
    standing = [100 * (1 - count / len(attacked)) for count in range(len(reached))]
    axes.step(reached, standing, where="post", label=name)
axes.set(xlabel="L2 distance", ylabel="Not fooled within it (%)", ylim=(0, 102))
figure.legend(loc="outside right center", frameon=False)
plt.show()

# %% [markdown]
# ## One image, step by step
#
# Take the network that those attacks faced, and one of their images that it classifies correctly,
# if there is one.

# %%
network = Victim.of(victim.record).network
weights, prepared = (RESULTS / kind / "mnist.safetensors" for kind in ("weights", "images"))
model = load_trained(network, victim.data, weights).eval().requires_grad_(False)

split = Attack.of(Result(RESULTS, next(iter(locations.values()))).record).sample.split
images, labels = as_tensors(draw(prepared, split, 64, Victim.of(victim.record).seed)[1])
first = int((model(images).argmax(1) == labels).int().argmax())
image, label, classes = images[[first]], labels[[first]], victim.data.classes
print("The image is of class", classes[label.item()])

# %% [markdown]
# CW, FOGDM and GSDM all lower the squared distance plus `c` times a margin, which is positive while
# the true class leads. They search over `w`, which tanh maps to a valid image. Only the rule for a
# step differs, and the rules here are the ones that the pipeline uses.

# %%
STEPS, C = 40, 10


def descend(rule, rate, first_memory):
    """Each iterate, with its margin, its distance and the network's answer."""
    w = torch.atanh(0.98 * (2 * image - 1))  # just inside the range, or 0 and 1 could never move
    memory = first_memory(w)
    for step in range(STEPS + 1):
        point = (1 + w.requires_grad_().tanh()) / 2
        logits = model(point)[0]
        margin = logits[label[0]] - logits.index_fill(0, label, -torch.inf).max()
        squared = (point - image).square().sum()
        numbers = {"margin": margin.item(), "distance": squared.item() ** 0.5}
        yield {"step": step, **numbers, "answer": int(logits.argmax()), "image": point.detach()[0]}
        (gradient,) = torch.autograd.grad(squared + C * margin.clamp(min=-0.5), w)
        w, memory = rule.step(w.detach(), gradient, torch.tensor(rate), memory)


descents = {
    "FOGDM": pd.DataFrame(descend(FractionalDescent(1.9), 0.03, lambda w: (w - 0.01,))),
    "GSDM": pd.DataFrame(descend(SignDescent(), 0.15, lambda w: ())),
    "CW (Adam)": pd.DataFrame(descend(Adam(), 0.15, Adam.blank)),
}

figure, panels = plt.subplots(1, 2, figsize=(8, 2.8), layout="constrained")
for axes, column in zip(panels, ("margin", "distance"), strict=True):
    for name, steps in descents.items():
        axes.plot(steps.step, steps[column], label=name)
    axes.set(xlabel="Step", ylabel=column.capitalize())
panels[0].axhline(0, color="grey", linewidth=0.6)
panels[1].legend(frameon=False)
plt.show()

# %% [markdown]
# The network is fooled where the margin is below zero. These rates are not tuned and this is one
# image, so the curves rank nothing; the report's audit makes that comparison. Here are FOGDM's
# iterates with the network's answers, above their amplified differences from the source.

# %%
shown = descents["FOGDM"].iloc[[0, 1, 2, 4, 8, 16, STEPS]]
changes = torch.stack(list(shown.image)) - image
factor = amplification(changes.numpy())
figure, panels = plt.subplots(2, len(shown), figsize=(9, 3), layout="constrained")
for (above, below), iterate, change in zip(panels.T, shown.itertuples(), changes, strict=True):
    above.imshow(as_picture(iterate.image.numpy()))
    above.set_title(f"Step {iterate.step}: {classes[iterate.answer]}", size=10, parse_math=False)
    below.imshow(as_difference(factor * change.numpy()))
    below.set_xlabel(f"×{factor}")
plt.setp(panels, xticks=[], yticks=[])
plt.show()

# %% [markdown]
# The library's attacks add what this loop lacks: they keep the nearest iterate that fools the
# network, and `evaluate` checks the result on the untouched model.

# %%
for attack in (FOGDM(), DDN()):
    outcome = evaluate(model, image, label, attack)
    answer, distance = classes[outcome.predicted.item()], (outcome.adversarial - image).norm()
    print(f"{type(attack).__name__}: the answer is {answer}, at distance {distance:.3f}")
