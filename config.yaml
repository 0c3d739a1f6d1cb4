# Every setting of the pipeline. Override any of them with `--configfile mine.yaml` or `--config`.
# A run uses the top level merged over one entry of `scales`. docs/configuration.md lists all keys.
# "Inferred" marks a value that neither a paper nor its code states.

scale: demo
data_dir: data
results_dir: results
device: auto # CUDA if there is one, else the CPU
precision: auto # on a GPU, float16 for all but DeepFool; or float16 or float32 for all
seed: 0 # samples, attacks and the first paper's victims
training_seeds: [0] # adversarial training is repeated for each

# ---- Tan and Pu: FOGDM and GSDM ----

# Descent on f(u) = 0.1 u1^2 + 2 u2^2 from (-5, -2). The paper states the rate in Figure 3 and the
# last of Figure 5, and the order in Figures 3b, 4 and 5; other rates and orders are inferred,
# and Figure 3c is calibrated to its caption.
toy:
  fogdm_figure1:
    - {rule: gd, rate: 0.01, steps: 20}
    - {rule: gd, rate: 0.4, steps: 20}
    - {rule: gd, rate: 0.6, steps: 20}
  fogdm_figure2:
    - {rule: gsdm, rate: 0.15, steps: 40}
    - {rule: gsdm, rate: 0.3, steps: 40}
    - {rule: gsdm, rate: 0.6, steps: 40}
  fogdm_figure3:
    - {rule: fogdm, order: 0.75, rate: 0.01, steps: 50}
    - {rule: fogdm, order: 1, rate: 0.01, steps: 50}
    - {rule: fogdm, order: 1.9, rate: 0.01, steps: 20}
  fogdm_figure4:
    - {rule: fogdm, order: 1.75, rate: 0.01, steps: 80}
    - {rule: fogdm, order: 1.75, rate: 0.1, steps: 80}
    - {rule: fogdm, order: 1.75, rate: 0.6, steps: 80}
  fogdm_figure5:
    - {rule: fogdm, order: 0.75, rate: 0.1, steps: 40}
    - {rule: fogdm, order: 0.75, rate: 0.3, steps: 40}
    - {rule: fogdm, order: 0.75, rate: 0.6, steps: 40}

# Table 1 and Figure 6, with the attacks as the authors' code ran them.
pets:
  sample: {split: train} # the authors held out no images
  attacks:
    cw:
      kind: cw
      c: 4
      steps: 100
      rate: 0.01
      zero_mask: true
      start: grey
      keep: last
      abort_every: 10
    deepfool: {kind: deepfool, clip: false, away_from: prediction}
    pgd: {kind: pgd, radius: 2/255, step_size: 0.3, steps: 40, random_start: false, keep: last}
    fogdm:
      kind: fogdm
      c: 1
      order: 1.8 # calibrated: stated nowhere, and lower orders cannot give the published arr
      offset: 0.01
      steps: 10
      rate: 0.05
      late: {after: 5, rate: 0.001}
      loss: runner_up_cross_entropy
      away_from: prediction
      zero_mask: true
      start: raw_pixels
      keep: last
    gsdm:
      kind: gsdm
      c: 1
      steps: 20
      rate: 0.05
      late: {after: 15, rate: 0.001}
      loss: runner_up_cross_entropy
      start: raw_pixels
      keep: last

# Figures 7 and 8. The orders are inferred.
order_sweep:
  steps: 50
  orders: [1.2, 1.3, 1.4, 1.5, 1.6, 1.7, 1.8, 1.9]
  finer_orders: [1.55, 1.65, 1.75, 1.85]

# Table 2 and Figure 9, with the attacks as the authors' code ran them.
mnist:
  network: {architecture: lenet}
  recipe: # used where network.weights is random
    optimiser: sgd
    batch_size: 64
    standardise_in_training: {mean: [0.1307], std: [0.3081]}
  sample:
    shown: ["0", "1", "2", "3", "4", "5", "6", "7", "8", "9"]
  attacks:
    cw:
      kind: cw
      c: 4
      confidence: 10
      steps: 100
      rate: 0.01
      zero_mask: true
      scores: log_probabilities
      start: grey
      keep: last
      abort_every: 10
    pgd: {kind: pgd, radius: 48/255, step_size: 0.3, steps: 40, random_start: false, keep: last}
    deepfool: {kind: deepfool, clip: false, away_from: prediction}
    fogdm:
      kind: fogdm
      c: 5 # calibrated: found by matching the published row. The authors' default is 4.
      confidence: 10
      order: 1.9
      offset: 0.1
      steps: 100
      rate: 0.01
      late: {after: 2, rate: 0.001}
      zero_mask: true
      scores: log_probabilities
      start: raw_pixels
      keep: last
    gsdm:
      kind: gsdm
      c: 3
      steps: 120
      rate: 0.1
      late: {after: 7, rate: 0.01}
      loss: log_probability
      start: raw_pixels
      keep: last

