"""Work on a Dask cluster. Only a call with a `client` imports this, since Dask is an extra."""
