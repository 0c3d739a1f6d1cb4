audit: null
mnist:
  data: {train_images: 100, test_images: 20}
  recipe: {epochs: 1, rate: 0.05}
  sample: {images: 10, shown: ["3"]}
  attacks: {cw: null, deepfool: null, fogdm: null, gsdm: null, pgd: {steps: 2}}
cifar10:
  data: {train_images: 100, test_images: 20}
  network: {width: 8}
  recipe: {epochs: 1, rate: 0.003} # the demo's rate at that version
  probe: {images: 10, steps: 2}
  evaluation: {images: 10, steps: 2, restarts: 1}
tables: {mirp_table4: {methods: [mirp]}}