# ---- Mohandas et al.: MIRP ----

# A step is measured in radii. MIRP's 3 steps are inferred from the published training times.
methods:
  mirp: {title: MIRP, steps: 3, step: 1.25, decay: 0.1, start: carried, carry_momentum: true}
  momentum: {title: Standard momentum, steps: 3, step: 1.25, decay: 0.1, start: zero}
  fgsm: {title: "FGSM, random start", steps: 1, step: 1.25, start: uniform}
  pgd: {title: PGD-7, steps: 7, step: 0.25, start: uniform}
  carry_momentum:
    {title: Momentum carried, steps: 3, step: 1.25, decay: 0.1, start: zero, carry_momentum: true}
  carry_perturbation: {title: Perturbation carried, steps: 3, step: 1.25, decay: 0.1, start: carried}
  mirp_decay_0.6:
    {title: "MIRP, decay 0.6", steps: 3, step: 1.25, decay: 0.6, start: carried, carry_momentum: true}
  # The audit's controls. Those with three steps cost what MIRP does.
  pgd3: {title: PGD-3, steps: 3, step: 0.5, start: uniform}
  pgd3_long: {title: "PGD-3, MIRP’s step", steps: 3, step: 1.25, start: uniform}
  mirp_no_momentum: {title: "MIRP, no momentum", steps: 3, step: 1.25, start: carried}
  mirp_fresh_noise:
    {title: "MIRP, fresh noise", steps: 3, step: 1.25, decay: 0.1, start: uniform, carry_momentum: true}
  mirp_fresh_signs:
    {title: "MIRP, fresh signs", steps: 3, step: 1.25, decay: 0.1, start: signs, carry_momentum: true}
  mirp_decay_0.2:
    {title: "MIRP, decay 0.2", steps: 3, step: 1.25, decay: 0.2, start: carried, carry_momentum: true}
  mirp_decay_0.4:
    {title: "MIRP, decay 0.4", steps: 3, step: 1.25, decay: 0.4, start: carried, carry_momentum: true}
  dong: {title: Dong’s momentum, steps: 3, step: 1/3, decay: 1, start: zero}
  n_fgsm: {title: N-FGSM, steps: 1, step: 1, start: uniform, noise: 2, project: false}
  standard: {title: Standard training, steps: 0, step: 1, start: zero}
  # Ours: N-FGSM's attack, with Muon for the filters. The second is its control.
  ortho_fgsm:
    {title: Ortho-FGSM, steps: 1, step: 1, start: uniform, noise: 2, project: false,
     recipe: &muon {muon: {rate: 0.02, weight_decay: 0.05}}}
  mirp_muon:
    {title: MIRP with Muon, steps: 3, step: 1.25, decay: 0.1, start: carried, carry_momentum: true,
     recipe: *muon}
  # The baselines of other papers, with their published settings. docs/training-methods.md has them.
  free: {title: Free, kind: free}
  grad_align: {title: GradAlign, kind: grad_align}
  atta: {title: ATTA, kind: atta}
  fgsm_mep: {title: FGSM-MEP, kind: fgsm_mep}
  nuat: {title: NuAT, kind: nuat}
  trades: {title: TRADES, kind: trades}

tables:
  mirp_table1: {experiment: cifar10, methods: [mirp, momentum, fgsm, pgd]}
  mirp_table2: {experiment: cifar100, methods: [mirp, momentum, fgsm, pgd]}
  mirp_table3: {experiment: cifar10, methods: [mirp, carry_momentum, carry_perturbation, momentum]}
  mirp_table4: {experiment: cifar10, methods: [mirp, mirp_decay_0.6]}

# A stronger evaluation than the paper's. This is the table of `snakemake autoattack`.
autoattack: {experiment: cifar10, methods: [mirp, momentum, fgsm, pgd]}

# ---- The audit: the comparisons that the papers lack ----

# Each scale sets its sizes. `audit: null` leaves it out, and `null` for a part leaves that out.
audit:
  held_out: {data: {merge_breeds: false}} # merged over `pets`, for a model with a test split

# ---- What differs between the scales ----

