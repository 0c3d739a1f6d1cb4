# The first paper's Pets experiment at sizes that two CPU cores finish in under three hours: its
# ResNet-50 at 299 px, on the public copy of 1,470 photographs. docs/results.md has the commands.
scale: paper
pets:
  data:
    source: folder
    path: data/pets-1470
    title: 1,470 of the Oxford-IIIT Pet photographs (a public copy, saved again as JPEG)
    merge_breeds: true
  recipe: {bfloat16: true} # for the fine-tuning alone; the attacks stay in float32
  sample: {images: 200}
audit: {pets: {study_images: 200}}
