"""Running extraction over many files: on local processes or a Dask cluster, in order, and resumably."""
