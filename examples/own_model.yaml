# Table 2 on your own trained model, attacked as it is:
#   python examples/own_model.py
#   snakemake fogdm_table2 --cores all --configfile examples/own_model.yaml
mnist:
  network:
    architecture: examples/own_model.py:DigitNet # from the folder that you run in
    arguments: {width: 16}
    weights: digit_net.pt
    standardise: {mean: [0.1307], std: [0.3081]} # as in its training
