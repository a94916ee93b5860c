"""The whole of pipeline.yaml, and the project that it describes."""
