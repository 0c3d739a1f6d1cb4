# What the audit runs on the first paper's victims. Verdicts rest on these settings, so they are
# not in the config, whose `audit` section sets only the sizes.

# Attacks with fixed settings. `like` names an attack of Table 1 or 2, and the rest changes it.
# `images` is the full size, which `study_images` may cut.
studies:
  mnist_all:
    experiment: mnist
    images: 10000
    attacks: &table2
      cw: {like: mnist.cw}
      pgd: {like: mnist.pgd}
      deepfool: {like: mnist.deepfool}
      fogdm: {like: mnist.fogdm}
      gsdm: {like: mnist.gsdm}
  mnist_singly: {experiment: mnist, images: 100, batch_size: 1, attacks: *table2} # as it was timed
  mnist_variants:
    experiment: mnist
    images: 1000
    attacks:
      fogdm_c4: &default_c {like: mnist.fogdm, c: 4} # the authors' default, and CW's c
      fogdm_c6: {like: mnist.fogdm, c: 6}
      fogdm_c10: {like: mnist.fogdm, c: 10}
      cw_c5: {like: mnist.cw, c: 5}
      gsdm_c5: {like: mnist.gsdm, c: 5}
      fogdm_as_on_pets: {like: pets.fogdm}
      pgd_as_on_pets: {like: mnist.pgd, radius: 2/255}
      cw_kappa0: {like: mnist.cw, confidence: 0}
      cw_kappa0_true_margin: {like: mnist.cw, confidence: 0, zero_mask: false}
  pets_variants:
    experiment: pets
    images: 1000
    attacks:
      fogdm_c0.25: {like: pets.fogdm, c: 0.25}
      fogdm_c1: {like: pets.fogdm, c: 1}
      fogdm_c4: {like: pets.fogdm, c: 4}
      fogdm_c16: {like: pets.fogdm, c: 16}
      fogdm_c5_5steps: {like: pets.fogdm, c: 5, steps: 5}
      fogdm_c8_5steps: {like: pets.fogdm, c: 8, steps: 5}
      fogdm_order1.7: {like: pets.fogdm, order: 1.7}
      fogdm_order1.9: {like: pets.fogdm, order: 1.9}
      cw_10: {like: pets.cw, steps: 10}
      pgd_10: {like: pets.pgd, steps: 10}
      gsdm_10: {like: pets.gsdm, steps: 10}
      deepfool_10: {like: pets.deepfool, steps: 1} # a gradient for each of nine rivals
  pets_singly: # Table 1's times, one image at a time and all in one precision
    experiment: pets
    images: 50
    batch_size: 1
    attacks:
      cw: {like: pets.cw}
      deepfool: {like: pets.deepfool}
      pgd: {like: pets.pgd}
      fogdm: {like: pets.fogdm}
      gsdm: {like: pets.gsdm}

# Table 2 on each LeNet that we train.
retrained: {images: 1000, attacks: {<<: *table2, fogdm_c4: *default_c}}

# Two of the three ways, on the images of the equal budgets, which give the third. The algorithms
# print one rate and no value, so they get the code's first; all else is as in the code.
ways:
  mnist:
    <<: *table2
    fogdm_printed: {like: mnist.fogdm, kind: algorithm1, late: null, offset: 0.01}
    gsdm_printed: {like: mnist.gsdm, kind: algorithm2, late: null, steps: 100}
  pets:
    cw: {like: pets.cw}
    deepfool: {like: pets.deepfool}
    pgd: {like: pets.pgd}
    fogdm: {like: pets.fogdm}
    gsdm: {like: pets.gsdm}
    fogdm_printed: {like: pets.fogdm, kind: algorithm1, late: null}
    gsdm_printed: {like: pets.gsdm, kind: algorithm2, late: null, steps: 10}

# Attacks in correct form, given as many steps as a budget pays for. `tune` has the range of each
# setting that is tuned, on a log scale, and `held` those that stay still while the search finds its
# start. A value under a dataset's name applies only there.
contests:
  budgets:
    cw:
      # On photographs the changes sought are so small that the default shrink would exceed them.
      attack: &corrected {kind: cw, title: CW, anneal: true, shrink: {pets: 0.00001}}
      tune:
        rate: &even_rate {mnist: [0.03, 3], pets: [0.00001, 0.3]}
        c: &c {mnist: [0.5, 100], pets: [0.01, 10]}
        searches: [1, 8]
        shrink: &shrink {mnist: [0.01, 0.25]} # or black pixels would have almost no gradient
      held: {<<: &one_objective {c: &one_c {mnist: 5, pets: 1}, shrink: {mnist: 0.05}}, searches: 1}
    pgd:
      attack: {kind: pgd, title: PGD, radius: 1, step_size: 1, random_start: false, keep: first}
      tune:
        radius: {mnist: [0.1, 1], pets: [0.002, 0.2]}
        step_size: {mnist: [0.0005, 0.1], pets: [0.00002, 0.02]}
    deepfool:
      attack: {kind: deepfool, title: DeepFool}
      tune: {rivals: [1, 9], overshoot: [0.01, 1]}
    fogdm:
      attack: {<<: *corrected, kind: fogdm, title: FOGDM}
      tune:
        rate: &fractional_rate {mnist: [0.003, 3], pets: [0.000001, 1]}
        c: *c
        order: &order [1.05, 1.95]
        shrink: *shrink
        offset: {pets: [0.000001, 0.001]} # and so would the paper's 0.01
      held: *one_objective
    gsdm:
      attack: {<<: *corrected, kind: gsdm, title: GSDM}
      tune: {rate: *even_rate, c: *c, shrink: *shrink}
      held: *one_objective
    ddn:
      attack: {kind: ddn, title: DDN}
      tune:
        rate: &length {mnist: [0.3, 10], pets: [0.03, 3]}
        first_radius: *length
        adjustment: &adjustment [0.01, 0.3]
    fmn:
      attack: {kind: fmn, title: FMN}
      tune: {rate: *length, adjustment: *adjustment}

  # One objective and one start, so that only the step rule differs. c is the tables' FOGDM's.
  optimisers:
    gd:
      attack: &one_problem
        kind: descent
        title: Gradient descent
        c: *one_c
        shrink: {mnist: 0.05, pets: 0.00001}
        anneal: true
      tune: {rate: &plain_rate {mnist: [0.03, 30], pets: [0.0001, 10]}}
    momentum:
      attack: {<<: *one_problem, title: Momentum}
      tune: {rate: *plain_rate, momentum: [0.3, 0.99]}
    adam:
      attack: {<<: *one_problem, kind: cw, title: Adam}
      tune: {rate: *even_rate}
    sign:
      attack: {<<: *one_problem, kind: gsdm, title: Sign descent}
      tune: {rate: *even_rate}
    fractional:
      attack: {<<: *one_problem, kind: fogdm, title: Fractional descent, offset: {pets: 0.00001}}
      tune: {rate: *fractional_rate, order: *order}

optimisers_most_budget: 100 # the largest budget in the papers

# The second paper's title, on its networks: three attacks of equal length, with steps in radii.
duel:
  methods: [fgsm, pgd, mirp]
  attacks:
    pgd: {kind: pgd, steps: 20, step: 0.25, keep: first}
    momentum: {kind: mifgsm, steps: 20, step: 0.25, decay: 1, keep: first} # Dong et al.'s decay
    momentum_as_in_mirp: {kind: mifgsm, steps: 20, step: 1.25, decay: 0.1, keep: first}
