# A list in place of a number gives a row for each value.
#   advrepro fogdm_table2 mirp_table4 --cores all --configfile examples/sweep.yaml
mnist:
  attacks:
    pgd: {radius: [16/255, 32/255, 48/255]}
    fogdm: {order: [1.5, 1.9], steps: [20, 100]} # all four combinations
methods:
  mirp: {decay: [0.1, 0.3]}
training_seeds: [0, 1]
