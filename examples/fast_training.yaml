# Fast adversarial-training methods, at a size that a CPU can run:
#   snakemake fast_training --cores all --configfile examples/fast_training.yaml
scale: small
fast_training:
  title: Fast adversarial training on CIFAR-10
  data: {source: cifar10}
  network:
    architecture: preact_resnet18
    width: 16
    standardise: {mean: [0.4914, 0.4822, 0.4465], std: [0.2471, 0.2435, 0.2616]}
  recipe:
    optimiser: sgd
    epochs: 10
    batch_size: 128
    rate: 0.2
    peak_at: 0.5
    momentum_dip: 0.1
    weight_decay: 0.0005
    augment: true
    bfloat16: true
  radius: 8/255
  methods: [mirp, fgsm, n_fgsm, atta, fgsm_mep, nuat, ortho_fgsm, mirp_muon]
  repeat: {methods: [mirp, ortho_fgsm], seeds: [0, 1, 2]}
  evaluation: {images: 2000, steps: 20, restarts: 1}
