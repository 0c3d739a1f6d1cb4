# The search that chose Ortho-FGSM's optimiser, on training images that are set aside:
#   snakemake screen --cores all --configfile examples/recipe_search.yaml
scale: small
methods:
  sgd: &n_fgsm {title: SGD, steps: 1, step: 1, start: uniform, noise: 2, project: false}
  muon_02: {<<: *n_fgsm, title: Muon at 0.02, recipe: {muon: {rate: 0.02, weight_decay: 0.05}}}
  muon_06: {<<: *n_fgsm, title: Muon at 0.06, recipe: {muon: {rate: 0.06, weight_decay: 0.05}}}
screen:
  title: Recipes after two epochs
  data: {source: cifar10, validation_images: 2000}
  network:
    architecture: preact_resnet18
    width: 16
    standardise: {mean: [0.4914, 0.4822, 0.4465], std: [0.2471, 0.2435, 0.2616]}
  recipe:
    optimiser: sgd
    epochs: 2
    batch_size: 128
    rate: 0.2
    peak_at: 0.5
    momentum_dip: 0.1
    weight_decay: 0.0005
    augment: true
    bfloat16: true
  radius: 8/255
  methods: [sgd, muon_02, muon_06]
  probe: {images: 2000, steps: 10}
  evaluation: {images: 2000, steps: 20, restarts: 1}
