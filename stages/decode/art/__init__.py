"""Layered art: PSD, ORA and KRA files, and folders of pictures that are one drawing."""
