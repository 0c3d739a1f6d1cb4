# Rows of Table 1 from torchattacks and foolbox, which you install yourself:
#   snakemake fogdm_table1 --cores all --configfile examples/library_attacks.yaml
pets:
  attacks:
    mi_fgsm:
      kind: own
      title: MI-FGSM
      code: torchattacks:MIFGSM
      radius: 8/255
      arguments: {alpha: 2/255, steps: 10}
    l2_pgd:
      kind: own
      title: L2 PGD
      code: foolbox.attacks:L2PGD
      radius: 0.5
      norm: l2
      arguments: {steps: 20, rel_stepsize: 0.1}
