# A row of Table 2 from your own file:
#   snakemake fogdm_table2 --cores all --configfile examples/own_attack.yaml
mnist:
  attacks:
    mi_fgsm:
      kind: own
      title: My MI-FGSM
      code: examples/own_attack.py:mi_fgsm # from the folder that you run in
      radius: 48/255
      arguments: {steps: 10, decay: 1.0}
