"""Files of results that have one set of rules."""

from pipeline.rating.results_file import read_pools


def read_results(file):
    (results,) = read_pools(file).values()
    return results
