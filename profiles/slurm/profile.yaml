# snakemake --workflow-profile slurm --config scale=paper
# docs/cluster.md explains these, and what each rule asks for.

# Your site's names. Left out, Slurm's default partition and your usual account are used.
default-resources:
  # slurm_partition: gpu
  # slurm_account: my_project

# Only `prepare` is submitted without a GPU, which some sites refuse in a GPU partition.
set-resources:
  # prepare: {slurm_partition: cpu}

executor: slurm
jobs: 50 # queued or running at once
resources:
  gpu: 16 # asked for at once; without this, the total would be that of the login node's own GPUs
local-cores: 2 # for downloads, figures and the report, on the login node

slurm-requeue: true # a pre-empted job goes back to the queue, and resumes
retries: 2 # a failed job is submitted again, with more memory and time
keep-going: true
rerun-incomplete: true
latency-wait: 60 # seconds for a shared disk to show a compute node's files
