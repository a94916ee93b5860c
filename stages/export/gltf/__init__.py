"""The skeleton as one skinned, animated glTF file."""
