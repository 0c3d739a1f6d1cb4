# Image folders in place of the two datasets that the published runs did not have in their
# original form. docs/results.md says where each copy is from. A folder gets no published numbers
# beside it until it is kept with `archive add --copies pets cifar100`.
pets:
  data:
    source: folder
    path: data/pets-1470
    title: 1,470 of the Oxford-IIIT Pet photographs (a public copy, saved again as JPEG)
    merge_breeds: true
  sample: {shown: [Russian, Sphynx]}
order_sweep: {shown: yorkshire}
cifar100:
  data:
    source: folder
    path: data/cifar-100-folders
    size: 32
    title: CIFAR-100 (a public copy as PNG files)
