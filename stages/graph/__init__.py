"""The build: the only code that knows doit, receipts, workers and Dask."""
