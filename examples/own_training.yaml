# Two training methods from your own file, beside MIRP:
#   snakemake mirp_table1 --cores all --configfile examples/own_training.yaml
methods:
  warm_fgsm:
    title: Warm FGSM
    code: examples/own_training.py:WarmFGSM # from the folder that you run in
    arguments: {keep: 0.5}
  trades:
    title: TRADES
    code: examples/own_training.py:trades
    arguments: {steps: 5, beta: 6}
tables:
  mirp_table1: {methods: [mirp, warm_fgsm, trades]}
