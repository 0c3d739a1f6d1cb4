# Table 1 on a pretrained timm model, fine-tuned on your photographs. Set `path`, and two classes:
#   snakemake fogdm_table1 --cores all --configfile examples/own_photographs.yaml
scale: small
pets:
  data:
    source: folder
    path: ~/pets # a folder per class
    title: My pets
    size: 160
    merge_breeds: false
    train_images: all
    test_images: 200
  network: {architecture: timm/resnet18.a1_in1k, weights: pretrained}
  recipe: {optimiser: adam, epochs: 3, rate: 0.0003, head_rate: 0.003}
  sample: {split: test, images: 32, shown: [beagle, Sphynx]}
order_sweep: {shown: beagle}
