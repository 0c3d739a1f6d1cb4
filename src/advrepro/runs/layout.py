"""Where things lie under <results_dir>/<scale>/.

A run's location is the path of its files, less the suffix: .csv for its rows, .json for its record
and .npz for any pictures. Where an experiment has several networks, `experiment` is NAME/NETWORK.
"""

VICTIM = "runs/{experiment}/victim"
ATTACK = "runs/{experiment}/attacks/{method}"
TRAINING = "runs/{experiment}/{method}/seed{seed}/training"
ROBUSTNESS = "runs/{experiment}/{method}/seed{seed}/robustness"
AUTOATTACK = "runs/{experiment}/{method}/seed{seed}/autoattack"
ATTACK_ON_TRAINED = "runs/{experiment}/{method}/seed{seed}/attacks/"  # and the attack's key
TRANSFER = "runs/{experiment}/transfer"
TRANSFER_FROM_TRAINED = "runs/{experiment}/{method}/seed{seed}/transfer"

IMAGES = "images/{experiment}.safetensors"
RECEIPT = "downloads/{download}.json"
SUPERSEDED = "superseded"
