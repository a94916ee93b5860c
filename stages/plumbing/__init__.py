"""What every stage needs: errors, files, paths, video, and what a step is."""
