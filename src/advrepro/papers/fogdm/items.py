"""The first paper's figures and tables."""

from collections.abc import Iterator
from functools import partial

from advrepro.config.schema import Config
from advrepro.papers.fogdm.runs import ORDER_SWEEP, TOY
from advrepro.report.items import ACCURACY, ARR, PASSES, Column, Item, attack_entries
from advrepro.runs import layout

HERE = "advrepro.papers.fogdm"
DESCENTS = {
    "fogdm_figure1": "The rate in gradient descent",
    "fogdm_figure2": "The rate in sign descent",
    "fogdm_figure3": "The order in fractional descent",
    "fogdm_figure4": "The rate at a high order",
    "fogdm_figure5": "The rate at a low order",
}
PATHS = "Above, the path over the contours; below, each coordinate’s distance from zero."
GRIDS = "Under each image is the network’s answer, in bold if it is wrong."


def items(config: Config) -> Iterator[Item]:
    item = partial(Item, paper="fogdm", scale=config.scale)
    for name, title in DESCENTS.items():
        if name in config.toy:
            yield item(
                name=name,
                title=title,
                guide=PATHS,
                runs=[TOY],
                caption=f"{HERE}.captions.toy",
                draw=f"{HERE}.descent_figures.draw_descents",
            )
    for experiment, table, figure in (("pets", 1, 6), ("mnist", 2, 9)):
        attacked = partial(
            item,
            runs=[layout.VICTIM, layout.ATTACK],
            caption="advrepro.report.captions.attacks",
            entries=attack_entries(experiment, config.experiment(experiment).attacks),
        )
        yield attacked(
            name=f"fogdm_table{table}",
            title="Attacks {}",
            guide="Lower accuracy means a stronger attack, and lower arr a smaller change.",
            measure="advrepro.report.measures.attacks",
            columns=[ACCURACY, ARR, Column("Seconds", "seconds", 2), PASSES],
        )
        yield attacked(
            name=f"fogdm_figure{figure}",
            title="What the attacks do to an image {}",
            guide=GRIDS,
            draw=f"{HERE}.grids.draw_attacks",
            pictures=[layout.ATTACK],
        )
    swept = partial(item, runs=[ORDER_SWEEP], caption=f"{HERE}.captions.sweep")
    yield swept(
        name="fogdm_figure7",
        title="One image under FOGDM, by order",
        guide=GRIDS,
        draw=f"{HERE}.grids.draw_orders",
        pictures=[ORDER_SWEEP],
    )
    yield swept(
        name="fogdm_figure8",
        title="Size of the change, by order",
        guide="For the image of FOGDM Figure 7.",
        draw=f"{HERE}.descent_figures.draw_sweep",
    )
