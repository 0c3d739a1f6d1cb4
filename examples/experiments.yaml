# Two experiments on your own images. `birds` holds a folder per class, or train/ and test/ that do.
#   advrepro birds robust_birds --cores all --configfile examples/experiments.yaml
birds: # two networks, fine-tuned and then attacked
  data: {source: folder, path: birds, size: 64}
  networks:
    resnet: {architecture: timm/resnet18.a1_in1k, weights: pretrained}
    small: {architecture: convnet, title: A small network}
  recipe: {optimiser: adam, epochs: 5, batch_size: 32, rate: 0.001}
  attacks:
    fgsm: {kind: fgsm, radius: 8/255}
    pgd: {kind: pgd, steps: 20, radius: [1/255, 2/255, 4/255]}
robust_birds: # one network, trained by two methods
  data: {source: folder, path: birds, size: 32}
  network: {architecture: preact_resnet18, width: 16}
  recipe: {optimiser: sgd, epochs: 10, batch_size: 64, rate: 0.1, peak_at: 0.4}
  radius: 8/255
  methods: [mirp, n_fgsm]
