# Your settings, merged over the shipped ones: advrepro --cores all --configfile <this file>
# Mappings merge, lists replace, and null removes. Numbers may be written as 8/255 or 1e-3.
# To use a block below, delete the "# " at the start of each of its lines.
# A heading with nothing under it is refused, so keep it commented out until it has a setting.

scale: demo # stand-in data. small: real data on a CPU. paper: the published sizes, on a GPU.
data_dir: data
results_dir: results
device: auto # or cpu, or cuda
training_seeds: [0] # adversarial training is repeated for each

## An experiment of your own, with its own table and PDF: advrepro birds --cores all ...
# birds:
#   data: {source: folder, path: ~/my photos, size: 64}
#   network: {architecture: convnet} # or `networks`, with a row for each
#   recipe: {optimiser: adam, epochs: 10, batch_size: 64, rate: 0.001}
#   attacks:
#     pgd: {kind: pgd, radius: [2/255, 4/255, 8/255]}

## Your own images, a folder per class, in place of Pets: fogdm_table1 and fogdm_figure6.
# pets:
#   data:
#     source: folder
#     path: ~/my photos
#     train_images: all # or a limit; demo and small set one

## The attacks of fogdm_table2. A list gives a row for each value.
# mnist:
#   attacks:
#     pgd: {radius: [16/255, 48/255]}
#     deepfool: null
#     plain_cw: {kind: cw, title: Plain CW, steps: 200}

## Another training method, and the table that shows it. A step is measured in radii.
# methods:
#   pgd2: {title: PGD-2, steps: 2, step: 0.75, start: uniform}
# tables:
#   mirp_table1: {methods: [mirp, fgsm, pgd2]}

## How the networks of that table are trained and evaluated.
# cifar10:
#   radius: 8/255
#   recipe: {epochs: 8}
#   evaluation: {images: 1000, steps: 20, restarts: 1}
