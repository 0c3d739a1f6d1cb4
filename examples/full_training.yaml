# Our recipe, its control and three baselines at the second paper's size. It needs a GPU:
#   snakemake full_training --cores all --configfile examples/full_training.yaml
scale: paper
full_training:
  title: Fast adversarial training at the size of Mohandas et al.
  data: {source: cifar10}
  network:
    architecture: preact_resnet18
    standardise: {mean: [0.4914, 0.4822, 0.4465], std: [0.2471, 0.2435, 0.2616]}
  recipe:
    optimiser: sgd
    epochs: 30
    batch_size: 128
    rate: 0.2
    peak_at: 0.5
    momentum_dip: 0.1
    weight_decay: 0.0005
    augment: true
    bfloat16: true
  radius: 8/255
  methods: [mirp, ortho_fgsm, mirp_muon, n_fgsm, fgsm_mep, grad_align]
  repeat: {methods: [mirp, ortho_fgsm], seeds: [0, 1, 2]}
  evaluation: {images: all, steps: 50, restarts: 10}
