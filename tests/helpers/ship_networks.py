"""Makes the networks in a folder that `speedfrog train` wrote the shipped ones: `make networks FROM=DIR`."""

import sys
from pathlib import Path

import numpy as np

from engine.speedfrog.bots.nnue.network_file import SHIPPED, read_folder, stored

if __name__ == "__main__":
    for name, network in read_folder(Path(sys.argv[1])).items():
        np.savez_compressed(SHIPPED / f"{name}.npz", network=stored(network))
        print(name)
