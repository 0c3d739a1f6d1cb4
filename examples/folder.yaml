# Your own images in place of Pets. `birds` holds a folder per class, or train/ and test/ that do.
#   advrepro fogdm_table1 fogdm_figure6 --cores all --configfile examples/folder.yaml
pets:
  data: {source: folder, path: birds, title: Garden birds}