scales:
  paper: # the published sizes
    pets:
      data: {source: pets, size: 299, merge_breeds: true}
      network: {architecture: resnet50, weights: imagenet}
      recipe: &fine_tuning # the two rates are the paper's; the rest is inferred
        optimiser: sgd
        epochs: 15
        batch_size: 32
        rate: 0.001
        head_rate: 0.01
        weight_decay: 0.001
        stop_at_accuracy: 0.999
      sample: {images: 1000, shown: [Russian, Sphynx]}
    order_sweep: {shown: yorkshire}
    mnist: &real_mnist
      data: {source: mnist}
      network: {weights: published}
      recipe: {epochs: 10, rate: 0.01, momentum: 0.5}
      sample: {images: 1000}
    cifar10: &paper_cifar
      data: {source: cifar10}
      network: &preact
        architecture: preact_resnet18
        standardise: {mean: [0.4914, 0.4822, 0.4465], std: [0.2471, 0.2435, 0.2616]}
      recipe: &wong # Wong, Rice and Kolter's; the 30 epochs are inferred
        optimiser: sgd
        epochs: 30
        batch_size: 128
        rate: 0.2
        peak_at: 0.5
        momentum: 0.9
        momentum_dip: 0.1
        weight_decay: 0.0005
        augment: true
      radius: 8/255
      probe: {images: 500, steps: 10}
      evaluation: {images: all, steps: 50, restarts: 10}
      compile: true # the evaluation is long enough to repay it
    cifar100:
      <<: *paper_cifar
      data: {source: cifar100}
    autoattack: {images: 1000}
    audit:
      mnist: &full {images: 500, budgets: [10, 20, 100, 1000], tuning_images: 64, trials: 96}
      pets: *full
      held_out: {data: {test_images: 1480}}
      order_images: 50
      retrained_lenets: 3
      seeds: [0, 1, 2]
      training:
        cifar10:
          [mirp, momentum, fgsm, pgd, carry_momentum, carry_perturbation, mirp_decay_0.2,
           mirp_decay_0.4, mirp_decay_0.6, pgd3, pgd3_long, mirp_no_momentum, mirp_fresh_noise,
           mirp_fresh_signs, dong, n_fgsm, standard]
        cifar100: [mirp, momentum, fgsm, pgd, pgd3]
      autoattack: true

  small: # real data, cut to fit two CPU cores
    pets:
      data: {source: pets, size: 160, merge_breeds: true, train_images: 700, complete: false}
      network: {architecture: resnet18, weights: imagenet}
      recipe: {<<: *fine_tuning, epochs: 6}
      sample: {images: 32, shown: [Russian, Sphynx]}
    order_sweep: {shown: yorkshire}
    mnist: *real_mnist
    cifar10: &small_cifar
      data: {source: cifar10, train_images: 10000}
      network: {<<: *preact, width: 8}
      recipe: {<<: *wong, epochs: 4}
      radius: 8/255
      probe: {images: 200, steps: 10}
      evaluation: {images: 500, steps: 20, restarts: 2}
    cifar100:
      <<: *small_cifar
      data: {source: cifar100, train_images: 10000}
    autoattack: {images: 50}
    audit:
      mnist: {images: 72, budgets: [10, 20, 100], tuning_images: 16, trials: 12, study_images: 72}
      pets: {images: 24, budgets: [10, 20], tuning_images: 4, trials: 6, study_images: 12}
      held_out: {data: {size: 112, test_images: 100}}
      order_images: 2
      retrained_lenets: 2
      seeds: [0, 1]
      training: {cifar10: [mirp, fgsm, pgd, pgd3, n_fgsm]}

  demo: # stand-ins that ship inside the dependencies
    pets:
      data: {source: photos, size: 64, train_images: 1000, test_images: 200}
      network: {architecture: convnet, standardise: &centred {mean: [0.5], std: [0.25]}}
      recipe: {optimiser: adam, epochs: 12, batch_size: 50, rate: 0.003, peak_at: 0.4}
      sample: {images: 100, shown: [cat, astronaut]}
    order_sweep: {shown: coffee}
    mnist:
      data: {source: digits}
      network: {weights: random}
      recipe: {epochs: 10, rate: 0.01, momentum: 0.9}
      sample: {images: 100}
    cifar10: &demo_cifar
      data: {source: digits}
      network: {architecture: convnet, standardise: {mean: [0.1307], std: [0.3081]}}
      recipe: {optimiser: adam, epochs: 3, batch_size: 100, rate: 0.005, peak_at: 0.4}
      radius: 0.1 # from 0.15 on, some runs on so few digits collapse to a constant answer
      probe: {images: 100, steps: 10}
      evaluation: {images: 100, steps: 20, restarts: 2}
    cifar100:
      <<: *demo_cifar
      data: {source: photos, size: 32, train_images: 2000, test_images: 500}
      network: {architecture: convnet, standardise: *centred}
      radius: 8/255
    autoattack: {images: 20}
    audit:
      mnist: {images: 32, budgets: [10, 20], tuning_images: 8, trials: 6, study_images: 8}
      pets: {images: 16, budgets: [10, 20], tuning_images: 4, trials: 4, study_images: 8}
      order_images: 2
      retrained_lenets: 2
      seeds: [0, 1]
      training: {cifar10: [mirp, pgd3]}
