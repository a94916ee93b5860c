"""Our own player of posed meshes, and the page that shows a skeleton in it."""
