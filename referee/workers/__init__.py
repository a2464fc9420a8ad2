"""Worker processes, which play blocks of matches on this machine or on a Dask cluster."""
